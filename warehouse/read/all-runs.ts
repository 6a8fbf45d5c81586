// The runs of all packages, in every state: their list, and their counts.
import { z } from 'zod';
import { toBusinessTime, type DayRange } from '../../core/calendar.ts';
import { SECOND } from '../../core/clock.ts';
import { groupBy, sumOf } from '../../core/collections.ts';
import { isWebUrl } from '../../core/contracts/common.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import {
  RUN_STATES,
  type FailureCause,
  type Run,
  type RunFilters,
  type RunsQuery,
  type RunState,
  type RunSummary,
  type RunSummaryQuery,
} from '../../core/contracts/runs.ts';
import { fieldsOf } from '../../core/figures.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql, type Sql } from '../../infra/postgres/sql.ts';
import { expireOverdueLeases, type LeaseContext } from '../../scheduler/lease-expiry.ts';
import { NOT_UNDONE } from '../write/fold.ts';
import { refreshMirrorsBriefly } from '../write/mirror.ts';
import { lastVersion } from '../write/state.ts';
import { findExpiredLeases } from './expired-leases.ts';
import { withLeases } from './leased-runs.ts';
import { clause, requireAtMostDays, resolveDayRange, type Clause, type ReadContext } from './query.ts';
import {
  chainsOf,
  firstRuns,
  isReported,
  narrow,
  openRange,
  runSortKey,
  selectRuns,
  timeOrNull,
  type RunRow,
  type RunSet,
} from './run-sets.ts';

type Context = ReadContext & LeaseContext;

const IS_OPEN = sql`outcome IS NULL`;
const IS_SAMPLE = 'package_id IN (SELECT package_id FROM mirror_package FINAL WHERE is_sample)';

const findLeases = async (db: Queryable, condition: Sql): Promise<string[]> =>
  (await db.query<{ run_id: string }>(sql`SELECT run_id FROM run_lease WHERE ${condition}`)).map((row) => row.run_id);

/** Undefined for a task that Postgres lacks: the warehouse still has the runs of one that has expired. */
async function findRunsOfTask(db: Queryable, taskId: string): Promise<string[] | undefined> {
  const runIds = await findLeases(db, sql`task_id = ${taskId}`);
  return runIds.length > 0 ? runIds : undefined;
}

/** Call it before `matchRuns`, so that the leases are as Postgres has them. */
export async function bringUpToDate(context: Context): Promise<void> {
  await expireOverdueLeases(context);
  await refreshMirrorsBriefly(context);
}

/** The runs that `GET /runs` lists for these filters, to select from with `selectRuns`. */
export async function matchRuns(context: Context, filters: RunFilters, unreported?: Clause): Promise<RunSet> {
  const { db, clock } = context;
  const { package_id, source_type, source_id, platform, is_sample, status, is_open, error_code, worker_id } = filters;
  const { run_id, task_id } = filters;
  const scope = narrow(
    { range: openRange(filters), conditions: [], isOfOneSource: source_id !== undefined },
    ...Object.entries({ package_id, source_type, source_id, platform, run_id, task_id }).map(
      ([column, value]) => value && clause(`${column} = {${column}: String}`, { [column]: value }),
    ),
    is_sample !== undefined && clause(`${is_sample ? '' : 'NOT '}(${IS_SAMPLE})`),
  );
  // Each of these names few runs, wherever in history they are.
  let runIds: string[] | undefined;
  if (is_open || status === 'running') runIds = await findLeases(db, IS_OPEN);
  else if (task_id) runIds = await findRunsOfTask(db, task_id);
  else if (run_id) runIds = [run_id];

  return narrow(
    withLeases(clock, scope, { withEveryState: true, worker_id, runIds, unreported }),
    status && clause('status = {status: String}', { status }),
    error_code !== undefined && clause('error_code = {error_code: String}', { error_code }),
    is_open === false && clause('run_id NOT IN {open: Array(String)}', { open: await findLeases(db, IS_OPEN) }),
  );
}

/** When the first page was read: the time, and the warehouse's last row version. */
const firstPageSchema = z.tuple([runSortKey[0], z.int().min(0)]);

// A run moves from the time of its lease to the start that its first report gives. On later pages it stays where the
// first page had it, or it could jump the cursor.
const FIRST_REPORTED_SINCE = `
  SELECT run_id FROM report
  WHERE run_id IN (
    SELECT run_id FROM mirror_lease WHERE toDate(leased_at) >= {yesterday: Date} AND version > {first_version: UInt64}
  )
  GROUP BY run_id
  HAVING toUnixTimestamp64Milli(min(received_at)) >= {first_ms: Int64}`;

export async function listRuns(context: Context, query: RunsQuery): Promise<Page<Run>> {
  const after = readPageToken(query.page_token, z.tuple([...runSortKey, firstPageSchema]));
  await bringUpToDate(context);
  const firstPage = after?.[2] ?? [context.clock.now().getTime(), await lastVersion(context.db)];
  const [first_ms, first_version] = firstPage;
  const runs = await matchRuns(
    context,
    query,
    after ? clause(FIRST_REPORTED_SINCE, { first_ms, first_version }) : undefined,
  );
  const rows = await firstRuns<RunState>(
    context,
    runs,
    after && { started_ms: after[0], run_id: after[1] },
    query.page_size + 1,
  );
  const page = toPage(rows, query.page_size, (run) => [run.started_ms, run.run_id, firstPage]);
  return { ...page, items: await describeRuns(context, page.items) };
}

const WHAT_REPORTS_SAID = `
  SELECT run_id, any(said.error_message) AS error_message, any(said.log_url) AS log_url,
    any(said.is_listing_capped) AS is_capped
  FROM report AS said
  WHERE run_id IN {runs: Array(String)} AND toString(report_id) IN {reports: Array(String)} AND ${NOT_UNDONE}
  GROUP BY run_id`;

async function describeRuns({ db, clickhouse, clock }: Context, rows: RunRow<RunState>[]): Promise<Run[]> {
  if (rows.length === 0) return [];
  const runIds = rows.map((row) => row.run_id);
  const [chainOf, leases, notes] = await Promise.all([
    chainsOf(db, rows),
    db.query<Pick<Run, 'run_id' | 'worker_id' | 'attempt' | 'is_open' | 'lease_expires_at'>>(sql`
      SELECT run_id, worker_id, attempt, ${IS_OPEN} AS is_open, lease_expires_at
      FROM run_lease WHERE run_id = ANY (${runIds}::text[])`),
    clickhouse.query<Pick<Run, 'run_id' | 'error_message' | 'log_url'> & { is_capped: boolean | null }>(
      WHAT_REPORTS_SAID,
      {
        runs: runIds,
        reports: rows.map((row) => row.report_key),
      },
    ),
  ]);
  for (const { run_id, worker_id, attempt } of await findExpiredLeases({ db, clickhouse }, runIds, leases)) {
    leases.push({ run_id, worker_id, attempt, is_open: false, lease_expires_at: null });
  }
  const leaseOf = new Map(leases.map((lease) => [lease.run_id, lease]));
  const noteOf = new Map(notes.map((note) => [note.run_id, note]));
  return rows.map((row) => {
    const lease = leaseOf.get(row.run_id);
    const note = noteOf.get(row.run_id);
    const is_open = lease?.is_open ?? false;
    const is_reported = isReported(row) && row.status !== 'voided';
    const endMs = is_open ? clock.now().getTime() : row.finished_ms;
    return {
      ...chainOf(row),
      status: row.status,
      is_open,
      is_reported,
      worker_id: lease?.worker_id ?? null,
      attempt: lease?.attempt ?? null,
      finished_at: is_open ? null : timeOrNull(row.finished_ms),
      // The start is by the crawler's clock, which may be ahead.
      duration_seconds: endMs === null ? null : Math.max(0, endMs - row.started_ms) / SECOND,
      lease_expires_at: lease?.is_open ? lease.lease_expires_at : null,
      error_code: row.error_code || null,
      error_message: note?.error_message ?? null,
      log_url: note?.log_url && isWebUrl(note.log_url) ? note.log_url : null,
      is_listing_capped: note?.is_capped ?? false,
      candidate_count: is_reported ? row.candidate_count : null,
      asset_write_count: is_reported ? row.asset_write_count : null,
    };
  });
}

const MOST_CAUSES = 50;
const INTERVALS = {
  hour: { startOf: 'toStartOfHour', mostDays: 31 },
  day: { startOf: 'toStartOfDay', mostDays: 366 },
};

export async function summarizeRuns(context: Context, query: RunSummaryQuery): Promise<RunSummary> {
  const range = resolveDayRange(context.clock, query);
  requireAtMostDays(range, INTERVALS[query.interval].mostDays, `By ${query.interval}`);
  await bringUpToDate(context);
  const runs = await matchRuns(context, { ...query, ...range });
  const { text, parameters } = selectRuns(
    'status, count() AS total, countIf(run_id IN {open: Array(String)}) AS open',
    runs,
  );
  const [groups, failures] = await Promise.all([
    context.clickhouse.query<{ status: RunState; total: number; open: number }>(`${text} GROUP BY status`, {
      ...parameters,
      open: await findLeases(context.db, IS_OPEN),
    }),
    groupFailures(context, runs, query.interval),
  ]);
  const ofStatus = groupBy(groups, (group) => group.status);
  const by_status = fieldsOf(RUN_STATES, (status) => sumOf(ofStatus.get(status) ?? [], (group) => group.total));
  return {
    ...range,
    run_count: sumOf(groups, (group) => group.total),
    by_status,
    open_count: sumOf(groups, (group) => group.open),
    failures,
    // The two statements can see different moments.
    other_failure_count:
      failures.length < MOST_CAUSES ? 0 : Math.max(0, by_status.failed - sumOf(failures, (cause) => cause.run_count)),
  };
}

/** The commonest causes of failure, over all packages. */
export async function readFailureCauses(context: Context, range: DayRange): Promise<FailureCause[]> {
  await refreshMirrorsBriefly(context);
  return groupFailures(context, await matchRuns(context, range), 'day');
}

interface CauseRow {
  error_code: string;
  total: number;
  source_count: number;
  first_ms: number;
  last_ms: number;
  buckets: [seconds: number[], counts: number[]];
}

async function groupFailures(
  { clickhouse }: Context,
  runs: RunSet,
  interval: keyof typeof INTERVALS,
): Promise<FailureCause[]> {
  const { text, parameters } = selectRuns(
    `error_code, count() AS total, uniqExact(source_id) AS source_count,
    toUnixTimestamp64Milli(min(started_at)) AS first_ms, toUnixTimestamp64Milli(max(started_at)) AS last_ms,
    sumMap([toInt64(${INTERVALS[interval].startOf}(started_at))], [1]) AS buckets`,
    narrow(runs, clause("status = 'failed'")),
  );
  const causes = await clickhouse.query<CauseRow>(
    `${text} GROUP BY error_code ORDER BY total DESC, error_code LIMIT ${MOST_CAUSES}`,
    parameters,
  );
  return causes.map(({ error_code, total, source_count, first_ms, last_ms, buckets: [starts, counts] }) => ({
    error_code,
    run_count: total,
    source_count,
    first_at: toBusinessTime(first_ms),
    last_at: toBusinessTime(last_ms),
    buckets: starts.map((start, index) => ({ at: toBusinessTime(start * SECOND), run_count: counts[index] ?? 0 })),
  }));
}
