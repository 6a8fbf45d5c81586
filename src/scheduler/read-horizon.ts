import { once } from 'node:events';
import type { Stores } from '../storage/stores.ts';

export type LeaseContext = Pick<Stores, 'db' | 'clock' | 'log' | 'logger'>;

/** How long a worker's call waits for the reader of the log. */
export const WORKER_PATIENCE_MS = 500;

/**
 * A time up to which every report has been applied, so that a lease that ran out by then truly went unanswered.
 * Null when no lease has run out, and when the reader does not get there within `patience`: milliseconds,
 * or until a signal aborts.
 */
export async function findReadHorizon(context: LeaseContext, patience: number | AbortSignal): Promise<Date | null> {
  const { db, clock, log, logger } = context;
  const now = clock.now();
  const overdue = await db.query('SELECT FROM run_lease WHERE outcome IS NULL AND lease_expires_at <= $1 LIMIT 1', [
    now,
  ]);
  if (overdue.length === 0) return null;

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
