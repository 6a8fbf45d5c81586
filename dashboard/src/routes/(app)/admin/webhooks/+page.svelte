<script lang="ts">
  import type { SavedWebhook, Webhook } from '$core/contracts/notifications';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { admin } from '$lib/messages/admin';
  import { notificationKinds } from '$lib/messages/inbox';
  import { terms } from '$lib/messages/vocabulary';
  import { deliveryErrorText, webhookFormats, webhooks } from '$lib/messages/webhooks';
  import SecretDialog from '$lib/tokens/SecretDialog.svelte';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import { getParam, setParams } from '$lib/url-state';
  import Deliveries from './Deliveries.svelte';
  import WebhookDialog, { NOTIFICATION_KINDS } from './WebhookDialog.svelte';

  const list = new PagedList('webhooks', (query) => api.endpoint('/webhooks', { query }));
  const action = new Action();
  const testing = new Action();
  let editing = $state.raw<{ webhook?: Webhook }>();
  let saved = $state.raw<SavedWebhook>();

  const open = $derived(list.data?.items.find(({ webhook_id }) => webhook_id === getParam('webhook')));

  async function sendTest({ webhook_id }: Webhook) {
    const { status, error } = await api.post('/webhooks/{webhook_id}/test', { path: { webhook_id } });
    if (status !== 'delivered') throw new Error(webhooks.testFailed({ error: deliveryErrorText(error ?? '') }));
  }

  const toggle = ({ webhook_id, is_enabled }: Webhook) =>
    action.run({
      call: () => api.patch('/webhooks/{webhook_id}', { path: { webhook_id }, body: { is_enabled: !is_enabled } }),
      done: admin.saved,
    });

  const remove = ({ webhook_id, name }: Webhook) =>
    action.run({
      confirm: {
        title: webhooks.deleteTitle({ name }),
        effect: webhooks.deleteEffect(),
        verb: webhooks.delete(),
        danger: true,
      },
      call: () => api.delete('/webhooks/{webhook_id}', { path: { webhook_id } }),
      done: () => webhooks.deleted({ name }),
    });

  const kindsOf = ({ kinds }: Webhook) =>
    NOTIFICATION_KINDS.every((kind) => kinds.includes(kind))
      ? webhooks.allKinds()
      : kinds.map((kind) => notificationKinds[kind]()).join(' · ');
</script>

<ListPanel
  title={webhooks.title()}
  hint={webhooks.hint()}
  {list}
  key={(hook) => hook.webhook_id}
  empty={webhooks.none()}
>
  {#snippet actions()}
    <Button variant="primary" onclick={() => (editing = {})}>{webhooks.add()}</Button>
  {/snippet}
  {#snippet head()}
    <th>{admin.name()}</th>
    <th>{webhooks.format()}</th>
    <th>{webhooks.kinds()}</th>
    <th>{terms.status()}</th>
    <th><span class="visually-hidden">{admin.actions()}</span></th>
  {/snippet}
  {#snippet row(webhook)}
    {const isOpen = $derived(webhook.webhook_id === open?.webhook_id)}
    <td class="text">
      <strong>{webhook.name}</strong>
      <div class="muted">{webhook.url_origin}</div>
    </td>
    <td>{webhookFormats[webhook.format]()}</td>
    <td class="text">{kindsOf(webhook)}</td>
    <td>
      <Badge tone={webhook.is_enabled ? 'good' : 'neutral'}>
        {webhook.is_enabled ? admin.enabled() : admin.disabled()}
      </Badge>
    </td>
    <td class="number">
      <Button
        variant="quiet"
        busy={testing.busy}
        onclick={() => testing.run({ call: () => sendTest(webhook), done: webhooks.testDelivered })}
      >
        {webhooks.test()}
      </Button>
      <Button
        variant="quiet"
        aria-expanded={isOpen}
        onclick={() => setParams({ webhook: isOpen ? undefined : webhook.webhook_id })}
      >
        {webhooks.deliveries()}
      </Button>
      <Button variant="quiet" onclick={() => (editing = { webhook })}>{webhooks.edit()}</Button>
      <Button variant="quiet" disabled={action.busy} onclick={() => toggle(webhook)}>
        {webhook.is_enabled ? admin.disable() : admin.enable()}
      </Button>
      <Button variant="quiet" disabled={action.busy} onclick={() => remove(webhook)}>{webhooks.delete()}</Button>
    </td>
  {/snippet}
</ListPanel>
{#if open}<Deliveries id={open.webhook_id} name={open.name} />{/if}

{#if editing}
  <WebhookDialog
    webhook={editing.webhook}
    onsaved={(webhook) => (saved = webhook)}
    onclose={() => (editing = undefined)}
  />
{:else if saved?.secret}
  <SecretDialog
    title={saved.name}
    label={webhooks.secret()}
    secret={saved.secret}
    onclose={() => (saved = undefined)}
  />
{/if}
