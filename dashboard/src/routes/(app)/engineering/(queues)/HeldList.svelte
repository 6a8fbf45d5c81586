<script lang="ts">
  import type { HeldFilter, Queue, QueueSummary } from '$core/contracts/queues';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { engineering } from '$lib/messages/engineering';
  import { heldReasonName, heldStatuses, queues, queueVerbs } from '$lib/messages/queues';
  import { terms } from '$lib/messages/vocabulary';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import { getParam, setParams } from '$lib/url-state';
  import Claim from './Claim.svelte';
  import { describeHold } from './held-detail';
  import HeldDialog from './HeldDialog.svelte';
  import SourceLink from './SourceLink.svelte';
  import { ACTIONS_BY_STATUS, actionsFor, canBeAssigned, type QueueAction, type Work } from './work';
  import WorkDialog from './WorkDialog.svelte';

  const TONES = { open: 'warn', resolved: 'good', dismissed: 'neutral', undone: 'neutral' } as const;

  let { queue, filter, summary }: { queue: Queue; filter: HeldFilter; summary: QueueSummary | undefined } = $props();

  const list = new PagedList('held', (page) => api.endpoint(`/${queue}-queue`, { query: { ...filter, ...page } }));
  const inspected = $derived(getParam('held'));
  const inspect = (held?: string) => setParams({ held }, { inPlace: true });
  let work = $state.raw<Work>();

  const filterKey = $derived(JSON.stringify(filter));
  // Ids, or all that a summary counted when it was chosen. Another filter starts with nothing chosen.
  let chosen = $derived.by<string[] | QueueSummary>(() => (void filterKey, []));
  const all = $derived(Array.isArray(chosen) ? undefined : chosen);
  const isChosen = (id: string) =>
    Array.isArray(chosen) ? chosen.includes(id) : Number(id) <= Number(chosen.last_held_id);
  const items = $derived(list.data?.items ?? []);
  const onPage = $derived(items.map(({ held_id }) => held_id));
  const ticked = $derived(onPage.filter(isChosen));
  const count = $derived(all?.total ?? ticked.length);
  const bulkActions = $derived(ACTIONS_BY_STATUS[filter.status ?? 'open']);
  const showsAssignments = $derived(items.some((item) => item.assigned_source));
  const isFiltered = $derived(Object.values(filter).some((value) => value && value !== 'open'));

  const toggle = (id: string) => (chosen = ticked.includes(id) ? ticked.filter((one) => one !== id) : [...ticked, id]);
  const begin = (action: QueueAction) =>
    (work = { action, count, selection: all ? { filter, snapshot: all.snapshot } : { held_ids: ticked } });

  function canApply(action: QueueAction): boolean {
    if (all) return action !== 'assign' || all.groups.some(canBeAssigned);
    return items.some((item) => isChosen(item.held_id) && actionsFor(item).includes(action));
  }
</script>

<ListPanel
  title={engineering[queue]()}
  {list}
  key={(item) => item.held_id}
  empty={isFiltered ? engineering.noMatch() : queues.empty()}
>
  {#snippet actions()}
    {#if onPage.length > 0 && bulkActions.length > 0}
      {#if count > 0}<span class="small muted" role="status">{queues.selected({ count })}</span>{/if}
      {#if summary?.total && (all ? all.snapshot !== summary.snapshot : count < summary.total)}
        <Button variant="quiet" onclick={() => (chosen = summary)}>{queues.selectAll({ count: summary.total })}</Button>
      {/if}
      {#each bulkActions as action (action)}
        <Button disabled={!canApply(action)} onclick={() => begin(action)}>{queueVerbs[action]()}</Button>
      {/each}
    {/if}
  {/snippet}
  {#snippet head()}
    <th>
      <input
        type="checkbox"
        aria-label={queues.selectPage()}
        checked={ticked.length === onPage.length}
        indeterminate={ticked.length > 0 && ticked.length < onPage.length}
        onchange={(event) => (chosen = event.currentTarget.checked ? onPage : [])}
      />
    </th>
    <th>{engineering.reason()}</th>
    <th>{queues.claimedSource()}</th>
    {#if showsAssignments}<th>{queues.assignedTo()}</th>{/if}
    <th>{queues.run()}</th>
    <th>{queues.received()}</th>
    <th>{terms.status()}</th>
    <th><span class="visually-hidden">{engineering.actions()}</span></th>
  {/snippet}
  {#snippet row(item)}
    {const { held_id, run_id, source, assigned_source } = $derived(item)}
    <td>
      <input
        type="checkbox"
        aria-label={queues.select({ name: run_id ?? held_id })}
        checked={ticked.includes(held_id)}
        onchange={() => toggle(held_id)}
      />
    </td>
    <td class="text reason">
      {heldReasonName(item.reason_code)}
      <p class="muted">{describeHold(item)}</p>
    </td>
    <td class="text">
      {#if source}<SourceLink of={source} />{:else}<Claim id={item.source_id} />{/if}
    </td>
    {#if showsAssignments}
      <td class="text">
        {#if assigned_source}<SourceLink of={assigned_source} />{/if}
      </td>
    {/if}
    <td><Claim id={run_id} /></td>
    <td>{formatTime(item.received_at)}</td>
    <td><Badge tone={TONES[item.status]}>{heldStatuses[item.status]()}</Badge></td>
    <td><Button variant="quiet" onclick={() => inspect(held_id)}>{queues.inspect()}</Button></td>
  {/snippet}
</ListPanel>

{#if work}
  <WorkDialog
    {queue}
    {work}
    ondone={() => ((chosen = []), inspected && inspect())}
    onclose={() => (work = undefined)}
  />
{:else if inspected}
  <HeldDialog {queue} id={inspected} onwork={(asked) => (work = asked)} onclose={() => inspect()} />
{/if}

<style>
  .reason p {
    min-width: 14rem;
  }
</style>
