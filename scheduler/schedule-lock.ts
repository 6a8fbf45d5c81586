import { createNamedMutex, type NamedMutex } from '../infra/queues.ts';
import type { Database, Transaction } from '../infra/postgres/database.ts';
import { impatientCaller, withLockTimeout } from '../infra/postgres/locks.ts';
import type { Stores } from '../infra/stores.ts';

export type SchedulerContext = Pick<Stores, 'db' | 'clock'>;

/**
 * Whatever changes a published schedule, a task or a lease holds this lock until it commits, in every process.
 * Package rows are locked before it, never after: that order is what rules out a deadlock with the catalog.
 */
export async function lockSchedules(tx: Transaction): Promise<void> {
  await tx.query("SELECT pg_advisory_xact_lock(hashtextextended('schedules', 0))");
}

// Callers wait here, not each on a connection: behind a long change they would use up the pool.
const queues = new WeakMap<Database, NamedMutex>();
// One holds the lock, and one is ready to take it.
const CONNECTIONS = 2;

/** A transaction that holds the lock. `now` is read after the wait for it. */
export function changeSchedules<Result>(
  { db, clock }: SchedulerContext,
  work: (tx: Transaction, now: Date) => Promise<Result>,
): Promise<Result> {
  const inTurn = queues.get(db) ?? createNamedMutex(CONNECTIONS);
  queues.set(db, inTurn);
  const change = () =>
    db.transaction(async (tx) => {
      await lockSchedules(tx);
      return work(tx, clock.now());
    });
  // An operator's turn may be spent waiting for a connection, so crawlers and readers have a line of their own.
  return withLockTimeout((giveUp) => inTurn(impatientCaller() ? 'operators' : 'crawlers', change, giveUp));
}
