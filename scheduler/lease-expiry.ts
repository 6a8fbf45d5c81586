// A lease expires only once the log has been read past its end, because its report may still be waiting there.
import { once } from 'node:events';
import { AppError } from '../core/errors.ts';
import type { Transaction } from '../infra/postgres/database.ts';
import { sql } from '../infra/postgres/sql.ts';
import type { Stores } from '../infra/stores.ts';
import { loadAttempts, saveAttempts } from './attempt-store.ts';
import { changeSchedules } from './schedule-lock.ts';
import { expireIfOverdue } from './transitions.ts';

export type LeaseContext = Pick<Stores, 'db' | 'clock' | 'log' | 'logger'>;

/** How long a worker's call waits for the reader of the log. */
export const WORKER_WAIT_MS = 500;

const isOverdueAt = (time: Date) => sql`outcome IS NULL AND lease_expires_at <= ${time}`;

/**
 * The watermark is a time up to which every report has been applied. Null when no lease has run out, and when the
 * reader does not get there within `timeout`: milliseconds, or until a signal aborts.
 */
export async function findWatermark(context: LeaseContext, timeout: number | AbortSignal): Promise<Date | null> {
  const { db, clock } = context;
  const overdue = await db.query(sql`SELECT FROM run_lease WHERE ${isOverdueAt(clock.now())} LIMIT 1`);
  return overdue.length === 0 ? null : waitForReports(context, timeout);
}

/** Gives the watermark once the reader has reached the end of the log, or null if it does not get there in time. */
export async function waitForReports(
  { log, clock, logger }: LeaseContext,
  timeout: number | AbortSignal,
): Promise<Date | null> {
  const now = clock.now();
  const signal = typeof timeout === 'number' ? AbortSignal.timeout(timeout) : timeout;
  const settled = new AbortController();
  try {
    // The wait ignores the signal while a broker does not answer at all, so it races against the signal too.
    return await Promise.race([
      log.waitForReader('scheduler', signal).then(() => now),
      once(signal, 'abort', { signal: settled.signal }).then(() => null),
    ]);
  } catch (err) {
    if (!signal.aborted) logger.warn({ err }, 'The log cannot be asked, so no lease expires for now');
    return null;
  } finally {
    settled.abort();
  }
}

// Bounds the work that one lease call takes on after an outage.
const EXPIRIES_AT_ONCE = 1000;

/**
 * Ends the oldest leases that ran out by the watermark, and tells whether more may be left.
 * The caller holds the schedule lock.
 */
export async function expireLeases(tx: Transaction, watermark: Date): Promise<boolean> {
  const overdue = await tx.query<{ run_id: string }>(sql`
    SELECT run_id FROM run_lease WHERE ${isOverdueAt(watermark)} ORDER BY lease_expires_at LIMIT ${EXPIRIES_AT_ONCE}`);
  const runIds = overdue.map(({ run_id }) => run_id);
  await expireRuns(tx, runIds, watermark);
  return overdue.length === EXPIRIES_AT_ONCE;
}

/** For a page, which should not show a lease that ran out as running until housekeeping comes by. */
export async function expireOverdueLeases(context: LeaseContext): Promise<void> {
  const watermark = await findWatermark(context, WORKER_WAIT_MS);
  if (watermark) await changeSchedules(context, (tx) => expireLeases(tx, watermark));
}

/** Ends those of these runs whose lease ran out. */
export async function expireRuns(tx: Transaction, runIds: string[], now: Date): Promise<void> {
  if (runIds.length === 0) return;
  const attempts = [...(await loadAttempts(tx, runIds)).values()];
  for (const attempt of attempts) expireIfOverdue(attempt, now.getTime());
  await saveAttempts(tx, attempts);
}

/** Refuses to give up on a source's overdue run while its report may still wait in the log. */
export async function requireReportsRead(context: LeaseContext, sourceId: string): Promise<void> {
  const isOverdue = async () => {
    const leases = await context.db.query(sql`
      SELECT FROM schedule_policy JOIN run_lease ON task_id = open_task_id
      WHERE source_id = ${sourceId} AND ${isOverdueAt(context.clock.now())}`);
    return leases.length > 0;
  };
  if (!(await isOverdue()) || (await findWatermark(context, WORKER_WAIT_MS)) || !(await isOverdue())) return;
  const message = "This source's last run may have finished: its report is not read yet. Try again shortly.";
  throw new AppError('conflict', 'SOURCE_RUNNING', message);
}
