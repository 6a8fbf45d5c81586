import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { idText } from '../../core/contracts/common.ts';
import {
  SERVICE_KINDS,
  type InboxItem,
  type InboxQuery,
  type MarkReadRequest,
  type NotificationEvent,
  type ServiceKind,
  type UnreadCount,
} from '../../core/contracts/notifications.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import type { Subscription, SubscriptionEvent } from '../../core/contracts/subscriptions.ts';
import { AppError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import { may, type Actor, type Permission } from '../../core/roles.ts';
import { toStorableJson } from '../../core/text.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { allOf, sql, type Sql } from '../../infra/postgres/sql.ts';

// These kinds are grouped by package and reason, for this long.
const ALERT_WINDOW_MS = { quality_alert: HOUR, tasks_failed: DAY };
const MAX_ALERTS_IN_WINDOW = 10;
// An alert is delivered late, so that its count includes the rest of a burst.
const ALERT_DELIVERY_DELAY_MS = MINUTE;

type Notification = NotificationEvent & { at: Date; package_id: string | null };
type LostReports = Extract<Notification, { kind: 'reports_lost' }>;
type GroupedAlert = Extract<Notification, { kind: keyof typeof ALERT_WINDOW_MS }>;

const isGrouped = (notification: Notification): notification is GroupedAlert => notification.kind in ALERT_WINDOW_MS;

/** Writes to the inbox and the webhooks' outbox in the caller's transaction, and waits for no lock. */
export function notify(tx: Queryable, notification: Notification): Promise<void> {
  return isGrouped(notification) ? raiseAlert(tx, notification) : insert(tx, notification, 0);
}

async function raiseAlert(tx: Queryable, alert: GroupedAlert): Promise<void> {
  const { kind, at, package_id, data } = alert;
  const since = new Date(at.getTime() - ALERT_WINDOW_MS[kind]);
  // Adds to a recent alert of this package and reason, which makes it unread for everybody. An alert that another
  // transaction holds is skipped: a second notification is better than a wait or a deadlock.
  const added = await tx.query(sql`
    WITH grown AS (
      UPDATE notification
      SET data = data || jsonb_build_object('count', (data->>'count')::bigint + ${data.count}),
        updated_at = greatest(updated_at, ${at})
      WHERE notification_id = (
        SELECT notification_id FROM notification
        WHERE kind = ${kind} AND created_at > ${since} AND package_id IS NOT DISTINCT FROM ${package_id}::text
          AND data->>'reason_code' = ${data.reason_code}
        ORDER BY notification_id DESC
        LIMIT 1
        FOR NO KEY UPDATE SKIP LOCKED
      )
      RETURNING notification_id
    ), unread AS (
      DELETE FROM notification_read WHERE notification_id IN (SELECT notification_id FROM grown)
    )
    SELECT notification_id FROM grown
  `);
  if (added.length > 0) return;

  // Samples stay out of this: an alert without its package would pass for a real one.
  const { recent } = onlyRow(
    await tx.query<{ recent: number }>(sql`
      SELECT count(*) AS recent FROM notification
      WHERE kind = ${kind} AND created_at > ${since} AND NOT EXISTS (
        SELECT FROM strategy_package p WHERE is_sample AND p.package_id IN (notification.package_id, ${package_id}::text)
      )`),
  );
  // Past the limit, alerts about further packages are merged into one that names no package.
  if (package_id !== null && recent >= MAX_ALERTS_IN_WINDOW) return raiseAlert(tx, { ...alert, package_id: null });
  return insert(tx, alert, ALERT_DELIVERY_DELAY_MS);
}

async function insert(tx: Queryable, { kind, package_id, data, at }: Notification, delayMs: number): Promise<void> {
  const sendAt = new Date(at.getTime() + delayMs);
  // Queues a delivery for each webhook that takes this kind. Notifications about samples stay in the inbox.
  await tx.query(sql`
    WITH added AS (
      INSERT INTO notification (notification_id, kind, package_id, data, created_at, updated_at)
      VALUES (${newId('ntf')}, ${kind}, ${package_id}, ${toStorableJson(data)}::text::jsonb, ${at}, ${at})
      RETURNING notification_id, kind, created_at
    )
    INSERT INTO delivery (delivery_id, webhook_id, notification_id, status, next_attempt_at, created_at)
    SELECT ${newId('dlv')}::text || right(webhook_id, 12), webhook_id, notification_id, 'pending', ${sendAt},
      added.created_at
    FROM added JOIN webhook ON is_enabled AND kind = ANY (kinds)
    WHERE NOT EXISTS (SELECT FROM strategy_package WHERE package_id = ${package_id} AND is_sample)
  `);
}

/** Writes to the owner's inbox, and to the outbox for each chosen webhook and address. */
export async function notifySubscribers(
  tx: Queryable,
  subscription: Pick<Subscription, 'subscription_id' | 'owner_user_id' | 'webhook_ids' | 'addresses' | 'language'>,
  { kind, data }: SubscriptionEvent,
  at: Date,
): Promise<void> {
  const { subscription_id, owner_user_id, webhook_ids, addresses, language } = subscription;
  const id = newId('ntf');
  await tx.query(sql`
    INSERT INTO notification (notification_id, kind, subscription_id, user_id, data, created_at, updated_at)
    VALUES (${id}, ${kind}, ${subscription_id}, ${owner_user_id}, ${toStorableJson(data)}::text::jsonb, ${at}, ${at})`);
  await tx.query(sql`
    INSERT INTO delivery (delivery_id, webhook_id, address, language, notification_id, status, next_attempt_at,
      created_at)
    SELECT ${newId('dlv')}::text || lpad((row_number() OVER ())::text, 2, '0'), destination.*, ${id}, 'pending', ${at}, ${at}
    FROM (
      SELECT webhook_id, NULL AS address, NULL AS language FROM webhook
      WHERE is_enabled AND webhook_id = ANY (${webhook_ids}::text[])
      UNION ALL
      SELECT NULL, unnest(${addresses}::text[]), ${language}::text
    ) destination`);
}

export const alertOfLostReports = (tx: Queryable, data: LostReports['data'], at: Date): Promise<void> =>
  notify(tx, { kind: 'reports_lost', package_id: null, data, at });

/** A kind goes to those who can act on it. */
const AUDIENCE: Record<ServiceKind, Permission> = {
  account_paused: 'operate',
  package_needs_attention: 'operate',
  quality_alert: 'engineer',
  reports_lost: 'engineer',
  tasks_failed: 'engineer',
  platform_silent: 'intervene',
  accounts_refused: 'intervene',
};

/** What a user sees: the kinds of their role, all about the packages that they own, and what they subscribed to. */
function visibleTo({ userId, role }: Actor): Sql {
  const kinds = SERVICE_KINDS.filter((kind) => may(role, AUDIENCE[kind]));
  return sql`
    SELECT n.*, p.name AS package_name, p.is_sample IS TRUE AS is_sample, p.owner,
      coalesce(${userId} IN (p.owner_user_id, n.user_id), false) AS is_mine,
      EXISTS (
        SELECT FROM notification_read r WHERE r.notification_id = n.notification_id AND r.user_id = ${userId}
      ) AS is_read
    FROM notification n
    LEFT JOIN strategy_package p USING (package_id)
    WHERE n.kind = ANY (${kinds}::text[]) OR p.owner_user_id = ${userId} OR n.user_id = ${userId}
  `;
}

export async function listInbox(db: Queryable, actor: Actor, query: InboxQuery): Promise<Page<InboxItem>> {
  const { page_token, page_size, unread, mine, kind, package_id } = query;
  const after = readPageToken(page_token, idText);
  const filter = allOf(
    after && sql`notification_id < ${after}`,
    unread && sql`NOT is_read`,
    mine && sql`is_mine`,
    kind && sql`kind = ${kind}`,
    package_id && sql`package_id = ${package_id}`,
  );
  const rows = await db.query<InboxItem>(sql`
    SELECT * FROM (${visibleTo(actor)}) visible WHERE ${filter} ORDER BY notification_id DESC LIMIT ${page_size + 1}
  `);
  return toPage(rows, page_size, (item) => item.notification_id);
}

export async function countUnread(db: Queryable, actor: Actor): Promise<UnreadCount> {
  const rows = await db.query<UnreadCount>(sql`
    SELECT count(*) AS unread_count, count(*) FILTER (WHERE is_mine) AS mine_unread_count
    FROM (${visibleTo(actor)}) visible WHERE NOT is_read
  `);
  return onlyRow(rows);
}

export async function markRead(
  db: Queryable,
  actor: Actor,
  { notification_ids, up_to }: MarkReadRequest,
): Promise<UnreadCount> {
  if (!actor.userId) throw new AppError('conflict', 'NOT_A_USER', 'A token has no read state. Sign in as a user.');
  const filter = allOf(
    notification_ids && sql`notification_id = ANY (${notification_ids}::text[])`,
    up_to && sql`notification_id <= ${up_to}`,
  );
  await db.query(sql`
    INSERT INTO notification_read (user_id, notification_id)
    SELECT ${actor.userId}::text, notification_id FROM (${visibleTo(actor)}) visible
    WHERE NOT is_read AND ${filter}
    ORDER BY notification_id ON CONFLICT DO NOTHING
  `);
  return countUnread(db, actor);
}
