<script lang="ts">
  import type { WaitingTask, WaitingTasks } from '$core/contracts/runs';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { UNHURRIED } from '$lib/api/resource.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { runList, waitingText as text } from '$lib/messages/run-list';
  import { runErrorName } from '$lib/messages/runs';
  import { videos } from '$lib/messages/videos';
  import { priorities } from '$lib/messages/vocabulary';
  import SourceCell from '$lib/runs/SourceCell.svelte';
  import { describeWait } from '$lib/sources/source-text';
  import Choice from '$lib/ui/Choice.svelte';
  import Freshness from '$lib/ui/Freshness.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import { getChoice } from '$lib/url-state';
  import FilterBar from '../FilterBar.svelte';
  import { getWorkFilters } from '../filters';

  const SCOPES = ['waiting', 'due', 'upcoming'] as const;

  const QUERIES = { waiting: {}, due: { is_due: 'true' }, upcoming: { include_upcoming: 'true' } };

  const list = new PagedList<WaitingTask, Pick<WaitingTasks, 'total_count'>>(
    'tasks',
    (page) =>
      api.endpoint('/waiting-tasks', {
        query: { ...getWorkFilters(), ...QUERIES[getChoice('which', SCOPES)], ...page },
      }),
    UNHURRIED,
  );
</script>

<FilterBar>
  <Choice label={text.which()} param="which" values={SCOPES} name={(value) => text[value]()} />
  <Freshness resource={list} />
</FilterBar>
<ListPanel
  title={runList.waiting()}
  hint={list.data && text.count({ count: list.data.total_count })}
  {list}
  key={(task) => task.source_id}
  empty={text.none()}
>
  {#snippet head()}
    <th>{videos.source()}</th>
    <th>{text.why()}</th>
    <th>{text.dueAt()}</th>
    <th>{text.priority()}</th>
    <th>{runList.attempt()}</th>
  {/snippet}
  {#snippet row(task)}
    <SourceCell of={task} />
    <td class="text">
      {task.wait_reason ? describeWait(task.wait_reason, task.wait_until) : text.notDue()}
      {#if task.error_code}<p class="muted">{text.lastFailure({ cause: runErrorName(task.error_code) })}</p>{/if}
    </td>
    <td>{formatTime(task.due_at)}</td>
    <td>{priorities[task.priority]()}</td>
    <td>{task.attempt}</td>
  {/snippet}
</ListPanel>
