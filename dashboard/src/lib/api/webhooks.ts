import type {
  SavedWebhook,
  Webhook,
  WebhookChange,
  WebhookDelivery,
  WebhookRequest,
} from '$core/contracts/notifications';
import { call, endpoint, type Page } from './client';
import type { PageQuery } from './paged-list.svelte';

// Importing the contract's list would bring zod along.
export const NOTIFICATION_KINDS = [
  'account_paused',
  'package_needs_attention',
  'quality_alert',
  'reports_lost',
] as const;

const webhookPath = (id: string) => `/webhooks/${encodeURIComponent(id)}`;

export const webhookList = (query: PageQuery) => endpoint<Page<Webhook>>('/webhooks', query);
export const deliveriesOf = (id: string, query: PageQuery & { status?: WebhookDelivery['status'] }) =>
  endpoint<Page<WebhookDelivery>>(`${webhookPath(id)}/deliveries`, query);

export const createWebhook = (body: WebhookRequest) => call<SavedWebhook>('POST', '/webhooks', { body });
export const changeWebhook = (id: string, body: WebhookChange) =>
  call<SavedWebhook>('PATCH', webhookPath(id), { body });
export const deleteWebhook = (id: string) => call('DELETE', webhookPath(id));
export const testWebhook = (id: string) => call<WebhookDelivery>('POST', `${webhookPath(id)}/test`);
