import { HOUR, MINUTE } from '../../core/clock.ts';
import type { NotificationEvent } from '../../core/contracts/notifications.ts';
import { newId } from '../../core/ids.ts';
import { toStorableJson } from '../../core/json.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';

const INSERT = statement('postgres', 'notifications/insert');
const ADD_TO_ALERT = statement('postgres', 'notifications/add-to-alert');

const ALERT_WINDOW_MS = HOUR;
const MAX_ALERTS_IN_WINDOW = 10;
// A flood's first alert waits for the rest, so that the chat message tells its size.
const ALERT_DELIVERY_DELAY_MS = MINUTE;

export type Notification = NotificationEvent & { at: Date; package_id: string | null };
type QualityAlert = Extract<Notification, { kind: 'quality_alert' }>;

/** Writes to the inbox and the webhooks' outbox in the caller's transaction, and waits for no lock. */
export function notify(tx: Queryable, notification: Notification): Promise<void> {
  return notification.kind === 'quality_alert' ? raiseAlert(tx, notification) : insert(tx, notification, 0);
}

async function raiseAlert(tx: Queryable, alert: QualityAlert): Promise<void> {
  const { at, package_id, data } = alert;
  const since = new Date(at.getTime() - ALERT_WINDOW_MS);
  const added = await tx.query(ADD_TO_ALERT, [package_id, data.reason_code, data.count, at, since]);
  if (added.length > 0) return;

  const { recent } = onlyRow(
    await tx.query<{ recent: number }>(
      "SELECT count(*) AS recent FROM notification WHERE kind = 'quality_alert' AND created_at > $1",
      [since],
    ),
  );
  // A flood over many packages goes on in one alert that names none.
  if (package_id !== null && recent >= MAX_ALERTS_IN_WINDOW) return raiseAlert(tx, { ...alert, package_id: null });
  return insert(tx, alert, ALERT_DELIVERY_DELAY_MS);
}

async function insert(tx: Queryable, { kind, package_id, data, at }: Notification, delayMs: number): Promise<void> {
  const json = toStorableJson(data);
  await tx.query(INSERT, [newId('ntf'), kind, package_id, json, at, new Date(at.getTime() + delayMs), newId('dlv')]);
}
