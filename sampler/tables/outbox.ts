import { SECOND } from '../../core/clock.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { OutboxState } from '../contracts/sampler.ts';
import type { Change } from './tally.ts';
import { after } from './values.ts';

const LEASE_MS = 30 * SECOND;
const stillLeased = ({ domain, lease_id }: LeasedCallback) => sql`domain = ${domain} AND lease_id = ${lease_id}`;

export interface LeasedCallback {
  domain: string;
  lease_id: string;
  attempt_count: number;
}

/** A domain has one row and so one callback on its way, which keeps its verdicts in order. */
export async function queueCallback({ tx, now }: Change, domain: string, version: number): Promise<void> {
  await tx.query(sql`
    INSERT INTO sampler.callback_outbox (domain, version, created_at, send_at) VALUES (${domain}, ${version}, ${now}, ${now})
    ON CONFLICT (domain) DO UPDATE SET version = excluded.version`);
}

export const leaseCallbacks = (
  db: Queryable,
  now: Date,
  instanceId: string,
  limit: number,
): Promise<LeasedCallback[]> =>
  db.query(sql`
    UPDATE sampler.callback_outbox
    SET lease_id = gen_random_uuid(), leased_by = ${instanceId}, send_at = ${after(now, LEASE_MS)},
      attempt_count = attempt_count + 1
    WHERE domain = ANY(ARRAY(
      SELECT domain FROM sampler.callback_outbox WHERE send_at <= ${now} ORDER BY send_at LIMIT ${limit} FOR UPDATE SKIP LOCKED
    ))
    RETURNING domain, lease_id, attempt_count`);

/** The row stays, and is due at once, if a newer version came meanwhile. */
export async function acknowledge(db: Queryable, now: Date, callback: LeasedCallback, version: number): Promise<void> {
  const gone = await db.query(sql`
    DELETE FROM sampler.callback_outbox WHERE ${stillLeased(callback)} AND version <= ${version} RETURNING 1`);
  if (gone.length === 0) await sendAgain(db, callback, now, null);
}

export async function sendAgain(
  db: Queryable,
  callback: LeasedCallback,
  at: Date,
  error: string | null,
): Promise<void> {
  await db.query(sql`
    UPDATE sampler.callback_outbox
    SET lease_id = NULL, leased_by = NULL, send_at = ${at}, last_error = ${error},
      attempt_count = ${error === null ? 0 : sql`attempt_count`}
    WHERE ${stillLeased(callback)}`);
}

export async function releaseCallbacksOf(db: Queryable, now: Date, instanceId: string): Promise<void> {
  await db.query(sql`
    UPDATE sampler.callback_outbox SET lease_id = NULL, leased_by = NULL, send_at = ${now} WHERE leased_by = ${instanceId}`);
}

export const outboxState = async (db: Queryable): Promise<Omit<OutboxState, 'is_configured'>> =>
  onlyRow(
    await db.query(sql`
      SELECT count(*) AS pending_count, min(created_at) AS oldest_at,
        (SELECT last_error FROM sampler.callback_outbox ORDER BY created_at LIMIT 1) AS last_error
      FROM sampler.callback_outbox`),
  );
