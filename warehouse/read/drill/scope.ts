import { requirePackage } from '../../../catalog/packages/require-package.ts';
import type { BusinessDay, DayRange } from '../../../core/business-day.ts';
import { requireForwardRange } from '../../../core/day-span.ts';
import { AppError } from '../../../core/errors.ts';
import type { QueryParameters } from '../../../infra/clickhouse/clickhouse.ts';
import { statement } from '../../../infra/sql-files.ts';
import { packageOfSource, type ReadContext, type Subject } from '../subject.ts';

/** What is drilled into. */
export type Scope = Subject | { run_id: string };

export type RunFilters = Partial<
  Record<'from' | 'to' | 'platform' | 'source_type' | 'source_id' | 'run_id', string | undefined>
>;

/** A set of counting runs. `sql` is what follows FROM, up to an open WHERE, and binds `from` and `to` from `range`. */
export interface RunSet {
  sql: string;
  parameters: QueryParameters;
  range: DayRange;
  isOfOneSource: boolean;
}

const LOCATE_RUN = statement('clickhouse', 'drill/locate-run');

export function openRange({ from = '1982-01-01', to = '2148-12-31' }: RunFilters): DayRange {
  requireForwardRange({ from, to });
  return { from, to };
}

export const runNotFound = (runId: string): AppError =>
  new AppError('not_found', 'RUN_NOT_FOUND', `No report of run ${runId} is counted.`);

async function locateRun({ clickhouse }: ReadContext, run_id: string) {
  type Place = { package_id: string; source_id: string; business_day: BusinessDay; status: string };
  const [run] = await clickhouse.query<Place>(LOCATE_RUN, { run_id });
  if (!run) throw runNotFound(run_id);
  if (run.status === 'voided') throw new AppError('not_found', 'RUN_VOIDED', `Run ${run_id} was voided.`);
  return run;
}

export async function selectRuns(context: ReadContext, scope: Scope, filters: RunFilters): Promise<RunSet> {
  if ('package_id' in scope) await requirePackage(context.db, scope.package_id);
  if ('source_id' in scope) await packageOfSource(context.db, scope);
  const { platform, source_type, source_id, run_id } = filters;
  const equalities = [...Object.entries(scope), ...Object.entries({ platform, source_type, source_id, run_id })].filter(
    ([, value]) => value !== undefined,
  );
  let range = openRange(filters);
  const runId = 'run_id' in scope ? scope.run_id : run_id;
  if (runId !== undefined) {
    // Totals are not ordered by run, so its source and day lead to it.
    const { source_id, business_day: day } = await locateRun(context, runId);
    equalities.push(['source_id', source_id]);
    range = { from: day > range.from ? day : range.from, to: day < range.to ? day : range.to };
  }
  const isOfOneSource = equalities.some(([column]) => column === 'source_id');
  const table = isOfOneSource ? 'run_total_by_source' : 'run_total';
  const conditions = equalities.map(([column], index) => `${column} = {equal_${index}: String}`);
  return {
    sql: `${table} FINAL WHERE run_count > 0 AND business_day BETWEEN {from: Date} AND {to: Date}
      AND ${conditions.join(' AND ')}`,
    parameters: Object.fromEntries(equalities.map(([, value], index) => [`equal_${index}`, value])),
    range,
    isOfOneSource,
  };
}

export const narrow = (runs: RunSet, condition: string, parameters: QueryParameters = {}): RunSet => ({
  ...runs,
  sql: `${runs.sql} AND (${condition})`,
  parameters: { ...runs.parameters, ...parameters },
});

/** A WITH clause that defines `runs`: rows of the key that run totals and all facts begin with. */
export interface RunKeys {
  sql: string;
  parameters: QueryParameters;
}

export interface RunKey {
  package_id: string;
  started_ms: number;
  /** The report_id as text, since it does not fit a number. */
  report_key: string;
}

export const keysOfSet = ({ sql, parameters, range }: RunSet): RunKeys => ({
  sql: `WITH runs AS (SELECT package_id, business_day, started_at, report_id FROM ${sql})`,
  parameters: { ...parameters, ...range },
});

/** How many runs one statement reads the facts of. */
export const MOST_LISTED_RUNS = 500;

export const keysOfList = (runs: RunKey[]): RunKeys => ({
  sql: `WITH runs AS (
    SELECT package, toDate(fromUnixTimestamp64Milli(ms, 'Asia/Singapore')), fromUnixTimestamp64Milli(ms, 'Asia/Singapore'),
      toUInt64(id)
    FROM system.one
    ARRAY JOIN {packages: Array(String)} AS package, {starts: Array(Int64)} AS ms, {reports: Array(String)} AS id
  )`,
  parameters: {
    packages: runs.map((run) => run.package_id),
    starts: runs.map((run) => run.started_ms),
    reports: runs.map((run) => run.report_key),
  },
});
