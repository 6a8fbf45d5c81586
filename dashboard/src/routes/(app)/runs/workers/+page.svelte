<script lang="ts">
  import type { Worker } from '$core/contracts/workers';
  import { PLATFORMS } from '$core/vocabulary';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { UNHURRIED } from '$lib/api/resource.svelte';
  import { DASH, formatCount, formatShare, formatTime } from '$lib/i18n/format';
  import { runList, workerText as text } from '$lib/messages/run-list';
  import { runErrorName, runStatuses } from '$lib/messages/runs';
  import { videos } from '$lib/messages/videos';
  import { actorName, platforms } from '$lib/messages/vocabulary';
  import { failedWith, runsPath } from '$lib/runs/paths';
  import Badge from '$lib/ui/Badge.svelte';
  import Freshness from '$lib/ui/Freshness.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import type { Params } from '$lib/url-state';

  const list = new PagedList<Worker>('workers', () => api.endpoint('/workers'), UNHURRIED);

  const servedBy = ({ serves }: Worker): string[] =>
    PLATFORMS.flatMap((platform) => {
      const types = serves.filter((kind) => kind.platform === platform).map((kind) => videos[kind.source_type]());
      return types.length > 0 ? `${platforms[platform]()} · ${types.join(' · ')}` : [];
    });
</script>

{#snippet counted(count: number, filters: Params)}
  <td class="number">
    {#if count > 0}<a href={runsPath(filters)}>{formatCount(count)}</a>{:else}0{/if}
  </td>
{/snippet}

<ListPanel title={runList.workers()} hint={text.hint()} {list} key={(worker) => worker.worker_id} empty={text.none()}>
  {#snippet actions()}<Freshness resource={list} />{/snippet}
  {#snippet head()}
    <th>{runList.worker()}</th>
    <th class="number">{text.holds()}</th>
    <th class="number">{runStatuses.succeeded()}</th>
    <th class="number">{runStatuses.failed()}</th>
    <th class="number">{text.failureRate()}</th>
    <th>{runList.cause()}</th>
    <th>{text.serves()}</th>
  {/snippet}
  {#snippet row(worker)}
    {const { worker_id, succeeded_run_count: succeeded, failed_run_count: failed } = $derived(worker)}
    <td class="text">
      <a href={runsPath({ worker_id })}>{actorName(worker_id)}</a>
      <Badge tone={worker.is_online ? 'good' : 'neutral'}>{worker.is_online ? text.online() : text.offline()}</Badge>
      <p class="muted">{text.lastSeen({ time: formatTime(worker.last_seen_at) })}</p>
      {#if worker.oldest_leased_at}<p class="muted">{text.since({ time: formatTime(worker.oldest_leased_at) })}</p>{/if}
    </td>
    {@render counted(worker.running_task_count, { worker_id, is_open: 'true' })}
    {@render counted(succeeded, { worker_id, status: 'succeeded' })}
    {@render counted(failed, { worker_id, status: 'failed' })}
    <td class="number">{formatShare(failed, failed + succeeded)}</td>
    <td class="text">
      {#each worker.failures as { error_code, run_count } (error_code)}
        <p>
          <a href={runsPath({ worker_id, ...failedWith(error_code) })}>
            {runList.counted({ name: runErrorName(error_code ?? ''), count: run_count })}
          </a>
        </p>
      {:else}{DASH}{/each}
    </td>
    <td>
      {#each servedBy(worker) as line (line)}<p>{line}</p>{:else}{DASH}{/each}
    </td>
  {/snippet}
</ListPanel>
