<!-- @component A run with its whole message, and what has become of its source since. -->
<script lang="ts">
  import type { Run } from '$core/contracts/runs';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { Resource } from '$lib/api/resource.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { oneRun as text, runList } from '$lib/messages/run-list';
  import { videos } from '$lib/messages/videos';
  import { actorName, ids, platforms, terms } from '$lib/messages/vocabulary';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import { packagePath } from '$lib/paths';
  import { formatDuration } from '$lib/runs/duration';
  import { runsPath } from '$lib/runs/paths';
  import RunControl from '$lib/runs/RunControl.svelte';
  import RunList from '$lib/runs/RunList.svelte';
  import RunStatus from '$lib/runs/RunStatus.svelte';
  import { describeWait } from '$lib/sources/source-text';
  import Card from '$lib/ui/Card.svelte';
  import ExternalLink from '$lib/ui/ExternalLink.svelte';
  import FactGrid, { type Fact } from '$lib/ui/FactGrid.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import { runVideosPath, sourceVideosPath } from '$lib/videos/video-paths';

  const LATEST_RUNS = 10;

  let { run }: { run: Run } = $props();
  const source_id = $derived(run.source_id);
  const latest = new PagedList('latest', ({ page_token }) =>
    api.endpoint('/runs', { query: { source_id, page_token, page_size: LATEST_RUNS } }),
  );
  const waiting = new Resource(() => api.endpoint('/waiting-tasks', { query: { source_id } }));

  const next = $derived(waiting.data?.items[0]);
  const recovery = $derived(
    run.status === 'failed'
      ? latest.data?.items.find(
          (one) => one.status === 'succeeded' && Date.parse(one.started_at) > Date.parse(run.started_at),
        )
      : undefined,
  );

  const facts: Fact[] = $derived([
    { label: videos.source(), value: run.source_label, href: sourceVideosPath(run, { view: 'runs' }) },
    {
      label: terms.package(),
      value: run.package_name,
      href: run.is_package_deleted ? undefined : packagePath(run.package_id),
    },
    { label: terms.platform(), value: platforms[run.platform]() },
    {
      label: runList.worker(),
      value: run.worker_id && actorName(run.worker_id),
      href: runsPath({ worker_id: run.worker_id ?? undefined }),
    },
    { label: runList.attempt(), value: run.attempt?.toString() ?? null },
    { label: runList.started(), value: formatTime(run.started_at) },
    run.is_open
      ? { label: text.leaseEnds(), value: formatTime(run.lease_expires_at) }
      : { label: runList.finished(), value: formatTime(run.finished_at) },
    { label: runList.duration(), value: formatDuration(run.duration_seconds) },
    {
      label: text.videos(),
      value: run.candidate_count
        ? runList.yield({ fetched: run.candidate_count, written: run.asset_write_count ?? 0 })
        : null,
      href: runVideosPath(run, { status: 'all' }),
    },
    { label: ids.task_id(), value: run.task_id, isId: true },
    { label: ids.run_id(), value: run.run_id, isId: true },
  ]);
</script>

<div class="stack">
  <Card title={text.title()}>
    {#snippet actions()}
      <SampleBadge of={run} />
      <RunStatus {run} />
      {#if !recovery}<RunControl {run} variant={run.is_open ? undefined : 'primary'} />{/if}
    {/snippet}
    <div class="stack">
      {#if run.error_message || run.status === 'failed'}
        <section aria-label={text.message()}>
          <h3 class="small muted">{text.message()} <code>{run.error_code}</code></h3>
          {#if run.error_message}
            <pre class="small">{run.error_message}</pre>
          {:else}
            <p>{run.error_code === 'LEASE_EXPIRED' ? runList.leaseRanOut() : text.noMessage()}</p>
          {/if}
        </section>
      {/if}
      {#if run.log_url}<p><ExternalLink url={run.log_url} label={text.openLog()} /></p>{/if}
      <FactGrid {facts} />
    </div>
  </Card>
  {#if recovery}
    <Notice tone="good">{text.recovered({ time: formatTime(recovery.finished_at ?? recovery.started_at) })}</Notice>
  {:else if next?.wait_reason}
    <Notice>{text.nextWaits({ reason: describeWait(next.wait_reason, next.wait_until) })}</Notice>
  {/if}
  <RunList title={text.ofSource()} list={latest} shownRunId={run.run_id} />
</div>

<style>
  h3 {
    margin-bottom: 6px;
    font-weight: 500;
  }
  pre {
    margin: 0;
    padding: 12px 14px;
    border-radius: var(--radius-small);
    background: var(--subtle);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
