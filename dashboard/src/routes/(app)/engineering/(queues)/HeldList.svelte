<script lang="ts">
  import type { HeldFilter, Queue } from '$core/contracts/queues';
  import { heldReports, type QueueAction } from '$lib/api/engineering';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { engineering } from '$lib/messages/engineering';
  import { heldReasonName, heldStatuses, queues, queueVerbs } from '$lib/messages/queues';
  import { terms } from '$lib/messages/vocabulary';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import Claim from './Claim.svelte';
  import HeldDialog from './HeldDialog.svelte';
  import { ACTIONS_BY_STATUS, type Work } from './work';
  import WorkDialog from './WorkDialog.svelte';

  const TONES = { open: 'warn', resolved: 'good', dismissed: 'neutral' } as const;

  let { queue, filter, total }: { queue: Queue; filter: HeldFilter; total: number | undefined } = $props();

  const list = new PagedList('held', (page) => heldReports(queue, { ...filter, ...page }));
  let inspected = $state<string>();
  let work = $state.raw<Work>();

  // Another filter starts with nothing chosen, or "all" would come to mean other reports.
  let chosen = $derived.by<string[] | 'all'>(() => (void filter, []));
  const onPage = $derived((list.data?.items ?? []).map(({ held_id }) => held_id));
  const ticked = $derived(onPage.filter((id) => chosen === 'all' || chosen.includes(id)));
  const count = $derived(chosen === 'all' ? (total ?? 0) : ticked.length);
  const bulkActions = $derived(ACTIONS_BY_STATUS[filter.status ?? 'open']);
  const isFiltered = $derived(Object.values(filter).some((value) => value && value !== 'open'));

  const toggle = (id: string) => (chosen = ticked.includes(id) ? ticked.filter((one) => one !== id) : [...ticked, id]);
  const begin = (action: QueueAction) =>
    (work = { action, count, selection: chosen === 'all' ? { filter } : { held_ids: ticked } });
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
      {#if total && count < total}
        <Button variant="quiet" onclick={() => (chosen = 'all')}>{queues.selectAll({ count: total })}</Button>
      {/if}
      {#each bulkActions as action (action)}
        <Button disabled={count === 0} onclick={() => begin(action)}>{queueVerbs[action]()}</Button>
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
    <th>{queues.run()}</th>
    <th>{queues.claimedSource()}</th>
    <th>{queues.received()}</th>
    <th>{terms.status()}</th>
    <th><span class="visually-hidden">{engineering.actions()}</span></th>
  {/snippet}
  {#snippet row({ held_id, run_id, ...item })}
    <td>
      <input
        type="checkbox"
        aria-label={queues.select({ name: run_id ?? held_id })}
        checked={ticked.includes(held_id)}
        onchange={() => toggle(held_id)}
      />
    </td>
    <td>
      {heldReasonName(item.reason_code)}
      <p class="muted truncate" title={item.detail}>{item.detail}</p>
    </td>
    <td><Claim id={run_id} /></td>
    <td><Claim id={item.source_id} /></td>
    <td>{formatTime(item.received_at)}</td>
    <td><Badge tone={TONES[item.status]}>{heldStatuses[item.status]()}</Badge></td>
    <td><Button variant="quiet" onclick={() => (inspected = held_id)}>{queues.inspect()}</Button></td>
  {/snippet}
</ListPanel>

{#if work}
  <WorkDialog
    {queue}
    {work}
    ondone={() => ((chosen = []), (inspected = undefined))}
    onclose={() => (work = undefined)}
  />
{:else if inspected}
  <HeldDialog {queue} id={inspected} onwork={(asked) => (work = asked)} onclose={() => (inspected = undefined)} />
{/if}

<style>
  p {
    max-width: 19rem;
  }
</style>
