import type { Transaction } from '../storage/database.ts';
import type { Stores } from '../storage/stores.ts';

export type SchedulerContext = Pick<Stores, 'db' | 'clock'>;

/**
 * Whatever changes a published schedule, a task or a lease holds this lock until it commits, in every process.
 * Package rows are locked before it, never after: that order is what rules out a deadlock with the catalog.
 */
export async function lockSchedules(tx: Transaction): Promise<void> {
  await tx.query("SELECT pg_advisory_xact_lock(hashtextextended('schedules', 0))");
}

/** A transaction that holds the lock. `now` is read after the wait for it. */
export function changeSchedules<Result>(
  { db, clock }: SchedulerContext,
  work: (tx: Transaction, now: Date) => Promise<Result>,
): Promise<Result> {
  return db.transaction(async (tx) => {
    await lockSchedules(tx);
    return work(tx, clock.now());
  });
}
