// Backpressure: when a sender must wait for the warehouse.
import { SECOND } from '../core/clock.ts';
import { AppError } from '../core/errors.ts';
import { MAX_CANDIDATES } from '../core/report/run-report.ts';
import { onlyRow, type Queryable } from '../infra/postgres/database.ts';
import { runAsBackground } from '../infra/postgres/locks.ts';
import { sql } from '../infra/postgres/sql.ts';
import type { Stores } from '../infra/stores.ts';

/** Each limit is some seconds of work. The first also keeps unread reports within the cache of parsed ones. */
const LIMITS = { unread_bytes: 48 * 1024 * 1024, unread_reports: 50_000, unfolded_candidates: 250_000 };
type Backlog = typeof LIMITS;

export const warehouseBusy = () =>
  new AppError('rate_limited', 'WAREHOUSE_BUSY', 'The warehouse is still working through earlier reports. Try again.');

export async function isBacklogFull(db: Queryable): Promise<boolean> {
  // With Kafka, which is made to hold a backlog, nothing counts as unread. Backfills are throttled on their own, and
  // runs that the fold postpones on purpose are left out.
  const rows = await db.query<Backlog>(sql`
    SELECT unread.*, (
      SELECT coalesce(sum(least(candidate_count, ${MAX_CANDIDATES})), 0) FROM fold_queue
      WHERE batch_id IS NULL AND package_id NOT IN (SELECT package_id FROM open_history)
        AND (SELECT rebuild IS NULL FROM warehouse_state)
    ) AS unfolded_candidates
    FROM (
      SELECT count(*) AS unread_reports, coalesce(sum(coalesce(message_bytes, octet_length(value))), 0) AS unread_bytes
      FROM log_message
      WHERE position > (SELECT min(position) FROM log_reader)
    ) AS unread`);
  const backlog = onlyRow(rows);
  return (
    backlog.unread_bytes > LIMITS.unread_bytes ||
    backlog.unread_reports > LIMITS.unread_reports ||
    backlog.unfolded_candidates > LIMITS.unfolded_candidates
  );
}

const LONGEST_WAIT_MS = 30 * SECOND;
const MOST_RUNS_TO_FOLD = 50_000;

/** Runs `wait` with a signal that ends it after a while, and says whether it finished before then. */
export async function waitAWhile(wait: (signal: AbortSignal) => Promise<void>): Promise<boolean> {
  const signal = AbortSignal.timeout(LONGEST_WAIT_MS);
  try {
    await runAsBackground(() => wait(signal));
    return true;
  } catch (error) {
    if (!signal.aborted) throw error;
    return false;
  }
}

/** Asks the caller to come back when the wait is too long. */
export async function waitOrRefuse(wait: (signal: AbortSignal) => Promise<void>): Promise<void> {
  if (!(await waitAWhile(wait))) throw warehouseBusy();
}

/** Keeps a long load one request ahead of the warehouse, so that live reports never queue behind a whole file. */
export async function throttleLoad({ db, log }: Pick<Stores, 'db' | 'log'>): Promise<void> {
  await waitOrRefuse((signal) => log.waitForReader('warehouse', signal));
  const beyond = await db.query(sql`SELECT 1 FROM fold_queue OFFSET ${MOST_RUNS_TO_FOLD} LIMIT 1`);
  if (beyond.length > 0) throw warehouseBusy();
}
