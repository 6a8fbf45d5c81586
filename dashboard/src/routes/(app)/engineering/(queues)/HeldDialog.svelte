<script lang="ts">
  import type { HeldMessage, Queue } from '$core/contracts/queues';
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { wordFor } from '$lib/i18n/word-for';
  import { engineering } from '$lib/messages/engineering';
  import { defaultNotes, heldReasonName, heldStatuses, queues, queueVerbs } from '$lib/messages/queues';
  import { actorName, terms } from '$lib/messages/vocabulary';
  import Button from '$lib/ui/Button.svelte';
  import Dialog from '$lib/ui/Dialog.svelte';
  import Facts from '$lib/ui/Facts.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import BatchName from '../BatchName.svelte';
  import PackageLink from '../PackageLink.svelte';
  import { describeHold } from './held-detail';
  import SourceLink from './SourceLink.svelte';
  import { actionsFor, type Work } from './work';

  let { queue, id, onwork, onclose }: { queue: Queue; id: string; onwork: (work: Work) => void; onclose: () => void } =
    $props();

  const held = new Resource(() => api.endpoint(`/${queue}-queue/{held_id}`, { path: { held_id: id } }), {
    refreshMs: false,
  });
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
    const note = item.note && wordFor(defaultNotes, item.note);
    const facts: [string, string | null | undefined][] = [
      [engineering.reason(), heldReasonName(item.reason_code)],
      [queues.detail(), describeHold(item)],
      [terms.status(), heldStatuses[item.status]()],
      [queues.run(), item.run_id],
      [queues.revision(), item.revision?.toString()],
      [queues.received(), formatTime(item.received_at)],
      [queues.sender(), item.actor && actorName(item.actor)],
      [
        queues.handled(),
        item.handled_at &&
          [actorName(item.handled_by ?? ''), formatTime(item.handled_at), note].filter(Boolean).join(' · '),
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
        <Facts facts={factsOf(item)}>
          {#if item.package_id}
            <dt>{queues.claimedPackage()}</dt>
            <dd>
              {#if item.package}<PackageLink of={item.package} />{:else}<code>{item.package_id}</code>{/if}
            </dd>
          {/if}
          {#if item.source_id}
            <dt>{queues.claimedSource()}</dt>
            <dd>
              {#if item.source}<SourceLink of={item.source} />{:else}<code>{item.source_id}</code>{/if}
            </dd>
          {/if}
          {#if item.leased_source}
            <dt>{queues.leasedFor()}</dt>
            <dd><SourceLink of={item.leased_source} /></dd>
          {/if}
          {#if item.assigned_source}
            <dt>{queues.assignedTo()}</dt>
            <dd><SourceLink of={item.assigned_source} /></dd>
          {/if}
          {#if item.batch_id}
            <dt>{engineering.batch()}</dt>
            <dd>
              <a href="/engineering/backfills?batch={encodeURIComponent(item.batch_id)}">
                <BatchName id={item.batch_id} />
              </a>
            </dd>
          {/if}
        </Facts>
        <details class="small">
          <summary class="muted">{queues.original()}</summary>
          <code>{item.reason_code}: {item.detail}</code>
        </details>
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
    {#each held.data ? actionsFor(held.data) : [] as action (action)}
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
