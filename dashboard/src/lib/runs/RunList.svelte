<!-- @component A page of runs, with what became of each and what can be done about it. -->
<script lang="ts">
  import type { Run } from '$core/contracts/runs';
  import type { PagedList } from '$lib/api/paged-list.svelte';
  import { DASH, formatTime } from '$lib/i18n/format';
  import { oneRun, runList as text } from '$lib/messages/run-list';
  import { videos } from '$lib/messages/videos';
  import { actorName } from '$lib/messages/vocabulary';
  import type { CardProps } from '$lib/ui/Card.svelte';
  import ExternalLink from '$lib/ui/ExternalLink.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import { runVideosPath } from '$lib/videos/video-paths';
  import { formatDuration } from './duration';
  import { runPath } from './paths';
  import RunControl from './RunControl.svelte';
  import RunStatus from './RunStatus.svelte';
  import SourceCell from './SourceCell.svelte';

  interface Props extends CardProps {
    list: PagedList<Run>;
    /** The run whose page this is on. All the rows are then of its source. */
    shownRunId?: string;
  }
  let { list, shownRunId, ...card }: Props = $props();
</script>

<ListPanel {...card} {list} key={(run) => run.run_id} empty={text.none()}>
  {#snippet head()}
    {#if !shownRunId}<th>{videos.source()}</th>{/if}
    <th>{text.outcome()}</th>
    <th>{text.started()}</th>
    <th>{text.duration()}</th>
    <th>{text.attempt()}</th>
    <th>{text.worker()}</th>
    <th><span class="visually-hidden">{text.actions()}</span></th>
  {/snippet}
  {#snippet row(run)}
    {const isShown = $derived(run.run_id === shownRunId)}
    {#if !shownRunId}<SourceCell of={run} />{/if}
    <td class="text">
      <RunStatus {run} />
      {#if run.error_message}
        <a class="message muted" href={runPath(run.run_id)}>{run.error_message}</a>
      {:else if run.error_code === 'LEASE_EXPIRED'}
        <a class="message muted" href={runPath(run.run_id)}>{text.leaseRanOut()}</a>
      {:else if run.is_reported && run.candidate_count !== null && run.status !== 'failed'}
        <a class="muted" href={runVideosPath(run, { status: 'all' })}>
          {text.yield({ fetched: run.candidate_count, written: run.asset_write_count ?? 0 })}
        </a>
      {/if}
    </td>
    <td>{formatTime(run.started_at)}</td>
    <td>{formatDuration(run.duration_seconds)}</td>
    <td>{run.attempt ?? DASH}</td>
    <td>
      <p class="worker truncate" title={run.worker_id}>{run.worker_id === null ? DASH : actorName(run.worker_id)}</p>
    </td>
    <td>
      <div class="controls">
        {#if !shownRunId || (run.is_open && !isShown)}<RunControl {run} />{/if}
        {#if run.log_url}<ExternalLink url={run.log_url} label={text.log()} />{/if}
        {#if isShown}<span class="muted">{oneRun.thisRun()}</span>{:else}<a href={runPath(run.run_id)}>
            {text.details()}
          </a>{/if}
      </div>
    </td>
  {/snippet}
</ListPanel>

<style>
  .message {
    display: -webkit-box;
    overflow: hidden;
    white-space: pre-line;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .worker {
    max-width: 11rem;
  }
  .controls {
    display: flex;
    align-items: center;
    justify-content: end;
    gap: 12px;
  }
</style>
