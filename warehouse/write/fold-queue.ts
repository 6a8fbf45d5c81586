import type { BusinessDay } from '../../core/business-day.ts';
import type { RevisionCause } from '../../core/contracts/revisions.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';

const NEXT_FOLD = statement('postgres', 'warehouse/next-fold');
const MOST_RUNS = 10_000;
const MOST_CANDIDATES = 500_000;

/** A run to fold, with what a revision record will say should it change a sealed day. */
export interface RunToFold {
  run_id: string;
  package_id: string;
  business_day: BusinessDay;
  cause: RevisionCause;
  actor: string;
  reason: string | null;
  batch_id: string | null;
}

export type QueuedRun = RunToFold & { position: number };

export async function queueForFold(
  db: Queryable,
  runs: (RunToFold & { candidate_count: number; received_at: Date })[],
): Promise<void> {
  const columns = 'run_id, package_id, business_day, candidate_count, cause, actor, reason, batch_id, received_at';
  await db.query(
    `INSERT INTO fold_queue (${columns}) SELECT ${columns} FROM jsonb_populate_recordset(NULL::fold_queue, $1::text::jsonb)`,
    [JSON.stringify(runs)],
  );
}

export const nextRunsToFold = (db: Queryable, receivedBefore: Date | null): Promise<QueuedRun[]> =>
  db.query(NEXT_FOLD, [MOST_RUNS, MOST_CANDIDATES, receivedBefore]);

/** The first and last places in the queue; both null when it is empty. */
export const queueEnds = async (db: Queryable): Promise<{ first: number | null; last: number | null }> =>
  onlyRow(await db.query('SELECT min(position) AS first, max(position) AS last FROM fold_queue'));

export async function removeFromQueue(db: Queryable, runs: QueuedRun[]): Promise<void> {
  await db.query('DELETE FROM fold_queue WHERE position = ANY($1::bigint[])', [runs.map((run) => run.position)]);
}
