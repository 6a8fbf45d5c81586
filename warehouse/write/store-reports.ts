import { createHash } from 'node:crypto';
import { businessDayOf, type BusinessDay } from '../../core/calendar.ts';
import { canonicalForm } from '../../core/report/canonical-form.ts';
import type { Delivery } from '../../core/report/delivery.ts';
import type { ReportDigest } from '../../core/report/parse-report.ts';
import { storableMilliseconds } from '../../core/report/report-checks.ts';
import type { Platform } from '../../core/vocabulary.ts';
import type { Stores } from '../../infra/stores.ts';
import { queueForFold, NOT_UNDONE } from './fold.ts';
import { withFirstFields } from './repeats.ts';

/** What the catalog and the scheduler know about a run, which its report does not say. */
export interface RunContext {
  package_id: string;
  platform: Platform;
  version_id: string;
  task_id: string;
  scheduled_at: string | null;
  retry_count: number;
  schedule_period_before: number | null;
}

export interface ReportRow {
  run_id: string;
  revision: number;
  /** The first 64 bits of the SHA-256 of the report's canonical form, in decimal. */
  report_id: string;
  package_id: string;
  business_day: BusinessDay;
  candidate_count: number;
  delivery: Delivery;
  /** A JSON object of the columns of `report`, but for `candidates` and the optional ones. */
  columns: string;
  candidates: Buffer;
  /** A JSON object of the optional columns. */
  optional: Buffer;
  /** Whether a report with this id came before it, even in a batch that was undone. */
  isRepeat?: boolean;
}

const COMMA = Buffer.from(',');
const ROW_END = Buffer.from('}\n');

/** Rows of the table `report` as lines of JSON. They are spliced, because their large parts are serialized already. */
export const toJsonLines = (rows: ReportRow[]): Buffer =>
  Buffer.concat(
    rows.flatMap(({ columns, candidates, optional }) => {
      const members = optional.subarray(1, -1);
      const start = Buffer.from(`${columns.slice(0, -1)},"candidates":`);
      return members.length > 0 ? [start, candidates, COMMA, members, ROW_END] : [start, candidates, ROW_END];
    }),
  );

function reportIdOf(report: ReportDigest): string {
  const hash = createHash('sha256');
  for (const piece of canonicalForm(report, report.packed.candidates)) hash.update(piece);
  return hash.digest().readBigUInt64BE().toString();
}

export function toReportRow(report: ReportDigest, context: RunContext, delivery: Delivery): ReportRow {
  const { run_id, revision, source_type, source_id, status, is_counts_only, counts, packed } = report;
  const { package_id } = context;
  const key = { run_id, revision, report_id: reportIdOf({ ...report, package_id }) };
  const started_at = new Date(report.started_at);
  const finishedMs = storableMilliseconds(report.finished_at);
  const columns = JSON.stringify({
    ...key,
    source_type,
    source_id,
    status,
    error_code: report.error_code ?? '',
    started_at,
    finished_at: finishedMs === null ? null : new Date(finishedMs),
    is_counts_only,
    ...counts,
    ...context,
    ...delivery,
    reason: delivery.reason ?? '',
    batch_id: delivery.batch_id ?? '',
  });
  return {
    ...key,
    package_id,
    business_day: businessDayOf(started_at),
    candidate_count: counts.candidate_count,
    delivery,
    columns: `${columns.slice(0, -1)},${packed.columns.slice(1)}`,
    candidates: packed.candidates,
    optional: packed.optional,
  };
}

type Context = Pick<Stores, 'db' | 'clickhouse'>;

export type Revision = Pick<ReportRow, 'run_id' | 'revision' | 'report_id'>;

const revisionKey = ({ run_id, revision }: Revision) => `${revision} ${run_id}`;

/**
 * Looks at what is already stored, or comes earlier in the list. A row conflicts with other content under its run and
 * revision, and repeats the same content.
 */
export async function compareWithStored(
  { clickhouse }: Context,
  rows: ReportRow[],
): Promise<Record<'conflicts' | 'repeats', Set<ReportRow>>> {
  const stored = await clickhouse.query<Revision & { is_standing: boolean }>(
    `SELECT run_id, revision, toString(report_id) AS report_id, toBool(${NOT_UNDONE}) AS is_standing FROM report
     WHERE run_id IN {keys: Array(String)}`,
    { keys: [...new Set(rows.map((row) => row.run_id))] },
  );
  const seen = new Set(stored.map(({ report_id }) => report_id));
  const repeats = new Set<ReportRow>();
  for (const row of rows) {
    if (seen.has(row.report_id)) repeats.add(row);
    seen.add(row.report_id);
  }
  const standing = stored.filter(({ is_standing }) => is_standing);
  return { conflicts: conflictsWith(standing, rows), repeats };
}

export function conflictsWith(stored: Revision[], rows: ReportRow[]): Set<ReportRow> {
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
  await clickhouse.insert('report', toJsonLines(await withFirstFields(clickhouse, rows)));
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
