<script lang="ts">
  import type { WebhookDelivery } from '$core/contracts/notifications';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { DASH, formatTime } from '$lib/i18n/format';
  import { admin } from '$lib/messages/admin';
  import { common } from '$lib/messages/common';
  import { notificationKinds } from '$lib/messages/inbox';
  import { terms } from '$lib/messages/vocabulary';
  import { deliveryErrorText, deliveryStatuses, webhooks } from '$lib/messages/webhooks';
  import Badge from '$lib/ui/Badge.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import type { Tone } from '$lib/ui/tone';
  import { getChoice } from '$lib/url-state';

  const STATUSES = ['all', 'pending', 'delivered', 'failed'] as const;
  const TONES: Record<WebhookDelivery['status'], Tone> = { pending: 'accent', delivered: 'good', failed: 'bad' };

  let { id, name }: { id: string; name: string } = $props();
  const status = $derived(getChoice('status', STATUSES));
  const list = new PagedList('deliveries', (query) =>
    api.endpoint('/webhooks/{webhook_id}/deliveries', {
      path: { webhook_id: id },
      query: { ...query, status: status === 'all' ? undefined : status },
    }),
  );
</script>

<ListPanel
  title={webhooks.deliveriesOf({ name })}
  hint={webhooks.deliveriesHint()}
  {list}
  key={(delivery) => delivery.delivery_id}
  empty={webhooks.noDeliveries()}
>
  {#snippet actions()}
    <Choice
      label={terms.status()}
      param="status"
      values={STATUSES}
      name={(value) => (value === 'all' ? common.all() : deliveryStatuses[value]())}
    />
  {/snippet}
  {#snippet head()}
    <th>{admin.created()}</th>
    <th>{webhooks.kinds()}</th>
    <th>{terms.status()}</th>
    <th class="number">{webhooks.attempts()}</th>
    <th>{webhooks.answer()}</th>
    <th>{webhooks.lastAttempt()}</th>
    <th>{webhooks.nextAttempt()}</th>
  {/snippet}
  {#snippet row(delivery)}
    <td>{formatTime(delivery.created_at)}</td>
    <td>{notificationKinds[delivery.kind]()}</td>
    <td><Badge tone={TONES[delivery.status]}>{deliveryStatuses[delivery.status]()}</Badge></td>
    <td class="number">{delivery.attempts}</td>
    <td class="text">
      {delivery.error
        ? deliveryErrorText(delivery.error)
        : delivery.http_status
          ? `HTTP ${delivery.http_status}`
          : DASH}
    </td>
    <td class="muted">{formatTime(delivery.last_attempt_at)}</td>
    <td class="muted">{formatTime(delivery.next_attempt_at)}</td>
  {/snippet}
</ListPanel>
