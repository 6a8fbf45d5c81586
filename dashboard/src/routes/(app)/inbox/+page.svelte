<script lang="ts">
  import type { MarkReadRequest } from '$core/contracts/notifications';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { common } from '$lib/messages/common';
  import { inbox } from '$lib/messages/inbox';
  import { shell } from '$lib/messages/shell';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Freshness from '$lib/ui/Freshness.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import { getChoice } from '$lib/url-state';
  import Notification from './Notification.svelte';

  const OWNERS = ['all', 'mine'] as const;
  const STATES = ['any', 'unread'] as const;

  let { data } = $props();
  const isMine = $derived(getChoice('whose', OWNERS) === 'mine');
  const list = new PagedList('inbox', (query) =>
    api.endpoint('/inbox', {
      query: { ...query, mine: String(isMine), unread: String(getChoice('state', STATES) === 'unread') },
    }),
  );
  // A token has no read state.
  const canMark = $derived(data.session.user_id !== null);

  // Each click gets its own Action, so that a quick second one is not dropped while the first is busy.
  const mark = (request: MarkReadRequest) =>
    new Action().run({ call: () => api.post('/inbox/read', { body: request }) });
  const markAll = () => mark({ all: true, up_to: list.hasPrevious ? undefined : list.data?.items[0]?.notification_id });
</script>

<PageTitle title={shell.inbox()} />
<div class="row spread">
  <h1>{shell.inbox()}</h1>
  <div class="row">
    <Freshness resource={list} />
    <Button href="/alerts">{shell.subscriptions()}</Button>
  </div>
</div>
<Card title={shell.inbox()} hideTitle flush>
  <div class="row spread bar">
    <div class="row">
      <Choice label={inbox.whose()} param="whose" values={OWNERS} name={(value) => inbox[value]()} />
      <Choice label={inbox.state()} param="state" values={STATES} name={(value) => inbox[value]()} />
    </div>
    {#if canMark && !isMine}<Button onclick={markAll}>{inbox.markAllRead()}</Button>{/if}
  </div>
  <Loaded resource={list}>
    {#snippet children({ items })}
      {#if items.length === 0}
        <Empty title={inbox.none()} hint={inbox.noneHint()} />
      {:else}
        <ul>
          {#each items as item (item.notification_id)}
            <Notification
              {item}
              onread={canMark && !item.is_read ? () => mark({ notification_ids: [item.notification_id] }) : undefined}
            />
          {/each}
        </ul>
      {/if}
    {/snippet}
  </Loaded>
  {#if list.hasPrevious || list.hasNext}
    <div class="row bar" style:justify-content="end">
      <Button disabled={!list.hasPrevious} onclick={() => list.previous()}>{common.previous()}</Button>
      <Button disabled={!list.hasNext} onclick={() => list.next()}>{common.next()}</Button>
    </div>
  {/if}
</Card>
<p class="small muted">{inbox.hint()}</p>

<style>
  .bar {
    padding: 12px var(--inset);
  }
</style>
