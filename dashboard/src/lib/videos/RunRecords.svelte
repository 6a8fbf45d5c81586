<script lang="ts">
  import type { TaskRun, TaskRunsQuery } from '$core/contracts/runs';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { DASH, formatCount, formatRate, formatTime } from '$lib/i18n/format';
  import { runList } from '$lib/messages/run-list';
  import { runs } from '$lib/messages/runs';
  import { videos } from '$lib/messages/videos';
  import { ids, terms } from '$lib/messages/vocabulary';
  import { can } from '$lib/permissions';
  import { runPath } from '$lib/runs/paths';
  import RunStatus from '$lib/runs/RunStatus.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import { decisionOfRun, periodOfRun } from './run-text';
  import { runVideosPath, sourceVideosPath } from './video-paths';

  let { packageId, filter }: { packageId: string; filter: Pick<TaskRunsQuery, 'source_id' | 'from' | 'to'> } = $props();
  const list = new PagedList('runs', (page) =>
    api.endpoint('/strategy-packages/{package_id}/task-runs', {
      path: { package_id: packageId },
      query: { ...filter, ...page },
    }),
  );

  const countOf = (run: TaskRun, count: number) => (run.is_reported ? formatCount(count) : DASH);
</script>

<ListPanel title={runs.byRun()} hint={runs.byRunHint()} {list} key={(run) => run.run_id} empty={runs.none()}>
  {#snippet head()}
    <th>{runs.startedAt()} · {ids.run_id()}</th>
    {#if !filter.source_id}<th>{videos.source()}</th>{/if}
    <th class="number">{terms.fetched()}</th>
    <th class="number">{runs.notWritten()}</th>
    <th class="number">{runs.written()}</th>
    <th class="number">{runs.writeRate()}</th>
    <th class="number">{terms.ingested()}</th>
    <th>{runs.period()}</th>
    <th>{runs.decision()}</th>
    <th>{runs.status()}</th>
    <th>{runs.videos()}</th>
  {/snippet}
  {#snippet row(run)}
    {const duplicates = $derived(run.asset_write_count - run.ingested_count)}
    <td>{formatTime(run.started_at)}<br /><code class="muted">{run.run_id}</code></td>
    {#if !filter.source_id}
      <td class="text"><a href={sourceVideosPath(run, { view: 'runs' })}>{run.source_label}</a></td>
    {/if}
    <td class="number">{countOf(run, run.candidate_count)}</td>
    <td class="number">{countOf(run, run.not_written_count)}</td>
    <td class="number">{countOf(run, run.asset_write_count)}</td>
    <td class="number">{formatRate(run.write_rate)}</td>
    <td class="number">{countOf(run, run.ingested_count)}</td>
    <td>{periodOfRun(run)}</td>
    <td>{decisionOfRun(run)}</td>
    <td>
      <RunStatus {run} />
      {#if run.status === 'failed' && can('monitor')}<a href={runPath(run.run_id)}>{runList.details()}</a>{/if}
    </td>
    <td>
      {#if !run.is_reported}
        {DASH}
      {:else if run.is_counts_only}
        <a href={runVideosPath(run)}>{runs.countsOnly()}</a>
      {:else if run.asset_write_count === 0 && run.candidate_count > 0}
        <a href={runVideosPath(run, { status: 'all' })}>{runs.viewFetched({ count: run.candidate_count })}</a>
      {:else}
        <a href={runVideosPath(run)}>{runs.viewIngested({ count: run.ingested_count })}</a>
      {/if}
      {#if duplicates > 0}
        <p><a href={runVideosPath(run, { status: 'duplicate' })}>{runs.viewDuplicates({ count: duplicates })}</a></p>
      {/if}
    </td>
  {/snippet}
</ListPanel>
