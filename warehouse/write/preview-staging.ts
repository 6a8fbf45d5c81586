import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import type { ReportRow } from './report-row.ts';

export interface StagedHold {
  run_id: string;
  queue: string;
  reason_code: string;
  detail: string;
}

type Revision = Pick<ReportRow, 'run_id' | 'revision' | 'report_id'>;

export async function isPreviewStaged(clickhouse: ClickHouse, preview: string): Promise<boolean> {
  const sql = 'SELECT 1 FROM preview_report WHERE preview_id = {preview: String} LIMIT 1';
  return (await clickhouse.query(sql, { preview })).length > 0;
}

/** The rows whose run and revision an earlier request of this dry run staged with other content. */
export async function findStagedConflicts(
  clickhouse: ClickHouse,
  preview: string,
  rows: ReportRow[],
): Promise<Set<ReportRow>> {
  const staged = await clickhouse.query<Revision>(
    `SELECT run_id, revision, toString(report_id) AS report_id FROM preview_report
     WHERE preview_id = {preview: String} AND run_id IN {keys: Array(String)} AND queue = ''`,
    { preview, keys: [...new Set(rows.map((row) => row.run_id))] },
  );
  const keyOf = ({ run_id, revision }: Revision) => `${revision} ${run_id}`;
  const contents = new Map(staged.map((report) => [keyOf(report), report.report_id]));
  return new Set(rows.filter((row) => (contents.get(keyOf(row)) ?? row.report_id) !== row.report_id));
}

/** The rows must have been made with the dry run's id as their `batch_id`. */
export async function stagePreview(
  clickhouse: ClickHouse,
  preview_id: string,
  rows: ReportRow[],
  holds: StagedHold[],
): Promise<void> {
  await clickhouse.insert(
    'preview_inbox',
    rows.map((row) => row.json),
  );
  await clickhouse.insert(
    'preview_report',
    holds.map((hold) => JSON.stringify({ preview_id, ...hold })),
  );
}
