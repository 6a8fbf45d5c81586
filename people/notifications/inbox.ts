import { idText } from '../../core/contracts/common.ts';
import {
  NOTIFICATION_KINDS,
  type InboxItem,
  type InboxQuery,
  type MarkReadRequest,
  type NotificationKind,
  type UnreadCount,
} from '../../core/contracts/notifications.ts';
import { AppError } from '../../core/errors.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import { may, type Actor, type Permission } from '../../core/roles.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';

const VISIBLE = `(${statement('postgres', 'notifications/visible')}) visible`;

/** A kind goes to those who can act on it. */
const AUDIENCE: Record<NotificationKind, Permission> = {
  account_paused: 'operate',
  package_needs_attention: 'operate',
  quality_alert: 'engineer',
  reports_lost: 'engineer',
};

const readerOf = ({ userId, role }: Actor) => [userId, NOTIFICATION_KINDS.filter((kind) => may(role, AUDIENCE[kind]))];

export async function listInbox(db: Queryable, actor: Actor, query: InboxQuery): Promise<Page<InboxItem>> {
  const { page_token, page_size, unread, mine, kind = null, package_id = null } = query;
  const rows = await db.query<InboxItem>(
    `SELECT * FROM ${VISIBLE}
     WHERE ($3::text IS NULL OR notification_id < $3) AND NOT ($4 AND is_read) AND (is_mine OR NOT $5)
       AND ($6::text IS NULL OR kind = $6) AND ($7::text IS NULL OR package_id = $7)
     ORDER BY notification_id DESC LIMIT $8`,
    [...readerOf(actor), readPageToken(page_token, idText), unread, mine, kind, package_id, page_size + 1],
  );
  return toPage(rows, page_size, (item) => item.notification_id);
}

export async function countUnread(db: Queryable, actor: Actor): Promise<UnreadCount> {
  const rows = await db.query<UnreadCount>(
    `SELECT count(*) AS unread_count, count(*) FILTER (WHERE is_mine) AS mine_unread_count
     FROM ${VISIBLE} WHERE NOT is_read`,
    readerOf(actor),
  );
  return onlyRow(rows);
}

export async function markRead(
  db: Queryable,
  actor: Actor,
  { notification_ids, up_to }: MarkReadRequest,
): Promise<UnreadCount> {
  if (!actor.userId) throw new AppError('conflict', 'NOT_A_USER', 'A token has no read state. Sign in as a user.');
  await db.query(
    `INSERT INTO notification_read (user_id, notification_id)
     SELECT $1::text, notification_id FROM ${VISIBLE}
     WHERE NOT is_read AND ($3::text[] IS NULL OR notification_id = ANY ($3))
       AND ($4::text IS NULL OR notification_id <= $4)
     ORDER BY notification_id ON CONFLICT DO NOTHING`,
    [...readerOf(actor), notification_ids ?? null, up_to ?? null],
  );
  return countUnread(db, actor);
}
