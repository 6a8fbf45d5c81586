<script lang="ts">
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { Resource } from '$lib/api/resource.svelte';
  import { DASH, formatCount, formatTime } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';
  import Badge from '$lib/ui/Badge.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import FactGrid from '$lib/ui/FactGrid.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import SearchBox from '$lib/ui/SearchBox.svelte';
  import { getChoice, getParam } from '$lib/url-state';
  import BacklogPanel from '$sampler/BacklogPanel.svelte';
  import DomainLink from '$sampler/DomainLink.svelte';
  import { api } from '$sampler/api';
  import { describeDelay, tasks, taskStates } from '$sampler/messages/lists';
  import { samplerShell } from '$sampler/messages/shell';
  import { taskKinds, terms } from '$sampler/messages/vocabulary';
  import PageHeading from '$sampler/PageHeading.svelte';
  import Signal from '$sampler/Signal.svelte';

  const CHOICES = ['all', 'running', 'queued', 'delayed'] as const;
  const TONES = { running: 'accent', queued: 'neutral', delayed: 'warn' } as const;

  const chosen = $derived(getChoice('state', CHOICES));
  const filter = $derived({ keyword: getParam('keyword'), state: chosen === 'all' ? undefined : chosen });
  const list = new PagedList('tasks', (query) => api.endpoint('/tasks', { query: { ...filter, ...query } }));
  const callbacks = new Resource(() => api.endpoint('/outbox'));
</script>

<PageHeading title={samplerShell.tasks()} hint={tasks.hint()} resource={list} />
<BacklogPanel />
<Panel
  title={tasks.callbacks()}
  hint={callbacks.data?.is_configured === false ? tasks.noCallbackUrl() : tasks.callbacksHint()}
  resource={callbacks}
  height={40}
>
  {#snippet children(data)}
    <FactGrid
      facts={[
        { label: tasks.waiting(), value: formatCount(data.pending_count) },
        { label: tasks.oldest(), value: formatTime(data.oldest_at) },
        { label: tasks.callbackError(), value: data.last_error && describeDelay(data.last_error) },
      ]}
    />
  {/snippet}
</Panel>
<div class="row">
  <SearchBox label={terms.search()} />
  <Choice
    label={terms.state()}
    param="state"
    values={CHOICES}
    name={(value) => (value === 'all' ? common.all() : taskStates[value]())}
  />
</div>
<ListPanel
  title={samplerShell.tasks()}
  hideTitle
  {list}
  key={({ task_id }) => task_id}
  empty={filter.keyword || filter.state ? terms.noMatch() : tasks.none()}
>
  {#snippet head()}
    <th>{terms.domain()}</th>
    <th>{terms.state()}</th>
    <th>{terms.kind()}</th>
    <th class="number">{tasks.attempts()}</th>
    <th>{tasks.created()}</th>
    <th>{tasks.runAt()}</th>
    <th>{tasks.lastError()}</th>
  {/snippet}
  {#snippet row(task)}
    <td class="text"><DomainLink domain={task.domain} /></td>
    <td><Badge tone={TONES[task.state]}>{taskStates[task.state]()}</Badge></td>
    <td class="text">{taskKinds[task.kind]()} <Signal signal={task.signal} count={task.signal_count} /></td>
    <td class="number">{formatCount(task.attempt_count)}</td>
    <td class="muted">{formatTime(task.created_at)}</td>
    <td class="muted">{formatTime(task.run_at)}</td>
    <td class="text">{describeDelay(task.last_error ?? DASH)}</td>
  {/snippet}
</ListPanel>
