import type { BusinessDay } from '../core/business-day.ts';
import type { ClickHouse } from '../storage/clickhouse.ts';
import { queueForFold, type RunToFold } from './fold-queue.ts';
import type { FoldContext } from './fold.ts';

const RUNS_AT_ONCE = 50_000;
const RUNS_OF_BATCH = `
  SELECT run_id, package_id, toDate(started_at) AS business_day, candidate_count
  FROM report
  WHERE batch_id = {batch_id: String} AND run_id > {after: String}
  ORDER BY run_id, revision DESC
  LIMIT 1 BY run_id
  LIMIT ${RUNS_AT_ONCE}`;

type StoredRun = Pick<RunToFold, 'run_id' | 'package_id' | 'business_day'> & { candidate_count: number };

/** From now on no fold chooses the batch's reports, and they conflict with nothing. Safe to repeat. */
export const markBatchUndone = (clickhouse: ClickHouse, batch_id: string): Promise<void> =>
  clickhouse.insert('undone_batch', [JSON.stringify({ batch_id })]);

/** Has each of the batch's runs choose its report again. Safe to repeat. */
export async function refoldBatch(
  { db, clickhouse, clock }: FoldContext,
  undo: { batch_id: string; actor: string; reason: string | null },
): Promise<void> {
  for (let after: string | undefined = ''; after !== undefined;) {
    const runs: StoredRun[] = await clickhouse.query(RUNS_OF_BATCH, { batch_id: undo.batch_id, after });
    const received_at = clock.now();
    await queueForFold(
      db,
      runs.map((run) => ({ ...run, ...undo, cause: 'undo', received_at })),
    );
    after = runs[RUNS_AT_ONCE - 1]?.run_id;
  }
}

export const daysOfBatch = (clickhouse: ClickHouse, batch_id: string) =>
  clickhouse.query<{ package_id: string; business_day: BusinessDay; run_count: number }>(
    `SELECT package_id, toDate(started_at) AS business_day, uniqExact(run_id) AS run_count
     FROM report WHERE batch_id = {batch_id: String} GROUP BY package_id, business_day`,
    { batch_id },
  );
