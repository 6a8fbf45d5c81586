<script lang="ts">
  import { goto } from '$app/navigation';
  import { page } from '$app/state';
  import type { Subscription } from '$core/contracts/subscriptions';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { Resource, UNHURRIED } from '$lib/api/resource.svelte';
  import { locale } from '$lib/i18n/locale';
  import { shell } from '$lib/messages/shell';
  import { subscriptions } from '$lib/messages/subscriptions';
  import { can } from '$lib/permissions';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import { getChoice, getOption, hrefWith } from '$lib/url-state';
  import { draftOf, newDraft } from './draft';
  import SubscriptionDialog from './SubscriptionDialog.svelte';
  import SubscriptionItem from './SubscriptionItem.svelte';

  const OWNERS = ['mine', 'everybody'] as const;

  let { data } = $props();
  const list = new PagedList('subscriptions', (query) =>
    api.endpoint('/subscriptions', { query: { ...query, mine: String(getChoice('whose', OWNERS) === 'mine') } }),
  );
  const destinations = new Resource(() => api.endpoint('/subscriptions/destinations'), UNHURRIED);
  const adding = $derived(getOption('new', ['digest', 'alert'] as const));
  let editing = $state.raw<Subscription>();

  const webhookNamesOf = ({ webhook_ids }: Subscription) =>
    (destinations.data?.webhooks ?? []).filter((hook) => webhook_ids.includes(hook.webhook_id)).map(({ name }) => name);
</script>

<PageTitle title={shell.subscriptions()} />
<div class="row spread">
  <div>
    <h1>{shell.subscriptions()}</h1>
    <p class="muted">{subscriptions.hint()}</p>
  </div>
  <div class="row">
    {#if can('administer')}
      <Choice label={subscriptions.whose()} param="whose" values={OWNERS} name={(value) => subscriptions[value]()} />
    {/if}
    <Button href={hrefWith({ new: 'alert' })}>{subscriptions.alertNew()}</Button>
    <Button variant="primary" href={hrefWith({ new: 'digest' })}>{subscriptions.digestNew()}</Button>
  </div>
</div>
<Card title={shell.subscriptions()} hideTitle flush>
  <Loaded resource={list}>
    {#snippet children({ items })}
      {#if items.length === 0}
        <Empty title={subscriptions.none()} hint={subscriptions.noneHint()} />
      {:else}
        <ul>
          {#each items as item (item.subscription_id)}
            <SubscriptionItem
              {item}
              isMine={item.owner_user_id === data.session.user_id}
              webhookNames={webhookNamesOf(item)}
              onedit={() => (editing = item)}
            />
          {/each}
        </ul>
      {/if}
    {/snippet}
  </Loaded>
  <Pager {list} />
</Card>

{#if destinations.data && editing}
  <SubscriptionDialog
    id={editing.subscription_id}
    initial={draftOf(editing)}
    destinations={destinations.data}
    onclose={() => (editing = undefined)}
  />
{:else if destinations.data && adding}
  <SubscriptionDialog
    initial={newDraft(adding, page.url.searchParams, locale.current)}
    destinations={destinations.data}
    onclose={() => goto('/alerts', { replaceState: true })}
  />
{/if}
