import { isDeepStrictEqual } from 'node:util';
import { sumOf } from '../../core/collections.ts';
import type { BackfillPreview } from '../../core/contracts/backfills.ts';
import { newId } from '../../core/ids.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { onlyRow } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { NO_MEASURES, toCounts, type Measures } from '../model.ts';
import { keyOfDay, sumDays, type PackageDay } from './day-revisions.ts';
import { asLeader, measuresOfReport, NOT_UNDONE, REPORT_RANK, WRITE_RANK, type FoldContext } from './fold.ts';
import { readState } from './state.ts';
import { conflictsWith, toJsonLines, type ReportRow, type Revision } from './store-reports.ts';

interface StagedHold {
  run_id: string;
  queue: string;
  reason_code: string;
  detail: string;
}

export async function isPreviewStaged(clickhouse: ClickHouse, preview: string): Promise<boolean> {
  const probe = 'SELECT 1 FROM preview_report WHERE preview_id = {preview: String} LIMIT 1';
  return (await clickhouse.query(probe, { preview })).length > 0;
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
  return conflictsWith(staged, rows);
}

/** The rows must have been made with the dry run's id as their `batch_id`. */
export async function stagePreview(
  clickhouse: ClickHouse,
  preview_id: string,
  rows: ReportRow[],
  holds: StagedHold[],
): Promise<void> {
  await clickhouse.insert('preview_inbox', toJsonLines(rows));
  await clickhouse.insert(
    'preview_report',
    holds.map((hold) => JSON.stringify({ preview_id, ...hold })),
  );
}

// A dry run stages its reports in preview_report. A comparison copies there the reports that would begin to count,
// with sign 1, and those that they would replace, with sign -1. The rules that decide are the fold's own.
const STAGED = "preview_id = {preview: String} AND queue = ''";
const COUNTED_NOW = 'run_id IN runs AND report_id IN (SELECT report_id FROM run_current FINAL WHERE run_id IN runs)';
const NOTE_CHOSEN_REPORTS = `
  INSERT INTO preview_report
  SELECT * REPLACE ({comparison: String} AS preview_id, 1 AS sign)
  FROM (
    WITH
      runs AS (SELECT run_id FROM preview_report WHERE ${STAGED}),
      rivals AS (
        SELECT run_id, report_id, revision, received_at, false AS is_staged FROM report WHERE ${COUNTED_NOW}
        UNION ALL
        -- A staged report would arrive after every stored one.
        SELECT run_id, report_id, revision, toDateTime64('2299-01-01', 3), true FROM preview_report WHERE ${STAGED}
      )
    SELECT * FROM preview_report
    WHERE ${STAGED} AND (report_id, true) IN (
      SELECT argMax(report_id, ${REPORT_RANK}), argMax(is_staged, ${REPORT_RANK}) FROM rivals GROUP BY run_id
    )
    LIMIT 1 BY run_id
  )`;
const NOTE_REPLACED_REPORTS = `
  INSERT INTO preview_report (
    preview_id, sign, run_id, report_id, package_id, started_at, status, is_counts_only, candidate_count, canonical_count,
    business_pass_count, download_success_count, asset_write_count, download_pending_count, written_keys
  )
  WITH runs AS (SELECT run_id FROM preview_report WHERE preview_id = {comparison: String})
  SELECT
    {comparison: String}, -1, run_id, report_id, package_id, started_at, status, is_counts_only, candidate_count,
    canonical_count, business_pass_count, download_success_count, asset_write_count, download_pending_count, written_keys
  FROM report
  WHERE ${COUNTED_NOW}
  LIMIT 1 BY run_id`;
// What those reports add to each day and take from it, apart from primaries.
const COUNT_CHANGES = `
  SELECT package_id, toDate(started_at) AS business_day,
    ${measuresOfReport('sign', { inPackage: '0', inLibrary: '0' })
      .map(({ name, value }) => `sum(${value}) AS ${name}`)
      .join(', ')}
  FROM preview_report AS r
  WHERE preview_id = {comparison: String}
  GROUP BY package_id, business_day`;
// The primaries that each day would gain or lose, over every video that one of those reports wrote.
const PRIMARY_CHANGES = `
  WITH
    swapped AS (SELECT * FROM preview_report WHERE preview_id = {comparison: String}),
    videos AS (SELECT arrayJoin(written_keys) FROM swapped),
    all_writes AS (
      SELECT asset_key, package_id, written_at, started_at, run_id, candidate_id, report_id,
        true AS counts_before, report_id NOT IN (SELECT report_id FROM swapped WHERE sign = -1) AS counts_after
      FROM write_fact
      WHERE asset_key IN videos AND report_id IN (
        SELECT report_id FROM run_current FINAL WHERE run_id IN (SELECT run_id FROM write_fact WHERE asset_key IN videos)
      )
      UNION ALL
      SELECT w.asset_key, package_id, fromUnixTimestamp64Milli(w.written_ms), started_at, run_id, w.candidate_id, report_id,
        false, true
      FROM swapped
      ARRAY JOIN writes AS w
    )
  SELECT package_id, toDate(move.1) AS business_day, sum(move.2) AS ingested_count
  FROM (
    SELECT package_id, [
      (argMinIf(started_at, ${WRITE_RANK}, counts_before), -toInt8(max(counts_before))),
      (argMinIf(started_at, ${WRITE_RANK}, counts_after), toInt8(max(counts_after)))
    ] AS moves
    FROM all_writes
    GROUP BY asset_key, package_id
  )
  ARRAY JOIN moves AS move
  GROUP BY package_id, business_day
  HAVING ingested_count != 0`;
const COUNT_REPORTS = `
  WITH
    runs AS (SELECT run_id FROM preview_report WHERE preview_id = {preview: String}),
    report_id NOT IN (SELECT report_id FROM report WHERE run_id IN runs AND ${NOT_UNDONE}) AS is_unseen,
    report_id IN (SELECT report_id FROM preview_report WHERE preview_id = {comparison: String} AND sign = 1) AS would_count
  SELECT
    uniqExactIf(report_id, is_unseen AND would_count) AS new,
    uniqExactIf(report_id, is_unseen AND NOT would_count) AS superseded,
    count() - new - superseded AS repeated
  FROM preview_report
  WHERE ${STAGED}`;
const HELD_BY_REASON = `
  SELECT queue, reason_code, count() AS count, min(run_id) AS first_run_id, argMin(detail, run_id) AS first_detail
  FROM preview_report
  WHERE preview_id = {preview: String} AND queue != ''
  GROUP BY queue, reason_code
  ORDER BY count DESC, reason_code`;
const CHANGED_DAYS = 'package_id IN {keys: Array(String)} AND business_day BETWEEN {first: Date} AND {last: Date}';

type DayChange = PackageDay & Partial<Measures>;
type Outcome = Pick<BackfillPreview, 'reports' | 'held' | 'days'>;

/** What storing and folding a dry run's staged reports would do. */
export async function comparePreview(context: FoldContext, preview: string): Promise<Outcome> {
  const { db, clickhouse } = context;
  const ids = { preview, comparison: newId('cmp') };
  // As the leader, so that no fold moves the figures between these reads.
  const changed = await asLeader(context, async () => {
    for (const step of [NOTE_CHOSEN_REPORTS, NOTE_REPLACED_REPORTS]) await clickhouse.command(step, ids);
    const ofCounts = await clickhouse.query<DayChange>(COUNT_CHANGES, ids);
    const ofPrimaries = await clickhouse.query<DayChange>(PRIMARY_CHANGES, ids);
    return applyChanges(clickhouse, [...ofCounts, ...ofPrimaries]);
  });

  const counted = onlyRow(await clickhouse.query<Omit<Outcome['reports'], 'held'>>(COUNT_REPORTS, ids));
  const held = await clickhouse.query<Outcome['held'][number]>(HELD_BY_REASON, ids);
  const { sealed_through } = await readState(db);
  const packages = await db.query<{ package_id: string; name: string }>(
    sql`SELECT package_id, name FROM strategy_package WHERE package_id = ANY(${packagesOf(changed)}::text[])`,
  );
  const names = new Map(packages.map(({ package_id, name }) => [package_id, name]));
  return {
    reports: { ...counted, held: sumOf(held, ({ count }) => count) },
    held,
    days: changed.map((day) => ({
      ...day,
      package_name: names.get(day.package_id) ?? null,
      is_sealed: sealed_through !== null && day.business_day <= sealed_through,
    })),
  };
}

const packagesOf = (days: PackageDay[]) => [...new Set(days.map((day) => day.package_id))];

/** The days whose figures differ once the changes are added to them, oldest first. */
async function applyChanges(clickhouse: ClickHouse, changes: DayChange[]) {
  if (changes.length === 0) return [];
  changes.sort((a, b) => keyOfDay(a).localeCompare(keyOfDay(b)));
  const rows = await sumDays(clickhouse, CHANGED_DAYS, {
    keys: packagesOf(changes),
    first: changes[0]?.business_day,
    last: changes.at(-1)?.business_day,
  });
  const now = new Map(rows.map((row) => [keyOfDay(row), row]));
  const then = new Map<string, PackageDay & Measures>();
  for (const change of changes) {
    const { package_id, business_day } = change;
    const key = keyOfDay(change);
    const sums = then.get(key) ?? { package_id, business_day, ...NO_MEASURES, ...now.get(key) };
    for (const name of Object.keys(NO_MEASURES) as (keyof Measures)[]) sums[name] += change[name] ?? 0;
    then.set(key, sums);
  }
  return [...then]
    .map(([key, sums]) => ({
      package_id: sums.package_id,
      business_day: sums.business_day,
      before: toCounts(now.get(key) ?? NO_MEASURES),
      after: toCounts(sums),
    }))
    .filter(({ before, after }) => !isDeepStrictEqual(before, after));
}
