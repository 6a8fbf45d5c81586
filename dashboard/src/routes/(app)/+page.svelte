<script lang="ts">
  import type { ListedPackage, PackageList as Listing } from '$core/contracts/packages';
  import { MAX_PACKAGES_AT_ONCE } from '$core/vocabulary';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { Resource } from '$lib/api/resource.svelte';
  import { packagePalette } from '$lib/charts/colors';
  import { common } from '$lib/messages/common';
  import { demo } from '$lib/messages/demo';
  import { overview } from '$lib/messages/overview';
  import { shell } from '$lib/messages/shell';
  import MonitoringPanel from '$lib/monitoring/MonitoringPanel.svelte';
  import { can } from '$lib/permissions';
  import { getDemo } from '$lib/shell/demo-context';
  import Badge from '$lib/ui/Badge.svelte';
  import { getFigureOrdering, getYieldFilter } from '$lib/sources/list-view';
  import Button from '$lib/ui/Button.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Freshness from '$lib/ui/Freshness.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import { getParam } from '$lib/url-state';
  import CategoryDrillDown from './CategoryDrillDown.svelte';
  import ContentDistribution from './ContentDistribution.svelte';
  import CoreFigures from './CoreFigures.svelte';
  import PackageList from './PackageList.svelte';
  import SystemNotices from './SystemNotices.svelte';
  import { getTrendQuery, seriesOf } from './trend';
  import TrendPanel from './TrendPanel.svelte';

  const category = $derived(getParam('category'));
  const filters = $derived({
    category_l1: category,
    keyword: getParam('keyword'),
    only_abnormal: getParam('abnormal') ? 'true' : undefined,
    ...getYieldFilter(),
  });

  const figures = new Resource(() => api.endpoint('/overview'));
  const trend = new Resource(() => api.endpoint('/overview/trend', { query: getTrendQuery() }));
  const packages = new PagedList<ListedPackage, Listing>('packages', (page) =>
    api.endpoint('/strategy-packages', {
      query: { ...page, ...filters, with_totals: 'true', sort: 'attention', ...getFigureOrdering() },
    }),
  );
  // These come with the rows, so the two add up although the other figures are polled apart.
  const totals = $derived(packages.error || packages.outdated ? undefined : packages.data?.totals);
  const matching = $derived(
    api.endpoint('/strategy-packages', { query: { ...filters, page_size: MAX_PACKAGES_AT_ONCE } }),
  );

  const samples = getDemo();
  const loading = new Action();

  const series = $derived(seriesOf(trend));
  const colorOf = (id: string) => series.find(({ key }) => key === id)?.color ?? packagePalette.colorOf(id);

  const isWholeList = $derived(!Object.values(filters).some(Boolean) && !packages.hasPrevious && !packages.outdated);
  const isEmptyInstallation = $derived(
    isWholeList && packages.data?.items.length === 0 && !figures.data?.library_total,
  );
</script>

{#snippet newPackage()}
  {#if can('operate')}
    <div class="row">
      <Button href="/packages/import">{shell.importPackages()}</Button>
      <Button variant="primary" href="/packages/new">{shell.newPackage()}</Button>
    </div>
  {/if}
{/snippet}

<PageTitle title={shell.overview()} />
<div class="row spread">
  <div class="row">
    <h1>{shell.overview()}</h1>
    {#if figures.data?.has_sample_data}<Badge tone="warn">{common.includesSample()}</Badge>{/if}
  </div>
  <div class="row">
    <Freshness resource={figures} updatedAt={figures.data?.updated_at} />
    <Button href="/rule-sets">{shell.ruleSets()}</Button>
    {#if !isEmptyInstallation}{@render newPackage()}{/if}
  </div>
</div>
<SystemNotices {figures} />

{#if isEmptyInstallation}
  <div class="card">
    <Empty title={overview.welcome()} hint={can('operate') ? overview.welcomeHint() : overview.welcomeViewer()}>
      {@render newPackage()}
      {#if can('operate') && samples.data?.status === 'absent'}
        <p class="muted samples">{demo.loadHint()}</p>
        <Button busy={loading.busy} onclick={() => loading.run({ call: () => api.post('/demo') })}>
          {demo.load()}
        </Button>
      {/if}
    </Empty>
  </div>
{:else}
  <CoreFigures {figures} totals={category ? undefined : totals} />
  <TrendPanel {trend} {series} />
  <CategoryDrillDown {category} {figures} {totals} />
  <PackageList list={packages} {matching} today={figures.data?.business_day} {category} {colorOf} />
  <ContentDistribution {category} />
  {#if can('monitor')}<MonitoringPanel />{/if}
{/if}

<style>
  .samples {
    max-width: 30rem;
    margin-top: 20px;
  }
</style>
