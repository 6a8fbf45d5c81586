<script lang="ts">
  import type { PackageWithFigures } from '$core/contracts/packages';
  import { overviewFigures, overviewTrend } from '$lib/api/figures';
  import { packageList } from '$lib/api/packages';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { Resource } from '$lib/api/resource.svelte';
  import { topSeries } from '$lib/charts/series';
  import StackedBars from '$lib/charts/StackedBars.svelte';
  import { common } from '$lib/messages/common';
  import { overview } from '$lib/messages/overview';
  import { shell } from '$lib/messages/shell';
  import { terms } from '$lib/messages/vocabulary';
  import { can } from '$lib/permissions';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Freshness from '$lib/ui/Freshness.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import { getChoice } from '$lib/url-state';
  import CoreFigures from './CoreFigures.svelte';
  import PackageList from './PackageList.svelte';

  const MEASURES = ['fetched', 'ingested'] as const;

  const figures = new Resource(overviewFigures);
  const trend = new Resource(overviewTrend);
  const packages = new PagedList<PackageWithFigures>('packages', packageList);

  const measure = $derived(getChoice('measure', MEASURES));
  const samples = $derived(packages.data?.items.filter((pack) => pack.is_sample).map((pack) => pack.package_id) ?? []);
  const series = $derived(
    topSeries(
      (trend.data?.series ?? []).map(({ key, label, candidate_count, ingested_count }) => ({
        key,
        label: samples.includes(key) ? common.sampleLabel({ name: label }) : label,
        values: measure === 'fetched' ? candidate_count : ingested_count,
      })),
      (count) => common.otherCount({ count }),
    ),
  );
  const isEmptyInstallation = $derived(
    packages.data?.items.length === 0 && !packages.hasPrevious && !figures.data?.library_total,
  );
</script>

<PageTitle title={shell.overview()} />
<div class="row spread">
  <div class="row">
    <h1>{shell.overview()}</h1>
    {#if samples.length > 0}<Badge tone="warn">{common.includesSample()}</Badge>{/if}
  </div>
  <Freshness resource={figures} updatedAt={figures.data?.updated_at} />
</div>

{#if isEmptyInstallation}
  <div class="card">
    <Empty title={overview.welcome()} hint={can('operate') ? overview.welcomeHint() : overview.welcomeViewer()}>
      {#if can('operate')}<Button variant="primary" href="/packages/new">{shell.newPackage()}</Button>{/if}
    </Empty>
  </div>
{:else}
  <CoreFigures {figures} />
  <Panel
    title={overview.trend()}
    hint={overview.trendHint()}
    resource={trend}
    height={290}
    isEmpty={() => series.length === 0}
    empty={overview.noRuns()}
    emptyHint={overview.noRunsHint()}
  >
    {#snippet actions()}
      <Choice label={overview.measure()} param="measure" values={MEASURES} name={(value) => terms[value]()} />
    {/snippet}
    {#snippet children({ periods })}
      <StackedBars label={overview.trend()} {periods} {series} unfinished={periods.at(-1)} />
    {/snippet}
  </Panel>
  <PackageList list={packages} colorOf={(id) => series.find(({ key }) => key === id)?.color} />
{/if}
