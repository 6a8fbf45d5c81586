<!-- @component The Queries and accounts of one package, or of all, under their search and filters. -->
<script lang="ts">
  import type { Package } from '$core/contracts/packages';
  import { PLATFORMS, PRIORITIES, SCHEDULE_PERIODS, SOURCE_TYPES } from '$core/vocabulary';
  import { common } from '$lib/messages/common';
  import { sources, sourceSearches } from '$lib/messages/sources';
  import { periodName, platforms, priorities, sourceStatuses, sourceTypes, terms } from '$lib/messages/vocabulary';
  import Button from '$lib/ui/Button.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import FilterSelect from '$lib/ui/FilterSelect.svelte';
  import SearchBox from '$lib/ui/SearchBox.svelte';
  import { getChoice, setParams } from '$lib/url-state';
  import DeletedSources from './DeletedSources.svelte';
  import { getSourceFilter, isNarrowed, LISTED_STATUSES } from './source-filter';
  import SourceList from './SourceList.svelte';
  import StateTabs from './StateTabs.svelte';
  import YieldFilter from './YieldFilter.svelte';

  const VIEWS = ['all', ...SOURCE_TYPES] as const;

  let { pack }: { pack?: Package } = $props();
  const view = $derived(getChoice('type', VIEWS));
  const filter = $derived(getSourceFilter());
  const scoped = $derived({ ...filter, package_id: pack?.package_id, source_type: view === 'all' ? undefined : view });
  const clear = () => setParams(Object.fromEntries([...Object.keys(filter), 'yield'].map((name) => [name, undefined])));
</script>

<div class="row" role="search">
  <Choice
    label={sources.type()}
    param="type"
    values={VIEWS}
    name={(value) => (value === 'all' ? common.all() : sourceTypes[value]())}
  />
  <SearchBox label={sourceSearches[view]()} />
  <FilterSelect label={terms.platform()} param="platform" values={PLATFORMS} name={(value) => platforms[value]()} />
  <!-- Only a saved link sets the schedule's status. -->
  {#if filter.status}
    <FilterSelect
      label={terms.status()}
      param="status"
      values={LISTED_STATUSES}
      name={(value) => sourceStatuses[value]()}
    />
  {/if}
  <FilterSelect label={sources.period()} param="schedule_period" values={SCHEDULE_PERIODS} name={periodName} />
  <FilterSelect label={sources.priority()} param="priority" values={PRIORITIES} name={(value) => priorities[value]()} />
  {#if pack && pack.categories.length > 1}
    <FilterSelect label={terms.categories()} param="category_l1" values={pack.categories} name={String} />
  {/if}
  <YieldFilter />
  {#if isNarrowed(filter)}<Button variant="quiet" onclick={clear}>{sources.clearFilters()}</Button>{/if}
</div>
<StateTabs filter={scoped} />
{#if filter.state !== 'deleted'}
  {#each view === 'all' ? SOURCE_TYPES : [view] as type (type)}
    <SourceList {pack} {type} isBesideOtherType={view === 'all'} />
  {/each}
{/if}
<DeletedSources filter={scoped} />
