<script lang="ts">
  import type { Overview } from '$core/contracts/figures';
  import type { PackageList } from '$core/contracts/packages';
  import type { Resource } from '$lib/api/resource.svelte';
  import { formatRate } from '$lib/i18n/format';
  import { overview } from '$lib/messages/overview';
  import { terms } from '$lib/messages/vocabulary';
  import { why } from '$lib/messages/why';
  import Delta from '$lib/ui/Delta.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import { searchOf } from '$lib/url-state';
  import { daysBefore } from './days-before';
  import LibraryTotal from './LibraryTotal.svelte';

  let { figures, totals }: { figures: Resource<Overview>; totals: PackageList['totals'] } = $props();

  /** Explains one day against the same day of the week before, as its figure here is compared. */
  function explainDay(day: string): string {
    const before = daysBefore(day, 7);
    return `/explain${searchOf({ from: day, to: day, compare_from: before, compare_to: before })}`;
  }
</script>

{#snippet compared(label: string, data: Overview, name: keyof Overview & keyof Overview['previous'], href = '/explain')}
  {const isRate = $derived(name === 'ingest_rate_7d')}
  <Stat {label} value={isRate ? formatRate(data[name]) : data[name]}>
    <a {href}>
      <span class="visually-hidden">{label}</span>
      <Delta value={data[name]} previous={data.previous[name]} {isRate} />
      <span class="why">{why.short()}</span>
    </a>
  </Stat>
{/snippet}

<Panel title={overview.coreFigures()} hideTitle flush resource={figures} height={228}>
  {#snippet children(answer)}
    {const data = $derived({ ...answer, ...totals })}
    {const count = $derived(data.needs_attention_count)}
    <StatGrid columns={5}>
      {@render compared(terms.fetched7d(), data, 'candidate_count_7d')}
      {@render compared(terms.ingested7d(), data, 'ingested_count_7d')}
      {@render compared(terms.ingestRate7d(), data, 'ingest_rate_7d')}
      {@render compared(
        terms.ingestedYesterday(),
        data,
        'ingested_count_yesterday',
        explainDay(daysBefore(data.business_day, 1)),
      )}
      {@render compared(terms.ingestedToday(), data, 'ingested_count_today', explainDay(data.business_day))}
      <Stat
        label={overview.runningPackages()}
        value={data.running_package_count}
        note={count > 0 ? overview.needAttention({ count }) : undefined}
        tone="warn"
      />
      <Stat label={overview.activeQueries()} value={data.active_query_count} />
      <Stat label={overview.activeAccounts()} value={data.active_account_count} />
      <Stat label={overview.periodsChanged()} value={data.period_changed_count_7d} />
      <LibraryTotal of={data} />
    </StatGrid>
    <p class="muted">{why.basis()}</p>
  {/snippet}
</Panel>

<style>
  a {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    column-gap: 8px;
    min-height: 24px;
    text-decoration: none;
  }
  .why {
    font-size: 0.75rem;
    font-weight: 500;
  }
  a:hover .why {
    text-decoration: underline;
  }
  p {
    padding: 7px var(--inset);
    border-top: 1px solid var(--border);
    font-size: 0.75rem;
  }
</style>
