<!-- @component The page, once the server's day is known. Its content is the data's age. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { BusinessDay } from '$core/calendar';
  import { EXPLORE_MEASURES } from '$core/figures';
  import { hasStatus } from '$lib/api/client';
  import { describeError } from '$lib/api/describe-error';
  import { watchExplore } from '$lib/explore/answer.svelte';
  import { periodsOfAnswer } from '$lib/explore/periods';
  import { INTERVAL_DIMENSIONS, intervalsFor, requestOf, scopeOf } from '$lib/explore/scope';
  import TimeSeries from '$lib/explore/TimeSeries.svelte';
  import { measureName } from '$lib/explore/wording';
  import { boards } from '$lib/messages/boards';
  import { common } from '$lib/messages/common';
  import { explore, intervals } from '$lib/messages/explore';
  import { overview } from '$lib/messages/overview';
  import { shell } from '$lib/messages/shell';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Tabs from '$lib/ui/Tabs.svelte';
  import Breakdowns from './Breakdowns.svelte';
  import DownloadDialog from './DownloadDialog.svelte';
  import FilterChips from './FilterChips.svelte';
  import Headlines from './Headlines.svelte';
  import { getView, hrefOf, show } from './location';
  import PinViewDialog from './PinViewDialog.svelte';
  import RangeControls from './RangeControls.svelte';
  import RangeSummary from './RangeSummary.svelte';

  let { today, hour, children }: { today: BusinessDay; hour: string; children: Snippet } = $props();

  const view = $derived(getView());
  const scope = $derived(scopeOf(view, today));
  let isDownloading = $state(false);
  let isPinning = $state(false);
  const alertPath = $derived.by(() => {
    const filters = Object.entries(view.filters).flatMap(([name, values]) => values.map((value) => [name, value]));
    return `/alerts?${new URLSearchParams([['new', 'alert'], ['measure', view.measure], ...filters])}`;
  });

  // One answer holds the headlines and the chart of every measure, so they agree, and a switch costs no request.
  const answer = watchExplore(
    () => scope,
    (asked) => requestOf(asked, EXPLORE_MEASURES, INTERVAL_DIMENSIONS[asked.interval]),
  );
  const { resource } = answer;
  const periods = $derived(resource.data ? periodsOfAnswer(answer.scope, resource.data, hour) : []);
  const isRefused = $derived(hasStatus(resource.error, 400));
  const canZoom = $derived(answer.scope.range.from < answer.scope.range.to);

  const intervalTabs = $derived(
    intervalsFor(scope.range).map((interval) => ({
      label: intervals[interval](),
      href: hrefOf({ interval }),
      current: interval === scope.interval,
    })),
  );
</script>

<div class="row spread">
  <div class="row">
    <h1>{shell.explore()}</h1>
    {#if resource.data?.has_sample_data}<Badge tone="warn">{common.includesSample()}</Badge>{/if}
  </div>
  {@render children()}
</div>
<div class="row spread">
  <RangeControls {view} {scope} />
  <div class="row">
    <Button onclick={() => (isPinning = true)}>{boards.pin()}</Button>
    <Button href={alertPath}>{explore.alertMe()}</Button>
    <Button onclick={() => (isDownloading = true)}>↓ {explore.download()}</Button>
  </div>
</div>
<FilterChips
  filters={view.filters}
  labels={resource.data?.labels}
  isLoading={!resource.error && (!resource.data || resource.outdated)}
/>
{#if resource.data?.is_rebuilding}<Notice tone="warn">{overview.rebuilding()}</Notice>{/if}

{#if isRefused}
  <div class="card" role="alert">
    <Empty title={describeError(resource.error)}><Button href="/explore">{explore.reset()}</Button></Empty>
  </div>
{:else}
  <section class="card" aria-label={explore.measures()}>
    <Loaded {resource} height={520}>
      {#snippet children(data)}
        <RangeSummary scope={answer.scope} {data} wantsComparison={view.compare !== 'none'} />
        <Headlines scope={answer.scope} {data} {periods} />
        <div class="chart">
          <div class="row spread">
            <div class="row title">
              <h2>{explore.overTime({ measure: measureName(answer.scope.measure) })}</h2>
              {#if canZoom && data.row_count > 0}<span class="small muted hint">{explore.zoomHint()}</span>{/if}
            </div>
            <Tabs variant="segmented" label={explore.interval()} tabs={intervalTabs} />
          </div>
          {#if periods.length === 0}
            <Empty title={explore.noRuns()} />
          {:else}
            <TimeSeries
              scope={answer.scope}
              {data}
              {periods}
              onzoom={canZoom
                ? (range) => show({ range, interval: null, compare: view.compare === 'none' ? 'none' : 'before' })
                : undefined}
            />
          {/if}
        </div>
      {/snippet}
    </Loaded>
  </section>
  <Breakdowns {scope} />
{/if}

{#if isPinning}<PinViewDialog {view} onclose={() => (isPinning = false)} />{/if}
{#if isDownloading}<DownloadDialog {scope} onclose={() => (isDownloading = false)} />{/if}

<style>
  .chart {
    padding: 14px var(--inset) var(--inset);
  }
  .title {
    align-items: baseline;
  }
  @media (hover: none) {
    .hint {
      display: none;
    }
  }
</style>
