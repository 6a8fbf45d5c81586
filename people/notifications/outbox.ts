import { toBusinessTime } from '../../core/calendar.ts';
import { DAY, HOUR, MINUTE, SECOND, type Clock } from '../../core/clock.ts';
import { idText } from '../../core/contracts/common.ts';
import type { WebhookDeliveriesQuery, WebhookDelivery } from '../../core/contracts/notifications.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import { AppError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import { startLoop } from '../../infra/background-loop.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { allOf, sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { sendMail, type MailSettings, type MailTarget } from './mail.ts';
import { send, type Target } from './send.ts';
import { requireWebhook } from './webhooks.ts';
import type { Subject } from './wording.ts';

const RETRY_DELAYS_MS = [MINUTE, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 6 * HOUR];
const LONGEST_RETRY_AFTER_MS = 6 * HOUR;
const CLAIM_MS = 2 * MINUTE;
const STALE_AFTER_MS = 3 * DAY;
const KEPT_FOR_MS = 90 * DAY;

export interface DeliverySettings {
  mail?: MailSettings | undefined;
  webhooks?: 'on' | 'off' | undefined;
  publicUrl?: string | undefined;
}

type Destination = (Target & { webhook_id: string }) | (MailTarget & { webhook_id: null });
type Claim = Destination & Subject & { delivery_id: string; attempts: number };

/** A lane has one message under way at a time. Each webhook is a lane, and so is the mail server. */
const MAIL_LANE = 'mail';
const laneOf = ({ webhook_id }: Destination) => webhook_id ?? MAIL_LANE;

/**
 * Claims the longest-due delivery of each lane. No other server gets it until the claim expires, which
 * happens only if this server dies before it records the outcome.
 */
export const claimDue = (db: Queryable, now: Date, busyLanes: string[]): Promise<Claim[]> =>
  db.query<Claim>(sql`
    WITH claimed AS (
      UPDATE delivery
      SET attempts = attempts + 1, last_attempt_at = ${now}, next_attempt_at = ${new Date(now.getTime() + CLAIM_MS)}
      WHERE delivery_id = ANY (ARRAY(
        SELECT due.delivery_id
        FROM webhook w
        CROSS JOIN LATERAL (
          SELECT delivery_id FROM delivery d
          WHERE d.webhook_id = w.webhook_id AND d.status = 'pending' AND d.next_attempt_at <= ${now}
          ORDER BY d.next_attempt_at, d.delivery_id
          LIMIT 1
          FOR UPDATE SKIP LOCKED
        ) due
        WHERE w.is_enabled AND w.webhook_id <> ALL (${busyLanes}::text[])
      ) || ARRAY(
        SELECT delivery_id FROM delivery
        WHERE webhook_id IS NULL AND status = 'pending' AND next_attempt_at <= ${now}
          AND ${!busyLanes.includes(MAIL_LANE)}::boolean
        ORDER BY next_attempt_at, delivery_id
        LIMIT 1
        FOR UPDATE SKIP LOCKED
      ))
      RETURNING delivery_id, webhook_id, address, language, notification_id, attempts
    )
    SELECT c.delivery_id, c.webhook_id, c.address, c.attempts, coalesce(w.language, c.language) AS language, w.format,
      w.url, w.secret, n.notification_id, n.kind, n.data, n.package_id, n.created_at, p.name AS package_name, p.owner
    FROM claimed c
    LEFT JOIN webhook w USING (webhook_id)
    JOIN notification n USING (notification_id)
    LEFT JOIN strategy_package p ON p.package_id = n.package_id
  `);

export async function deliver(
  db: Queryable,
  clock: Clock,
  { publicUrl, mail }: DeliverySettings,
  claim: Claim,
): Promise<void> {
  const { delivery_id, attempts } = claim;
  const now = clock.now();
  const sending = { deliveryId: delivery_id, now, publicUrl, mail };
  const { httpStatus, failure, retryAfterMs } = await (claim.webhook_id === null
    ? sendMail(claim, claim, sending)
    : send(claim, claim, sending));
  const backoff = failure && !failure.isFinal && RETRY_DELAYS_MS[attempts - 1];
  const retryAt = backoff
    ? new Date(now.getTime() + Math.max(backoff, Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS)))
    : null;
  const statusOnFailure = retryAt ? 'pending' : 'failed';
  const status = failure ? statusOnFailure : 'delivered';
  await db.query(sql`
    UPDATE delivery SET status = ${status}, next_attempt_at = ${retryAt},
      http_status = ${httpStatus}, error = ${failure?.error ?? null}
    WHERE delivery_id = ${delivery_id} AND attempts = ${attempts}
  `);
}

/** Fails stale deliveries, so that turning delivery back on does not flood a chat, and deletes expired rows. */
export async function trimOutbox(db: Queryable, now: Date): Promise<void> {
  await db.query(sql`
    UPDATE delivery SET status = 'failed', next_attempt_at = NULL, error = 'Too old to send'
    WHERE status = 'pending' AND created_at < ${new Date(now.getTime() - STALE_AFTER_MS)}
  `);
  const oldest = new Date(now.getTime() - KEPT_FOR_MS);
  await db.query(sql`DELETE FROM delivery WHERE created_at < ${oldest}`);
  await db.query(sql`DELETE FROM notification WHERE created_at < ${oldest}`);
}

/** Digests and alerts belong to no package, so those that counted or named samples are found by what they say. */
export async function eraseSampleMessages(tx: Queryable): Promise<void> {
  await tx.query(sql`
    WITH erased AS (
      DELETE FROM notification
      WHERE kind IN ('digest', 'alert') AND (data->'has_sample_data' = 'true' OR data->'sample_ids' <> '[]')
      RETURNING notification_id
    )
    DELETE FROM delivery WHERE notification_id IN (SELECT notification_id FROM erased)
  `);
}

export function requireDeliveryOn({ webhooks }: DeliverySettings): void {
  if (webhooks === 'off')
    throw new AppError('conflict', 'WEBHOOKS_OFF', 'Delivery is turned off by CRAWLBOOK_WEBHOOKS.');
}

/** Sent at once and never retried, also through a disabled webhook. */
export async function sendTestMessage(
  db: Queryable,
  clock: Clock,
  settings: DeliverySettings,
  webhookId: string,
): Promise<WebhookDelivery> {
  const webhook = await requireWebhook(db, webhookId);
  requireDeliveryOn(settings);
  const { publicUrl } = settings;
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
  const rows = await db.query<WebhookDelivery>(sql`
    INSERT INTO delivery (delivery_id, webhook_id, status, attempts, http_status, error, last_attempt_at,
      created_at)
    VALUES (${deliveryId}, ${webhookId}, ${failure ? 'failed' : 'delivered'}, 1, ${httpStatus},
      ${failure?.error ?? null}, ${now}, ${now})
    RETURNING *, 'test' AS kind
  `);
  return onlyRow(rows);
}

export async function listDeliveries(
  db: Queryable,
  webhookId: string,
  { page_size, page_token, status }: WebhookDeliveriesQuery,
): Promise<Page<WebhookDelivery>> {
  await requireWebhook(db, webhookId);
  const after = readPageToken(page_token, idText);
  const filter = allOf(after && sql`d.delivery_id < ${after}`, status && sql`d.status = ${status}`);
  const rows = await db.query<WebhookDelivery>(sql`
    SELECT d.delivery_id, d.notification_id, coalesce(n.kind, 'test') AS kind, d.status, d.attempts, d.http_status,
      d.error, d.created_at, d.last_attempt_at, d.next_attempt_at
    FROM delivery d
    LEFT JOIN notification n USING (notification_id)
    WHERE d.webhook_id = ${webhookId} AND ${filter}
    ORDER BY d.delivery_id DESC
    LIMIT ${page_size + 1}
  `);
  return toPage(rows, page_size, (delivery) => delivery.delivery_id);
}

// This also limits each lane to a message a second, which Slack and Feishu both allow.
const POLL_MS = SECOND;

export function startDelivery({ db, clock, logger }: Stores, settings: DeliverySettings): { stop(): Promise<void> } {
  // By lane, so that a slow receiver delays only its own messages.
  const sending = new Map<string, Promise<void>>();
  let nextTrim = 0;

  const loop = startLoop({ name: 'webhooks', idleMs: POLL_MS, logger }, async () => {
    const now = clock.now();
    if (now.getTime() >= nextTrim) {
      await trimOutbox(db, now);
      nextTrim = now.getTime() + HOUR;
    }
    if (settings.webhooks === 'off') return false;
    for (const claim of await claimDue(db, now, [...sending.keys()])) {
      const attempt = deliver(db, clock, settings, claim)
        .catch((err: unknown) =>
          logger.error({ err }, 'The outcome of a delivery was not stored. It will be sent again'),
        )
        .finally(() => sending.delete(laneOf(claim)));
      sending.set(laneOf(claim), attempt);
    }
    return false;
  });

  return {
    async stop() {
      await loop.stop();
      await Promise.all(sending.values());
    },
  };
}
