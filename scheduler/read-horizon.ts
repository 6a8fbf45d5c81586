import { once } from 'node:events';
import type { Stores } from '../infra/stores.ts';

export type LeaseContext = Pick<Stores, 'db' | 'clock' | 'log' | 'logger'>;

/** How long a worker's call waits for the reader of the log. */
export const WORKER_PATIENCE_MS = 500;

/**
 * A time up to which every report has been applied, so that a lease that ran out by then truly went unanswered.
 * Null when no lease has run out, and when the reader does not get there within `patience`: milliseconds,
 * or until a signal aborts.
 */
export async function findReadHorizon(context: LeaseContext, patience: number | AbortSignal): Promise<Date | null> {
  const { db, clock } = context;
  const overdue = await db.query('SELECT FROM run_lease WHERE outcome IS NULL AND lease_expires_at <= $1 LIMIT 1', [
    clock.now(),
  ]);
  return overdue.length === 0 ? null : waitForReports(context, patience);
}

/** Gives a time by which all that was reported has been applied, or null if the reader does not get there in time. */
export async function waitForReports(
  { log, clock, logger }: LeaseContext,
  patience: number | AbortSignal,
): Promise<Date | null> {
  const now = clock.now();
  const signal = typeof patience === 'number' ? AbortSignal.timeout(patience) : patience;
  const settled = new AbortController();
  try {
    // The race is for a broker that does not answer at all, which the wait itself would sit out.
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
