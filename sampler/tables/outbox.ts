import { SECOND } from '../../core/clock.ts';
import type { OutboxState } from '../contracts/sampler.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import type { Change } from './tally.ts';
import { after } from './values.ts';

const LEASE_MS = 30 * SECOND;
const HELD = 'domain = $1 AND lease_id = $2';

export interface LeasedCallback {
  domain: string;
  lease_id: string;
  attempt_count: number;
}

/** A domain has one row and so one callback on its way, which keeps its verdicts in order. */
export async function queueCallback({ tx, now }: Change, domain: string, version: number): Promise<void> {
  await tx.query(
    `INSERT INTO sampler.callback_outbox (domain, version, created_at, send_at) VALUES ($1, $2, $3, $3)
     ON CONFLICT (domain) DO UPDATE SET version = $2`,
    [domain, version, now],
  );
}

export const leaseCallbacks = (
  db: Queryable,
  now: Date,
  instanceId: string,
  limit: number,
): Promise<LeasedCallback[]> =>
  db.query(
    `UPDATE sampler.callback_outbox
     SET lease_id = gen_random_uuid(), leased_by = $2, send_at = $3, attempt_count = attempt_count + 1
     WHERE domain = ANY(ARRAY(
       SELECT domain FROM sampler.callback_outbox WHERE send_at <= $1 ORDER BY send_at LIMIT $4 FOR UPDATE SKIP LOCKED
     ))
     RETURNING domain, lease_id, attempt_count`,
    [now, instanceId, after(now, LEASE_MS), limit],
  );

/** The row stays, and is due at once, if a newer version came meanwhile. */
export async function acknowledge(db: Queryable, now: Date, callback: LeasedCallback, version: number): Promise<void> {
  const key = [callback.domain, callback.lease_id];
  const gone = await db.query(`DELETE FROM sampler.callback_outbox WHERE ${HELD} AND version <= $3 RETURNING 1`, [
    ...key,
    version,
  ]);
  if (gone.length === 0) await sendAgain(db, callback, now, null);
}

export async function sendAgain(
  db: Queryable,
  { domain, lease_id }: LeasedCallback,
  at: Date,
  error: string | null,
): Promise<void> {
  await db.query(
    `UPDATE sampler.callback_outbox
     SET lease_id = NULL, leased_by = NULL, send_at = $3, last_error = $4,
       attempt_count = CASE WHEN $4::text IS NULL THEN 0 ELSE attempt_count END
     WHERE ${HELD}`,
    [domain, lease_id, at, error],
  );
}

export async function releaseCallbacksOf(db: Queryable, now: Date, instanceId: string): Promise<void> {
  await db.query(
    'UPDATE sampler.callback_outbox SET lease_id = NULL, leased_by = NULL, send_at = $1 WHERE leased_by = $2',
    [now, instanceId],
  );
}

export const outboxState = async (db: Queryable): Promise<Omit<OutboxState, 'is_configured'>> =>
  onlyRow(
    await db.query(
      `SELECT count(*) AS pending_count, min(created_at) AS oldest_at,
         (SELECT last_error FROM sampler.callback_outbox ORDER BY created_at LIMIT 1) AS last_error
       FROM sampler.callback_outbox`,
    ),
  );
