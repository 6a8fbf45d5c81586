// Every drill-down begins with a set of runs. This file builds such sets, and reads their runs.
import { z } from 'zod';
import { requirePackage } from '../../catalog/packages/read-packages.ts';
import {
  addDays,
  businessDayOf,
  requireForwardRange,
  toBusinessTime,
  type BusinessDay,
  type DayRange,
} from '../../core/calendar.ts';
import { idText } from '../../core/contracts/common.ts';
import type { RunChain, TaskRun } from '../../core/contracts/runs.ts';
import { AppError } from '../../core/errors.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { raw, sql } from '../../infra/postgres/sql.ts';
import { MEASURES, type Measures } from '../model.ts';
import { findExpiredLeases } from './expired-leases.ts';
import { allClauses, clause, inRange, packageOfSource, type Clause, type ReadContext, type Subject } from './query.ts';

/** What is drilled into. */
export type Scope = Subject | { run_id: string };

type RunFilters = Partial<
  Record<'from' | 'to' | 'platform' | 'source_type' | 'source_id' | 'run_id', string | undefined>
>;

/** A set of counted runs, as a value that a drill-down narrows further before it selects from it. */
export interface RunSet {
  range: DayRange;
  conditions: Clause[];
  isOfOneSource: boolean;
  /** Its whole history is read as cheaply as one day. */
  isSmall?: boolean;
  /** A SELECT to read from in place of the totals, with their columns. */
  rowsIn?: (range: DayRange) => Clause;
}

const LOCATE_RUN = `
  SELECT source_id, toDate(started_at) AS business_day, status
  FROM report
  WHERE run_id = {run_id: String}
    AND report_id IN (SELECT report_id FROM run_current FINAL WHERE run_id = {run_id: String})
  LIMIT 1`;

export function openRange({ from = '1982-01-01', to = '2148-12-31' }: RunFilters): DayRange {
  requireForwardRange({ from, to });
  return { from, to };
}

export const runNotFound = (runId: string): AppError =>
  new AppError('not_found', 'RUN_NOT_FOUND', `No report of run ${runId} is counted.`);

async function locateRun({ db, clickhouse }: ReadContext, run_id: string) {
  type LocatedRun = { source_id: string; business_day: BusinessDay; status: string };
  const [run] = await clickhouse.query<LocatedRun>(LOCATE_RUN, { run_id });
  if (run?.status === 'voided') throw new AppError('not_found', 'RUN_VOIDED', `Run ${run_id} was voided.`);
  if (run) return run;
  const [lost] = await db.query<{ source_id: string; leased_at: string }>(sql`
    SELECT source_id, leased_at FROM run_lease JOIN task USING (task_id) WHERE run_id = ${run_id} AND outcome = 'expired'`);
  if (lost) return { source_id: lost.source_id, business_day: businessDayOf(Date.parse(lost.leased_at)) };
  const [copy] = await findExpiredLeases({ db, clickhouse }, [run_id]);
  if (copy?.outcome !== 'expired') throw runNotFound(run_id);
  return { source_id: copy.source_id, business_day: businessDayOf(copy.leased_ms) };
}

export async function runSetOf(context: ReadContext, scope: Scope, filters: RunFilters): Promise<RunSet> {
  if ('package_id' in scope) await requirePackage(context.db, scope.package_id);
  if ('source_id' in scope) await packageOfSource(context.db, scope);
  const { platform, source_type, source_id, run_id } = filters;
  const equalities: [string, unknown][] = [
    ...Object.entries(scope),
    ...Object.entries({ platform, source_type, source_id, run_id }),
  ].filter(([, value]) => value !== undefined);
  let range = openRange(filters);
  const runId = 'run_id' in scope ? scope.run_id : run_id;
  if (runId !== undefined) {
    // No table of totals is sorted by run id, so the run is found through its source and its day.
    const { source_id, business_day: day } = await locateRun(context, runId);
    equalities.push(['source_id', source_id]);
    range = { from: day > range.from ? day : range.from, to: day < range.to ? day : range.to };
  }
  return {
    range,
    conditions: equalities.map(([column, value], index) =>
      clause(`${column} = {equal_${index}: String}`, { [`equal_${index}`]: value }),
    ),
    isOfOneSource: equalities.some(([column]) => column === 'source_id'),
  };
}

/** The runs that also meet the conditions, as `allClauses` takes them. */
export const narrow = (runs: RunSet, ...conditions: Parameters<typeof allClauses>): RunSet => ({
  ...runs,
  conditions: [...runs.conditions, allClauses(...conditions)],
});

export const totalsTable = (runs: RunSet): string => (runs.isOfOneSource ? 'run_total_by_source' : 'run_total');

/** A whole SELECT of the runs' totals. A report that does not count has a `run_count` of 0. */
export function selectRuns(columns: string, runs: RunSet): Clause {
  const { range, conditions } = runs;
  if (runs.rowsIn) {
    const [rows, where] = [runs.rowsIn(range), allClauses(...conditions)];
    const parameters = { ...rows.parameters, ...where.parameters };
    return clause(`SELECT ${columns} FROM (${rows.text}) WHERE ${where.text}`, parameters);
  }
  const where = allClauses(clause('run_count > 0'), inRange(range), ...conditions);
  return clause(`SELECT ${columns} FROM ${totalsTable(runs)} FINAL WHERE ${where.text}`, where.parameters);
}

export interface RunKey {
  package_id: string;
  started_ms: number;
  /** The report_id as text, since it does not fit a number. */
  report_key: string;
}

/** The sort key that the runs' totals and all facts begin with. */
const RUN_KEY = 'package_id, business_day, started_at, report_id';
const hasKeyIn = ({ text, parameters }: Clause) => clause(`(${RUN_KEY}) IN (${text})`, parameters);

/** The condition that a fact belongs to one of the runs. */
export const inRunSet = (runs: RunSet): Clause => hasKeyIn(selectRuns(RUN_KEY, runs));

/** How many runs one statement reads the facts of. */
export const MOST_LISTED_RUNS = 500;

const LISTED_KEYS = `
  SELECT package, toDate(fromUnixTimestamp64Milli(ms, 'Asia/Singapore')), fromUnixTimestamp64Milli(ms, 'Asia/Singapore'),
    toUInt64(id)
  FROM system.one
  ARRAY JOIN {packages: Array(String)} AS package, {starts: Array(Int64)} AS ms, {reports: Array(String)} AS id`;

/** The same condition, for runs that have already been read. */
export const inRunList = (runs: RunKey[]): Clause =>
  hasKeyIn(
    clause(LISTED_KEYS, {
      packages: runs.map((run) => run.package_id),
      starts: runs.map((run) => run.started_ms),
      reports: runs.map((run) => run.report_key),
    }),
  );

export type RunRow<Status = TaskRun['status']> = RunKey &
  Measures &
  Pick<TaskRun, 'run_id' | 'business_day' | 'source_type' | 'source_id' | 'platform' | 'version_id' | 'revision'> &
  Pick<TaskRun, 'retry_count' | 'schedule_period_before' | 'is_counts_only'> & {
    status: Status;
    task_id: string;
    error_code: string;
    scheduled_ms: number | null;
    finished_ms: number | null;
    received_ms: number;
  };

export const isReported = (run: RunKey): boolean => run.report_key !== '0';

const COLUMNS = `package_id, toString(report_id) AS report_key, run_id, business_day, source_type, source_id, platform,
  version_id, revision, status, retry_count, schedule_period_before, is_counts_only, task_id, error_code,
  toUnixTimestamp64Milli(started_at) AS started_ms, toUnixTimestamp64Milli(scheduled_at) AS scheduled_ms,
  toUnixTimestamp64Milli(finished_at) AS finished_ms, toUnixTimestamp64Milli(received_at) AS received_ms,
  ${MEASURES.join(', ')}`;

// A page looks this many days back, then further only while it is not full, so it seldom reads old history.
const LOOK_BACK_DAYS = [1, 16, 256, null];

/** What the page tokens of runs and of videos begin with. */
export const runSortKey = [
  z
    .int()
    .min(Date.UTC(1981, 11, 31))
    .max(Date.UTC(2149, 0, 1)),
  idText,
] as const;

export const timeOrNull = (ms: number | null): string | null => (ms === null ? null : toBusinessTime(ms));

export interface RunCursor {
  started_ms: number;
  run_id: string;
  isIncluded?: boolean;
}

/** In a list that has the newest run first. */
export const isAfterRun = ({ started_ms, run_id, isIncluded }: RunCursor): Clause =>
  clause(`(started_ms, run_id) ${isIncluded ? '<=' : '<'} ({after_ms: Int64}, {after_run_id: String})`, {
    after_ms: started_ms,
    after_run_id: run_id,
  });

/** Runs newest first, in batches that are never empty and hold at most `batchSize`. */
export async function* walkRuns<Status = TaskRun['status']>(
  { clickhouse, clock }: ReadContext,
  runs: RunSet,
  start: RunCursor | null,
  batchSize: number,
): AsyncGenerator<RunRow<Status>[]> {
  let cursor = start;
  let { to } = runs.range;
  if (start && businessDayOf(start.started_ms) < to) to = businessDayOf(start.started_ms);
  const today = businessDayOf(clock.now());
  const newest = to < today ? to : today;
  // A source's whole history is a few granules, which cost less than a second statement.
  for (const days of runs.isOfOneSource || runs.isSmall ? [null] : LOOK_BACK_DAYS) {
    if (to < runs.range.from) return;
    const reach = days === null ? runs.range.from : addDays(newest, -days);
    const from = reach > runs.range.from ? reach : runs.range.from;
    for (let isFull = true; isFull;) {
      const select = selectRuns(COLUMNS, narrow({ ...runs, range: { from, to } }, cursor && isAfterRun(cursor)));
      const rows = await clickhouse.query<RunRow<Status>>(
        `${select.text} ORDER BY started_at DESC, run_id DESC LIMIT {limit: UInt32}`,
        { ...select.parameters, limit: batchSize },
      );
      const last = rows.at(-1);
      if (!last) break;
      [cursor, to, isFull] = [last, last.business_day, rows.length === batchSize];
      yield rows;
    }
    to = addDays(from, -1);
  }
}

/** The newest runs after the cursor: `count` or more, if there are so many. */
export async function firstRuns<Status = TaskRun['status']>(
  context: ReadContext,
  runs: RunSet,
  cursor: RunCursor | null,
  count: number,
): Promise<RunRow<Status>[]> {
  const rows: RunRow<Status>[] = [];
  for await (const batch of walkRuns<Status>(context, runs, cursor, count)) if (rows.push(...batch) >= count) break;
  return rows;
}

/** The totals of these reports. One that a revision replaced, or that was undone, is left out. */
export async function readRuns({ clickhouse }: ReadContext, keys: RunKey[]): Promise<RunRow[]> {
  const runs: RunRow[] = [];
  for (let first = 0; first < keys.length; first += MOST_LISTED_RUNS) {
    const where = inRunList(keys.slice(first, first + MOST_LISTED_RUNS));
    const counting = await clickhouse.query<RunRow>(
      `SELECT ${COLUMNS} FROM run_total FINAL WHERE ${where.text} AND run_count > 0`,
      where.parameters,
    );
    runs.push(...counting);
  }
  return runs;
}

/** Reads the current names of the runs' packages, sources and versions. The result says where a run belongs. */
export async function chainsOf(db: Queryable, runs: RunRow<unknown>[]): Promise<(run: RunRow<unknown>) => RunChain> {
  async function byId<Row>(table: string, column: 'package_id' | 'source_id' | 'version_id', columns: string) {
    const ids = [...new Set(runs.map((run) => run[column]))];
    const rows = await db.query<Row & { id: string }>(
      sql`SELECT ${raw(column)} AS id, ${raw(columns)} FROM ${raw(table)} WHERE ${raw(column)} = ANY(${ids})`,
    );
    return new Map(rows.map((row) => [row.id, row]));
  }
  type Named = { name: string; status: string };
  const packages = await byId<Named & { is_sample: boolean }>(
    'strategy_package',
    'package_id',
    'name, status, is_sample',
  );
  const sources = await byId<Named>('source', 'source_id', 'label AS name, status');
  const versions = await byId<{ version_number: number }>('package_version', 'version_id', 'version_number');
  return ({ package_id, version_id, source_type, source_id, platform, task_id, run_id, business_day, started_ms }) => ({
    package_id,
    package_name: packages.get(package_id)?.name ?? package_id,
    is_package_deleted: packages.get(package_id)?.status === 'deleted',
    is_sample: packages.get(package_id)?.is_sample ?? false,
    version_id,
    version_number: versions.get(version_id)?.version_number ?? null,
    source_type,
    source_id,
    source_label: sources.get(source_id)?.name ?? source_id,
    is_source_deleted: (sources.get(source_id)?.status ?? 'deleted') === 'deleted',
    platform,
    task_id: task_id || null,
    run_id,
    business_day,
    started_at: toBusinessTime(started_ms),
  });
}
