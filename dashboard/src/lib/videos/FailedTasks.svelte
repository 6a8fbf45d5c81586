<!-- @component The failed tasks of a package or a source, also those that left no report. Nothing while there are none. -->
<script lang="ts">
  import type { FailedTasksQuery } from '$core/contracts/tasks';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { UNHURRIED } from '$lib/api/resource.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { failedTasks as text } from '$lib/messages/failed-tasks';
  import { runErrorName } from '$lib/messages/runs';
  import { videos } from '$lib/messages/videos';
  import { platforms } from '$lib/messages/vocabulary';
  import Badge from '$lib/ui/Badge.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import { runVideosPath, sourceVideosPath } from './video-paths';

  // Few enough to stand above a package's figures.
  const PAGE_SIZE = 5;

  let { packageId, filter }: { packageId: string; filter?: Partial<FailedTasksQuery> } = $props();
  const list = new PagedList(
    'failures',
    ({ page_token }) =>
      api.endpoint('/strategy-packages/{package_id}/failed-tasks', {
        path: { package_id: packageId },
        query: { ...filter, page_token, page_size: PAGE_SIZE },
      }),
    UNHURRIED,
  );
</script>

{#if list.error || list.hasPrevious || list.data?.items.length}
  <ListPanel title={text.title()} hint={text.hint()} {list} key={(task) => task.task_id}>
    {#snippet head()}
      <th>{videos.source()}</th>
      <th>{text.cause()}</th>
      <th>{text.lastAttempt()}</th>
    {/snippet}
    {#snippet row(task)}
      <td class="text">
        <a href={sourceVideosPath(task, { view: 'runs', from: undefined })}>{task.source_label}</a>
        {#if task.is_source_deleted}<Badge>{videos.deleted()}</Badge>{/if}
        <p class="muted">{platforms[task.platform]()} · {videos[task.source_type]()}</p>
      </td>
      <td class="text">
        <strong title={task.error_code}>{task.error_code ? runErrorName(task.error_code) : text.noCause()}</strong>
        <p>{formatTime(task.failed_at)}</p>
        {#if task.error_code === 'LEASE_EXPIRED'}<p class="muted">{text.leaseRanOut()}</p>{/if}
      </td>
      <td class="text">
        {task.worker_id === null
          ? text.attempt({ number: task.attempt_count })
          : text.attemptBy({ number: task.attempt_count, worker: task.worker_id })}
        <p class="muted">
          {#if task.is_reported}<a href={runVideosPath(task)}>{text.viewRun()}</a>{:else}{text.notReported()}{/if}
        </p>
      </td>
    {/snippet}
  </ListPanel>
{/if}

<style>
  strong {
    color: var(--bad);
    font-weight: 550;
  }
</style>
