import { groupBy } from '../../core/collections.ts';
import { batchesOf } from '../../infra/batches.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import type { PackageDay } from './day-revisions.ts';
import { queueForFold, NOT_UNDONE, type RunToFold, type FoldContext } from './fold.ts';

const RUNS_AT_ONCE = 50_000;
const RUNS_OF_BATCH = `
  SELECT run_id, package_id, toDate(started_at) AS business_day, candidate_count
  FROM report
  WHERE batch_id = {batch_id: String} AND run_id > {after: String}
  ORDER BY run_id, revision DESC
  LIMIT 1 BY run_id
  LIMIT ${RUNS_AT_ONCE}`;

export type StoredRun = Pick<RunToFold, 'run_id' | 'package_id' | 'business_day'> & { candidate_count: number };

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

/** A stored report, as one delivery brought it. */
export interface Delivered {
  run_id: string;
  revision: number;
  batch_id: string | null;
}

/** By run, the stored reports that were not undone. */
export async function findStandingReports(clickhouse: ClickHouse, runIds: string[]): Promise<Map<string, Delivered[]>> {
  const reports = await clickhouse.query<Delivered>(
    `SELECT DISTINCT run_id, revision, nullIf(toString(report.batch_id), '') AS batch_id FROM report
     WHERE run_id IN {keys: Array(String)} AND report.${NOT_UNDONE}`,
    { keys: [...new Set(runIds)] },
  );
  return groupBy(reports, ({ run_id }) => run_id);
}

const WITHDRAWN = 'withdrawn';
const DELIVERED = `run_id IN {runs: Array(String)}
  AND concat(toString(revision), ' ', batch_id, ' ', run_id) IN {keys: Array(String)}`;
const WITHDRAWN_RUNS = `
  SELECT DISTINCT run_id, package_id, toDate(started_at) AS business_day, candidate_count
  FROM report WHERE run_id IN {runs: Array(String)} AND batch_id = '${WITHDRAWN}'`;
// A write's parameters travel in its URL, which may have 1 MB.
const WITHDRAWN_AT_ONCE = { size: 30_000 };

export const keyOfDelivered = ({ run_id, revision, batch_id }: Delivered) => `${revision} ${batch_id ?? ''} ${run_id}`;

/**
 * Stops single reports counting, by moving them into a batch that is undone. They must stay stored, because the fold
 * finds what to recompute through them. The same report counts again if it is stored again. Call it as the leader.
 * Safe to repeat.
 */
export async function withdrawReports(
  { db, clickhouse, clock }: FoldContext,
  reports: Delivered[],
  why: Pick<RunToFold, 'actor' | 'reason'>,
): Promise<void> {
  await markBatchUndone(clickhouse, WITHDRAWN);
  for (const some of batchesOf(reports, (report) => Buffer.byteLength(keyOfDelivered(report)), WITHDRAWN_AT_ONCE)) {
    const chosen = { runs: some.map(({ run_id }) => run_id), keys: some.map(keyOfDelivered) };
    await clickhouse.command(
      `INSERT INTO report SELECT * REPLACE ('${WITHDRAWN}' AS batch_id) FROM (SELECT * FROM report WHERE ${DELIVERED})`,
      chosen,
    );
    await clickhouse.command(`DELETE FROM report WHERE ${DELIVERED}`, chosen);
    const runs = await clickhouse.query<StoredRun>(WITHDRAWN_RUNS, { runs: chosen.runs });
    await queueForFold(
      db,
      runs.map((run) => ({ ...run, ...why, cause: 'correction', batch_id: null, received_at: clock.now() })),
    );
  }
}

export const daysOfBatch = (clickhouse: ClickHouse, batch_id: string) =>
  clickhouse.query<PackageDay & { run_count: number }>(
    `SELECT package_id, toDate(started_at) AS business_day, uniqExact(run_id) AS run_count
     FROM report WHERE batch_id = {batch_id: String} GROUP BY package_id, business_day`,
    { batch_id },
  );
