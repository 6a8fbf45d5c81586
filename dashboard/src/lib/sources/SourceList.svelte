<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import type { Package } from '$core/contracts/packages';
  import type { Source } from '$core/contracts/sources';
  import type { SourceType } from '$core/vocabulary';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { DASH, formatCount, formatRate, formatTime } from '$lib/i18n/format';
  import { bulk, controls } from '$lib/messages/source-controls';
  import { sources } from '$lib/messages/sources';
  import { periodName, priorities, sourceTypes, terms } from '$lib/messages/vocabulary';
  import { tabPath } from '$lib/packages/tab-path';
  import { can } from '$lib/permissions';
  import Button from '$lib/ui/Button.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import SortHead from '$lib/ui/SortHead.svelte';
  import { getDayRange, getOpen, setParams, toggleOpen } from '$lib/url-state';
  import DayRecords from '$lib/videos/DayRecords.svelte';
  import FilterReasons from '$lib/videos/FilterReasons.svelte';
  import RunRecords from '$lib/videos/RunRecords.svelte';
  import BulkDialog from './BulkDialog.svelte';
  import { getFigureOrdering, sortingBy } from './list-view';
  import { getSourceFilter, isNarrowed } from './source-filter';
  import { labelOf, nextRunOf } from './source-text';
  import SourceDialog from './SourceDialog.svelte';
  import SourceIdentity from './SourceIdentity.svelte';
  import SourceMenu from './SourceMenu.svelte';
  import SourceStatus from './SourceStatus.svelte';
  import SourceSummary from './SourceSummary.svelte';

  let { pack, type, isBesideOtherType }: { pack?: Package; type: SourceType; isBesideOtherType: boolean } = $props();

  const filter = $derived({ ...getSourceFilter(), package_id: pack?.package_id, source_type: type });
  // svelte-ignore state_referenced_locally (each list is keyed by its type)
  const list = new PagedList(type, (page) =>
    api.endpoint('/sources', { query: { ...filter, ...page, sort: 'last_run', ...getFigureOrdering() } }),
  );
  const shownIds = $derived(list.data?.items.map((source) => source.source_id) ?? []);
  const mayChange = $derived(can('intervene') && pack?.status !== 'completed');
  const nothingYet = $derived(type === 'query' ? sources.noQueries() : sources.noAccounts());
  let dialog = $state<'add' | 'bulk'>();

  // The selection survives paging. A new filter clears it, since it could hide selected rows.
  const filterKey = $derived(JSON.stringify(filter));
  const ticked = new SvelteSet<string>();
  $effect(() => {
    void filterKey;
    return () => ticked.clear();
  });
  const tickedHere = $derived(shownIds.filter((id) => ticked.has(id)).length);
  const tick = (ids: string[], on: boolean) => ids.forEach((id) => (on ? ticked.add(id) : ticked.delete(id)));

  const isOpen = ({ source_id }: Source) => getOpen(type).includes(source_id);

  function toggle(source: Source) {
    if (type === 'query') return toggleOpen('query', source.source_id);
    // An account's details are long, so only one is open.
    const account = isOpen(source) ? undefined : source.source_id;
    return setParams({ account, runs_page: undefined, failures_page: undefined }, { inPlace: true });
  }
</script>

<div>
  <ListPanel
    title={sourceTypes[type]()}
    hint={getFigureOrdering() ? undefined : sources.order()}
    {list}
    key={(source) => source.source_id}
    empty={isNarrowed(getSourceFilter()) ? sources.noMatch() : nothingYet}
    {isOpen}
  >
    {#snippet actions()}
      {#if mayChange && shownIds.length > 0}
        <Button variant={ticked.size > 0 ? 'primary' : 'secondary'} onclick={() => (dialog = 'bulk')}>
          {ticked.size > 0 ? bulk.titleTicked({ count: ticked.size }) : bulk.title()}
        </Button>
      {/if}
      {#if mayChange && pack && can('operate')}
        <Button href={tabPath(pack.package_id, 'config')}>{controls.importList()}</Button>
        <Button onclick={() => (dialog = 'add')}>
          {type === 'query' ? controls.addQuery() : controls.addAccount()}
        </Button>
      {/if}
    {/snippet}
    {#snippet head()}
      {#if mayChange}
        <th class="tick">
          <input
            type="checkbox"
            aria-label={bulk.tickPage()}
            indeterminate={tickedHere > 0 && tickedHere < shownIds.length}
            bind:checked={() => tickedHere === shownIds.length, (on) => tick(shownIds, on)}
          />
        </th>
      {/if}
      <th>{type === 'query' ? sources.queryText() : sources.account()}</th>
      <th>{terms.status()}</th>
      <th>{sources.period()}</th>
      <th>{sources.priority()}</th>
      <th>{sources.nextRun()}</th>
      <th class="number">{sources.lowYieldRuns()}</th>
      <SortHead label={terms.fetched7d()} {...sortingBy('candidate_count_7d')} />
      <SortHead label={terms.ingested7d()} {...sortingBy('ingested_count_7d')} />
      <SortHead label={terms.ingestedYesterday()} {...sortingBy('ingested_count_yesterday')} />
      <SortHead label={terms.ingestRate()} {...sortingBy('ingest_rate_7d')} />
      {#if mayChange}<th><span class="visually-hidden">{controls.actions()}</span></th>{/if}
    {/snippet}
    {#snippet row(source)}
      {const nextRun = $derived(nextRunOf(source))}
      {#if mayChange}
        <td class="tick">
          <input
            type="checkbox"
            aria-label={bulk.tick({ name: labelOf(source) })}
            bind:checked={() => ticked.has(source.source_id), (on) => tick([source.source_id], on)}
          />
        </td>
      {/if}
      <td class="text">
        <SourceIdentity {source} withPackage={!pack} open={isOpen(source)} ontoggle={() => toggle(source)} />
      </td>
      <td><SourceStatus {source} /></td>
      <td>
        {periodName(source.schedule_period)}
        {#if source.is_period_locked}<p class="muted">{sources.locked()}</p>{/if}
      </td>
      <td>{priorities[source.priority]()}</td>
      <td>
        {nextRun ? formatTime(nextRun) : DASH}
        {#if source.last_run_at}<p class="muted">{sources.lastRun({ time: formatTime(source.last_run_at) })}</p>{/if}
      </td>
      <td class="number">{formatCount(source.consecutive_low_yield_runs)}</td>
      <td class="number">{formatCount(source.candidate_count_7d)}</td>
      <td class="number">{formatCount(source.ingested_count_7d)}</td>
      <td class="number">{formatCount(source.ingested_count_yesterday)}</td>
      <td class="number">{formatRate(source.ingest_rate_7d)}</td>
      {#if mayChange}<td><SourceMenu {source} ondelete={() => ticked.delete(source.source_id)} /></td>{/if}
    {/snippet}
    {#snippet detail(source)}
      {#if source.source_type === 'query'}
        <FilterReasons of={source} range={getDayRange()} />
      {:else}
        <div class="stack">
          <SourceSummary {source} />
          <DayRecords {source} range={getDayRange()} />
          <RunRecords packageId={source.package_id} filter={{ source_id: source.source_id, ...getDayRange() }} />
        </div>
      {/if}
    {/snippet}
  </ListPanel>
</div>

{#if dialog === 'add' && pack}
  <SourceDialog packageId={pack.package_id} {type} onclose={() => (dialog = undefined)} />
{:else if dialog === 'bulk'}
  <BulkDialog
    {filter}
    offersBothTypes={isBesideOtherType}
    ticked={[...ticked]}
    ondone={() => ticked.clear()}
    onclose={() => (dialog = undefined)}
  />
{/if}

<style>
  div :global(th.number:not(.detail *)) {
    width: 1px;
    min-width: 5rem;
    white-space: normal;
  }
  div .tick {
    width: 1px;
    padding-right: 0;
  }
</style>
