<!-- @component The two rates that show the sampler's quality in production, each with what it means. -->
<script lang="ts">
  import type { Quality, Rates } from '$contracts/sampler';
  import { Resource } from '$lib/api/resource.svelte';
  import type { Series } from '$lib/charts/series';
  import StackedBars from '$lib/charts/StackedBars.svelte';
  import { formatRate } from '$lib/i18n/format';
  import Badge from '$lib/ui/Badge.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import Columns from '$sampler/Columns.svelte';
  import { api } from '$sampler/api';
  import { exportReadings, overview, readings, resolutionReadings } from '$sampler/messages/overview';
  import { terms } from '$sampler/messages/vocabulary';

  interface View {
    rate: 'export_rate' | 'resolution_rate';
    reading: keyof typeof readings;
    meaning: string;
    /** The days' counts: those that the rate is the share of, and the others. */
    part: Part;
    rest: Part;
  }
  interface Part {
    label: string;
    countOf: (rates: Rates) => number;
  }

  const rates = new Resource(() => api.endpoint('/quality'));

  const seriesOf = ({ days }: Quality, { part, rest }: View): Series[] => [
    { key: 'part', label: part.label, color: 'var(--series-2)', values: days.map(part.countOf) },
    { key: 'rest', label: rest.label, color: 'var(--series-0)', values: days.map(rest.countOf) },
  ];
</script>

{#snippet body(label: string, data: Quality, view: View)}
  {const series = $derived(seriesOf(data, view))}
  {const part = $derived(view.part.countOf(data.current))}
  {const total = $derived(part + view.rest.countOf(data.current))}
  {const periods = $derived(data.days.map(({ day }) => day))}
  <div class="stack">
    <div>
      <div class="row">
        <strong>{formatRate(data.current[view.rate])}</strong>
        <Badge tone={view.reading === 'rising' || view.reading === 'high' ? 'warn' : 'neutral'}>
          {readings[view.reading]()}
        </Badge>
      </div>
      <p class="small muted">{overview.lastWeek({ part, total, previous: formatRate(data.previous[view.rate]) })}</p>
    </div>
    <p>{view.meaning}</p>
    {#if series.some(({ values }) => values.some(Boolean))}
      <StackedBars {label} {periods} {series} unfinished={periods.at(-1)} height={170} />
    {/if}
  </div>
{/snippet}

<Columns>
  <Panel title={overview.exportRate()} hint={overview.exportHint()} resource={rates}>
    {#snippet children(data)}
      {@render body(overview.exportRate(), data, {
        rate: 'export_rate',
        reading: data.export_reading,
        meaning: exportReadings[data.export_reading](),
        part: { label: terms.exported(), countOf: (day) => day.exported_count },
        rest: { label: overview.decided(), countOf: (day) => day.decided_count },
      })}
    {/snippet}
  </Panel>
  <Panel title={overview.resolutionRate()} hint={overview.resolutionHint()} resource={rates}>
    {#snippet children(data)}
      {@render body(overview.resolutionRate(), data, {
        rate: 'resolution_rate',
        reading: data.resolution_reading,
        meaning: resolutionReadings[data.resolution_reading](),
        part: { label: overview.resolved(), countOf: (day) => day.resolved_count },
        rest: { label: overview.unresolved(), countOf: (day) => day.returned_count - day.resolved_count },
      })}
    {/snippet}
  </Panel>
</Columns>

<style>
  strong {
    font-size: 1.625rem;
    font-weight: 600;
    letter-spacing: -0.02em;
  }
</style>
