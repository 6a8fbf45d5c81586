// Adds to a set of runs what only their leases know: the runs without a report, and how a `filtered` one ended.
// The figures count reports alone, so no lease ever changes a sealed day.
import { addDays, businessDayOf, type DayRange } from '../../core/calendar.ts';
import type { Clock } from '../../core/clock.ts';
import { MEASURES } from '../model.ts';
import { allClauses, clause, inRange, type Clause } from './query.ts';
import { totalsTable, type RunSet } from './run-sets.ts';

export interface LeaseOptions {
  /** Besides lost runs: those that are running, cancelled, released or voided. */
  withEveryState?: boolean;
  worker_id?: string | undefined;
  /** Narrows the set to these runs, and finds them by key. */
  runIds?: string[] | undefined;
  /** A SELECT of the ids of leased runs whose reports are to be passed over. */
  unreported?: Clause | undefined;
}

const SHARED_COLUMNS = 'package_id, run_id, source_type, source_id, platform, version_id, task_id, scheduled_at';
const NO_FIGURES = MEASURES.map((name) => (name.endsWith('_gaps') ? 1 : 0)).join(', ');

/** The view `task_run` has the same rule. */
const IS_LOST = `r.status = 'filtered' AND ifNull(lease.outcome = 'expired' AND r.received_at < lease.ended_at, false)`;
const IS_STOPPED = `r.status = 'filtered' AND lease.outcome IN ('cancelled', 'released')`;

const HAS_ID = 'run_id IN {run_ids: Array(String)}';
// No table of totals is sorted by run id.
const STARTS_AS_REPORTED = `(package_id, business_day, started_at) IN (
  SELECT package_id, toDate(started_at), started_at FROM report WHERE ${HAS_ID})`;

/** In the result, a run without a report has a `report_id` of 0. */
export function withLeases(clock: Clock, runs: RunSet, options: LeaseOptions = {}): RunSet {
  const yesterday = addDays(businessDayOf(clock.now()), -1);
  return {
    range: runs.range,
    conditions: [],
    isOfOneSource: runs.isOfOneSource,
    isSmall: options.runIds !== undefined,
    rowsIn(range) {
      const reported = selectReported(runs, range, options);
      const unreported = selectUnreported(runs, range, options);
      return clause(`${reported.text} UNION ALL ${unreported.text}`, {
        ...reported.parameters,
        ...unreported.parameters,
        yesterday,
      });
    },
  };
}

function selectReported(runs: RunSet, range: DayRange, options: LeaseOptions): Clause {
  const { withEveryState, worker_id, runIds, unreported } = options;
  const table = totalsTable(runs);
  const scope = allClauses(
    inRange(range),
    ...runs.conditions,
    runIds && clause(`${STARTS_AS_REPORTED} AND ${HAS_ID}`, { run_ids: runIds }),
  );
  const idsOf = (condition: string) => `SELECT run_id FROM ${table} WHERE ${scope.text} AND ${condition}`;
  const isVoided = `status = 'voided' AND report_id IN (
    SELECT report_id FROM run_current FINAL WHERE run_id IN (${idsOf("status = 'voided'")}))`;
  // The bounds keep it from reading all that the worker ever ran.
  const leasedIds = idsOf("task_id != ''");
  const isOfWorker = `run_id IN (
    SELECT run_id FROM mirror_lease WHERE worker_id = {worker_id: String}
      AND run_id BETWEEN (SELECT min(run_id) FROM (${leasedIds})) AND (SELECT max(run_id) FROM (${leasedIds})))`;
  const where = allClauses(
    scope,
    clause(withEveryState ? `run_count > 0 OR (${isVoided})` : 'run_count > 0'),
    worker_id && clause(isOfWorker, { worker_id }),
    unreported && clause(`run_id NOT IN (${unreported.text})`, unreported.parameters),
  );
  const isStopped = withEveryState ? IS_STOPPED : 'false';
  const text = `
    SELECT ${SHARED_COLUMNS}, retry_count, schedule_period_before, report_id, revision, business_day, started_at,
      if(${IS_LOST} OR ${isStopped}, lease.ended_at, r.finished_at) AS finished_at,
      multiIf(${IS_LOST}, 'failed', ${isStopped}, lease.outcome, r.status) AS status,
      if(${IS_LOST}, 'LEASE_EXPIRED', r.error_code) AS error_code,
      received_at, is_counts_only, ${MEASURES.join(', ')}
    FROM (SELECT * FROM ${table} FINAL WHERE ${where.text}) AS r
    LEFT JOIN (
      SELECT run_id AS leased_id, outcome, ended_at FROM mirror_lease FINAL
      WHERE run_id IN (${idsOf("status = 'filtered' AND run_count > 0")})
    ) AS lease ON lease.leased_id = r.run_id`;
  return clause(text, where.parameters);
}

function selectUnreported(runs: RunSet, range: DayRange, options: LeaseOptions): Clause {
  const { withEveryState, worker_id, runIds, unreported } = options;
  // A report ends its lease a little before it is in the totals, and the run must not drop out in between.
  const mayLackReport = withEveryState
    ? "outcome NOT IN ('succeeded', 'failed') OR toDate(leased_at) >= {yesterday: Date}"
    : "outcome = 'expired'";
  const where = allClauses(
    clause('toDate(leased_at) BETWEEN {from: Date} AND {to: Date}', { ...range }),
    ...runs.conditions,
    clause(mayLackReport),
    worker_id && clause('worker_id = {worker_id: String}', { worker_id }),
    runIds && clause(HAS_ID, { run_ids: runIds }),
  );
  const ids = `SELECT run_id FROM mirror_lease WHERE ${where.text}`;
  const text = `
    SELECT ${SHARED_COLUMNS}, retry_count, schedule_period_before, 0, 0, toDate(leased_at), leased_at, ended_at,
      if(outcome = 'expired', 'failed', outcome), error_code, leased_at, false, ${NO_FIGURES}
    FROM mirror_lease FINAL
    WHERE run_id IN (${ids}) AND ${where.text}
      AND (
        run_id NOT IN (SELECT run_id FROM run_current FINAL WHERE report_id != 0 AND run_id IN (${ids}))
        ${unreported ? `OR run_id IN (${unreported.text})` : ''}
      )`;
  return clause(text, { ...where.parameters, ...unreported?.parameters });
}
