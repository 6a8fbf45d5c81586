<script lang="ts">
  import { businessDayOf } from '$core/business-day';
  import type { Day } from '$core/contracts/figures';
  import { dailyOf } from '$lib/api/figures';
  import { Resource } from '$lib/api/resource.svelte';
  import { OTHER_COLOR, type Series } from '$lib/charts/series';
  import StackedBars from '$lib/charts/StackedBars.svelte';
  import { daily } from '$lib/messages/daily';
  import { funnel } from '$lib/messages/funnel';
  import { terms } from '$lib/messages/vocabulary';
  import { getOpenPackage } from '$lib/packages/context';
  import Panel from '$lib/ui/Panel.svelte';
  import RangePicker from '$lib/ui/RangePicker.svelte';
  import { getDayRange } from '$lib/url-state';
  import DayTable from './DayTable.svelte';
  import PeriodChanges from './PeriodChanges.svelte';

  const open = getOpenPackage();
  const days = new Resource(() => dailyOf(open.id, getDayRange()));

  const periods = $derived(days.data?.items.map((day) => day.business_day) ?? []);
  const range = $derived.by(() => {
    const [from, to] = [periods[0], periods.at(-1)];
    return from && to && !days.outdated ? { from, to } : undefined;
  });
  // A range left open ends on the server's today, which is surer than the browser's clock.
  const today = $derived(getDayRange().to ? businessDayOf(Date.now()) : range?.to);

  const toSeries = (items: Day[]): Series[] => [
    {
      key: 'ingested',
      label: terms.ingested(),
      color: 'var(--series-1)',
      values: items.map((day) => day.ingested_count),
    },
    {
      key: 'lost',
      label: terms.notIngested(),
      color: OTHER_COLOR,
      values: items.map((day) => day.candidate_count - day.ingested_count),
    },
  ];
</script>

<RangePicker {range} />
<Panel
  title={daily.chart()}
  resource={days}
  height={290}
  isEmpty={({ items }) => items.every((day) => day.candidate_count === 0)}
  empty={funnel.empty()}
>
  {#snippet children({ items })}
    <StackedBars
      label={daily.chart()}
      {periods}
      series={toSeries(items)}
      unfinished={today}
      totalLabel={terms.fetched()}
    />
  {/snippet}
</Panel>
<Panel title={daily.list()} resource={days} flush>
  {#snippet children({ items })}<DayTable days={items} {today} />{/snippet}
</Panel>
<PeriodChanges packageId={open.id} />
