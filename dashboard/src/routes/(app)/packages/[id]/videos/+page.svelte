<script lang="ts">
  import { PLATFORMS, SOURCE_TYPES } from '$core/vocabulary';
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import RevisedDays from '$lib/charts/RevisedDays.svelte';
  import { breakdown, runs } from '$lib/messages/runs';
  import { sources } from '$lib/messages/sources';
  import { videos } from '$lib/messages/videos';
  import { platforms, sourceTypes, terms } from '$lib/messages/vocabulary';
  import { getOpenPackage } from '$lib/packages/context';
  import { tabPath } from '$lib/packages/tab-path';
  import SourceSummary from '$lib/sources/SourceSummary.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import Disclosure from '$lib/ui/Disclosure.svelte';
  import FilterSelect from '$lib/ui/FilterSelect.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import SearchBox from '$lib/ui/SearchBox.svelte';
  import { getChoice, getDayRange, getOption, getParam, setParams } from '$lib/url-state';
  import DayRecords from '$lib/videos/DayRecords.svelte';
  import FilterReasons from '$lib/videos/FilterReasons.svelte';
  import RunRecords from '$lib/videos/RunRecords.svelte';
  import RunSummary from '$lib/videos/RunSummary.svelte';
  import DayInputs from './DayInputs.svelte';
  import PackageVideos from './PackageVideos.svelte';

  const SOURCE_VIEWS = ['videos', 'days', 'runs'] as const;
  const PACKAGE_VIEWS = ['videos', 'runs'] as const;
  const VIEW_NAMES = { videos: videos.title, days: runs.byDay, runs: runs.byRun };

  const open = getOpenPackage();
  const run_id = $derived(getParam('run'));
  const source_id = $derived(getParam('source'));
  const showsSource = $derived(source_id !== undefined && !run_id);

  // Searching by id finds either kind of source, and none of another package.
  const found = new Resource(() =>
    showsSource ? api.endpoint('/sources', { query: { package_id: open.id, keyword: source_id } }) : null,
  );
  const source = $derived(found.data?.items.find((item) => item.source_id === source_id));
  const source_type = $derived(source?.source_type ?? getOption('source_type', SOURCE_TYPES));
  const key = $derived(source_id && source_type ? { package_id: open.id, source_type, source_id } : undefined);
  const views = $derived.by(() => {
    if (run_id) return undefined;
    return source_id ? key && SOURCE_VIEWS : PACKAGE_VIEWS;
  });
  const view = $derived(views ? getChoice('view', views) : 'videos');
  const subject = $derived(run_id ? { run_id } : key);
  const showsReasons = $derived(getParam('reasons') !== undefined);
  const toggleReasons = () => setParams({ reasons: showsReasons ? undefined : 'true' }, { inPlace: true });
</script>

{#if run_id || source_id}
  <div class="small"><a href={tabPath(open.id, 'videos')}>← {videos.wholePackage()}</a></div>
{/if}
{#if run_id}
  <RunSummary runId={run_id} />
{:else if source_id}
  <Loaded resource={found} height={260}>
    {#if source}<SourceSummary {source} />{:else if !found.outdated}<Notice tone="neutral">
        {sources.gone()}
      </Notice>{/if}
  </Loaded>
{/if}
{#if subject}
  <div><Disclosure label={breakdown.title()} open={showsReasons} onclick={toggleReasons} /></div>
  {#if showsReasons}<FilterReasons of={subject} range={getDayRange()} />{/if}
{/if}

<div class="row" role="search">
  {#if views}<Choice label={runs.records()} param="view" values={views} name={(value) => VIEW_NAMES[value]()} />{/if}
  {#if view === 'videos'}<SearchBox label={videos.search()} />{/if}
  {#if !run_id && !source_id && view === 'videos'}
    <FilterSelect label={terms.platform()} param="platform" values={PLATFORMS} name={(value) => platforms[value]()} />
    <FilterSelect
      label={sources.type()}
      param="source_type"
      values={SOURCE_TYPES}
      name={(value) => sourceTypes[value]()}
    />
  {/if}
  {#if !run_id}<DayInputs />{/if}
</div>

{#if !run_id && view !== 'days' && getParam('from')}<RevisedDays packageId={open.id} range={getDayRange()} />{/if}
{#if view === 'days' && key}
  <DayRecords source={key} range={getDayRange()} />
{:else if view === 'runs'}
  <RunRecords packageId={open.id} filter={{ source_id, ...getDayRange() }} />
{:else}
  <PackageVideos packageId={open.id} />
{/if}
