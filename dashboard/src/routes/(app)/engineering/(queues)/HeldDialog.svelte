<script lang="ts">
  import type { HeldMessage, Queue } from '$core/contracts/queues';
  import { heldMessageOf } from '$lib/api/engineering';
  import { Resource } from '$lib/api/resource.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { engineering } from '$lib/messages/engineering';
  import { heldReasonName, heldStatuses, queues, queueVerbs } from '$lib/messages/queues';
  import { terms } from '$lib/messages/vocabulary';
  import Button from '$lib/ui/Button.svelte';
  import Dialog from '$lib/ui/Dialog.svelte';
  import Facts from '$lib/ui/Facts.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import { ACTIONS_BY_STATUS, type Work } from './work';

  let { queue, id, onwork, onclose }: { queue: Queue; id: string; onwork: (work: Work) => void; onclose: () => void } =
    $props();

  const held = new Resource(() => heldMessageOf(queue, id), { refreshMs: false });
  // Off at first: indenting reads the message as JSON, which hides a repeated key or a rounded number.
  let indent = $state(false);

  function indented(message: string): string | undefined {
    try {
      return JSON.stringify(JSON.parse(message), null, 2);
    } catch {
      return undefined;
    }
  }

  function factsOf(item: HeldMessage) {
    const facts: [string, string | null | undefined][] = [
      [engineering.reason(), `${heldReasonName(item.reason_code)} (${item.reason_code})`],
      [queues.detail(), item.detail],
      [terms.status(), heldStatuses[item.status]()],
      [queues.run(), item.run_id],
      [queues.revision(), item.revision?.toString()],
      [queues.claimedPackage(), item.package_id],
      [queues.claimedSource(), item.source_id],
      [queues.received(), formatTime(item.received_at)],
      [queues.sender(), item.actor],
      [engineering.batch(), item.batch_id],
      [queues.assignedTo(), item.assigned_source_id],
      [
        queues.handled(),
        item.handled_at && [item.handled_by, formatTime(item.handled_at), item.note].filter(Boolean).join(' · '),
      ],
    ];
    return facts.filter((fact): fact is [string, string] => Boolean(fact[1]));
  }
</script>

<Dialog title={queues.item({ id })} wide {onclose}>
  <Loaded resource={held}>
    {#snippet children(item)}
      {const readable = $derived(indented(item.message))}
      <div class="stack">
        <Facts facts={factsOf(item)} />
        {#if item.message_encoding === 'base64'}<Notice>{queues.base64()}</Notice>{/if}
        <div class="row spread">
          <h3>{queues.message()}</h3>
          {#if readable}<label class="row small">
              <input type="checkbox" bind:checked={indent} />{queues.indent()}
            </label>{/if}
        </div>
        <textarea readonly rows="10" aria-label={queues.message()} value={indent ? readable : item.message}></textarea>
      </div>
    {/snippet}
  </Loaded>
  <div class="row" style:justify-content="end">
    <Button onclick={onclose}>{engineering.close()}</Button>
    {#each held.data ? ACTIONS_BY_STATUS[held.data.status] : [] as action (action)}
      <Button onclick={() => onwork({ action, count: 1, selection: { held_ids: [id] } })}>
        {queueVerbs[action]()}
      </Button>
    {/each}
  </div>
</Dialog>

<style>
  textarea {
    background: var(--page);
    font: 0.75rem/1.5 var(--font-code);
    word-break: break-all;
    resize: vertical;
  }
</style>
