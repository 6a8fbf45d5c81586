<!-- @component A source's settings, figures and next task. -->
<script lang="ts">
  import type { SourceWithFigures } from '$core/contracts/sources';
  import { api } from '$lib/api/client';
  import { DRILL_DOWN, Resource } from '$lib/api/resource.svelte';
  import { formatCount, formatRate, formatTime } from '$lib/i18n/format';
  import { nextTask, origins, sources } from '$lib/messages/sources';
  import { ids, periodName, platforms, priorities, terms } from '$lib/messages/vocabulary';
  import { tabPath } from '$lib/packages/tab-path';
  import Card from '$lib/ui/Card.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import FactGrid, { type Fact } from '$lib/ui/FactGrid.svelte';
  import { categoriesOf, describeNextTask, labelOf, nextRunOf } from './source-text';
  import SourceStatus from './SourceStatus.svelte';
  import UnservedNotice from './UnservedNotice.svelte';

  let { source }: { source: SourceWithFigures } = $props();

  const latest = new Resource(
    () =>
      api.endpoint('/strategy-packages/{package_id}/task-runs', {
        path: { package_id: source.package_id },
        query: { source_id: source.source_id, page_size: 1 },
      }),
    DRILL_DOWN,
  );
  const ownFacts: Fact[] = $derived(
    source.source_type === 'query'
      ? [{ label: sources.origin(), value: origins[source.origin]() }]
      : [
          { label: sources.handle(), value: source.handle },
          { label: sources.accountUrl(), value: source.account_url, isUrl: true },
        ],
  );
  const lineage = $derived([
    { label: sources.copiedFrom(), value: source.copied_from_source_id, isId: true },
    { label: sources.replaces(), value: source.replaces_source_id, isId: true },
  ]);
  const facts: Fact[] = $derived([
    { label: sources.ownPackage(), value: source.package_name, href: tabPath(source.package_id) },
    { label: terms.platform(), value: platforms[source.platform]() },
    ...ownFacts,
    { label: terms.categories(), value: categoriesOf(source) },
    {
      label: sources.period(),
      value: periodName(source.schedule_period) + (source.is_period_locked ? ` · ${sources.locked()}` : ''),
    },
    { label: sources.priority(), value: priorities[source.priority]() },
    { label: sources.nextRun(), value: formatTime(nextRunOf(source)) },
    { label: sources.lowYieldRuns(), value: formatCount(source.consecutive_low_yield_runs) },
    { label: sources.failedTasks(), value: formatCount(source.consecutive_failed_tasks) },
    { label: nextTask.title(), value: describeNextTask(source) },
    { label: ids.seed_id(), value: source.source_id, isId: true },
    { label: sources.latestTask(), value: latest.data?.items[0]?.task_id ?? null, isId: true },
    ...lineage.filter(({ value }) => value !== null),
  ]);
</script>

<div class="stack">
  {#if source.is_unserved}<UnservedNotice kind={source} />{/if}
  <Card title={labelOf(source)} flush>
    {#snippet actions()}<SourceStatus {source} />{/snippet}
    <div class="facts"><FactGrid {facts} /></div>
    <StatGrid columns={4}>
      <Stat label={terms.fetched7d()} value={source.candidate_count_7d} />
      <Stat label={terms.ingested7d()} value={source.ingested_count_7d} />
      <Stat label={terms.ingestedYesterday()} value={source.ingested_count_yesterday} />
      <Stat label={terms.ingestRate7d()} value={formatRate(source.ingest_rate_7d)} />
    </StatGrid>
  </Card>
</div>

<style>
  .facts {
    padding: 0 var(--inset) 16px;
    border-bottom: 1px solid var(--border);
  }
</style>
