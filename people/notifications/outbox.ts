import { toBusinessTime } from '../../core/business-day.ts';
import { DAY, HOUR, MINUTE, type Clock } from '../../core/clock.ts';
import { idText } from '../../core/contracts/common.ts';
import type { WebhookDeliveriesQuery, WebhookDelivery } from '../../core/contracts/notifications.ts';
import { AppError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import { send, type Target } from './send.ts';
import { requireWebhook } from './webhooks.ts';
import type { Subject } from './wording.ts';

const CLAIM_DUE = statement('postgres', 'notifications/claim-due');
const LIST_DELIVERIES = statement('postgres', 'notifications/list-deliveries');

const RETRY_DELAYS_MS = [MINUTE, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 6 * HOUR];
const LONGEST_RETRY_AFTER_MS = 6 * HOUR;
const CLAIM_MS = 2 * MINUTE;
const STALE_AFTER_MS = 3 * DAY;
const KEPT_FOR_MS = 90 * DAY;

export interface DeliverySettings {
  webhooks?: 'on' | 'off' | undefined;
  publicUrl?: string | undefined;
}

type Claim = Target & Subject & { delivery_id: string; webhook_id: string; attempts: number };

/** At most one delivery for each webhook. No other server gets the same while the claim lasts. */
export const claimDue = (db: Queryable, now: Date, exceptWebhookIds: string[]): Promise<Claim[]> =>
  db.query<Claim>(CLAIM_DUE, [now, new Date(now.getTime() + CLAIM_MS), exceptWebhookIds]);

export async function deliver(
  db: Queryable,
  clock: Clock,
  { publicUrl }: DeliverySettings,
  claim: Claim,
): Promise<void> {
  const { delivery_id, attempts } = claim;
  const now = clock.now();
  const { httpStatus, failure, retryAfterMs } = await send(claim, claim, { deliveryId: delivery_id, now, publicUrl });
  const backoff = failure && !failure.isFinal && RETRY_DELAYS_MS[attempts - 1];
  const retryAt = backoff
    ? new Date(now.getTime() + Math.max(backoff, Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS)))
    : null;
  const statusOnFailure = retryAt ? 'pending' : 'failed';
  await db.query(
    `UPDATE webhook_delivery SET status = $3, next_attempt_at = $4, http_status = $5, error = $6
     WHERE delivery_id = $1 AND attempts = $2`,
    [delivery_id, attempts, failure ? statusOnFailure : 'delivered', retryAt, httpStatus, failure?.error ?? null],
  );
}

/** Gives up on old news, so that turning delivery back on floods no chat, and forgets what is older still. */
export async function trimOutbox(db: Queryable, now: Date): Promise<void> {
  await db.query(
    `UPDATE webhook_delivery SET status = 'failed', next_attempt_at = NULL, error = 'Too old to send'
     WHERE status = 'pending' AND created_at < $1`,
    [new Date(now.getTime() - STALE_AFTER_MS)],
  );
  const oldest = new Date(now.getTime() - KEPT_FOR_MS);
  await db.query('DELETE FROM webhook_delivery WHERE created_at < $1', [oldest]);
  await db.query('DELETE FROM notification WHERE created_at < $1', [oldest]);
}

/** Sent at once and never retried, also through a disabled webhook. */
export async function sendTestMessage(
  db: Queryable,
  clock: Clock,
  { webhooks, publicUrl }: DeliverySettings,
  webhookId: string,
): Promise<WebhookDelivery> {
  const webhook = await requireWebhook(db, webhookId);
  if (webhooks === 'off')
    throw new AppError('conflict', 'WEBHOOKS_OFF', 'Delivery is turned off by CRAWLBOOK_WEBHOOKS.');
  const now = clock.now();
  const deliveryId = newId('dlv');
  const subject: Subject = {
    kind: 'test',
    data: {},
    notification_id: null,
    package_id: null,
    package_name: null,
    owner: null,
    created_at: toBusinessTime(now),
  };
  const { httpStatus, failure } = await send(webhook, subject, { deliveryId, now, publicUrl });
  const rows = await db.query<WebhookDelivery>(
    `INSERT INTO webhook_delivery (delivery_id, webhook_id, status, attempts, http_status, error, last_attempt_at, created_at)
     VALUES ($1, $2, $3, 1, $4, $5, $6, $6) RETURNING *, 'test' AS kind`,
    [deliveryId, webhookId, failure ? 'failed' : 'delivered', httpStatus, failure?.error ?? null, now],
  );
  return onlyRow(rows);
}

export async function listDeliveries(
  db: Queryable,
  webhookId: string,
  { page_size, page_token, status }: WebhookDeliveriesQuery,
): Promise<Page<WebhookDelivery>> {
  await requireWebhook(db, webhookId);
  const after = readPageToken(page_token, idText);
  const rows = await db.query<WebhookDelivery>(LIST_DELIVERIES, [webhookId, after, status ?? null, page_size + 1]);
  return toPage(rows, page_size, (delivery) => delivery.delivery_id);
}
