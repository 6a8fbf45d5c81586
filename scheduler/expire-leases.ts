import type { Transaction } from '../infra/postgres/database.ts';
import { loadAttempts, saveAttempts } from './attempt-store.ts';
import { expireIfOverdue } from './transitions.ts';

// Bounds the work that one lease call takes on after an outage.
const EXPIRIES_AT_ONCE = 1000;

/**
 * Ends the oldest leases that ran out by the read horizon, and tells whether more may be left.
 * The caller holds the schedule lock.
 */
export async function expireLeases(tx: Transaction, horizon: Date): Promise<boolean> {
  const overdue = await tx.query<{ run_id: string }>(
    'SELECT run_id FROM run_lease WHERE outcome IS NULL AND lease_expires_at <= $1 ORDER BY lease_expires_at LIMIT $2',
    [horizon, EXPIRIES_AT_ONCE],
  );
  const runIds = overdue.map(({ run_id }) => run_id);
  await expireRuns(tx, runIds, horizon);
  return overdue.length === EXPIRIES_AT_ONCE;
}

/** Ends those of these runs whose lease ran out. */
export async function expireRuns(tx: Transaction, runIds: string[], now: Date): Promise<void> {
  if (runIds.length === 0) return;
  const attempts = [...(await loadAttempts(tx, runIds)).values()];
  for (const attempt of attempts) expireIfOverdue(attempt, now.getTime());
  await saveAttempts(tx, attempts);
}
