import type { Stores } from '../../infra/stores.ts';
import { queueForFold } from './fold-queue.ts';
import type { ReportRow } from './report-row.ts';

type Context = Pick<Stores, 'db' | 'clickhouse'>;

const revisionKey = ({ run_id, revision }: Pick<ReportRow, 'run_id' | 'revision'>) => `${revision} ${run_id}`;

/** The rows whose run and revision are already stored, or come earlier in the list, with other content. */
export async function findConflicts({ clickhouse }: Context, rows: ReportRow[]): Promise<Set<ReportRow>> {
  const stored = await clickhouse.query<Pick<ReportRow, 'run_id' | 'revision' | 'report_id'>>(
    `SELECT run_id, revision, toString(report_id) AS report_id FROM report
     WHERE run_id IN {keys: Array(String)} AND batch_id NOT IN (SELECT batch_id FROM undone_batch)`,
    { keys: [...new Set(rows.map((row) => row.run_id))] },
  );
  const contentByRevision = new Map(stored.map((report) => [revisionKey(report), report.report_id]));
  const conflicts = new Set<ReportRow>();
  for (const row of rows) {
    const content = contentByRevision.get(revisionKey(row));
    if (content === undefined) contentByRevision.set(revisionKey(row), row.report_id);
    else if (content !== row.report_id) conflicts.add(row);
  }
  return conflicts;
}

/** Safe to repeat. A repeat is inserted again, because the first insert may have died before its views ran. */
export async function storeReports({ db, clickhouse }: Context, rows: ReportRow[]): Promise<void> {
  if (rows.length === 0) return;
  await clickhouse.insert(
    'report',
    rows.map((row) => row.json),
  );
  await queueForFold(
    db,
    rows.map(({ run_id, revision, package_id, business_day, candidate_count, delivery: { origin, ...delivery } }) => ({
      run_id,
      package_id,
      business_day,
      candidate_count,
      cause: origin === 'backfill' ? 'backfill' : revision > 1 ? 'correction' : 'late_report',
      ...delivery,
    })),
  );
}
