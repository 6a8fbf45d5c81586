import { z } from 'zod';
import { addDays, businessDayOf, type DayRange } from '../../core/business-day.ts';
import { idText } from '../../core/contracts/common.ts';
import type { RunFilters, TaskRun } from '../../core/contracts/runs.ts';
import { requireForwardRange } from '../../core/day-span.ts';
import type { ClickHouse, QueryParameters } from '../../storage/clickhouse.ts';
import { MEASURES, type Measures } from '../measures.ts';
import { selectRuns, type Scope } from './scope.ts';

type SameInAnswer = 'package_id' | 'source_type' | 'source_id' | 'platform' | 'run_id' | 'business_day' | 'revision';

export interface RunRow
  extends Measures, Pick<TaskRun, SameInAnswer | 'status' | 'is_counts_only' | 'schedule_period_before'> {
  /** `report_id` in decimal: a number would round it. */
  report: string;
  version_id: string;
  task_id: string;
  error_code: string;
  retry_count: number;
  started_ms: number;
  scheduled_ms: number | null;
  finished_ms: number | null;
  received_ms: number;
}

export const RUN_COLUMNS = `package_id, source_type, source_id, platform, run_id, business_day, revision, status,
  is_counts_only, schedule_period_before, toString(report_id) AS report, version_id, task_id, error_code, retry_count,
  toUnixTimestamp64Milli(started_at) AS started_ms, toUnixTimestamp64Milli(scheduled_at) AS scheduled_ms,
  toUnixTimestamp64Milli(finished_at) AS finished_ms, toUnixTimestamp64Milli(received_at) AS received_ms,
  ${MEASURES.join(', ')}`;

export const runSortKey = z.tuple([z.int().min(0).max(Date.UTC(2148, 0)), idText]);
export type RunSortKey = z.infer<typeof runSortKey>;
export const sortKeyOf = (run: RunRow): RunSortKey => [run.started_ms, run.run_id];

interface Walk {
  filters: RunFilters;
  /** Further conditions on run totals, and what they bind. */
  conditions: string[];
  parameters?: QueryParameters;
  start: { key: RunSortKey; isIncluded: boolean } | null;
  batchSize: number;
}

const FIRST_WINDOW_DAYS = 2;
const WINDOW_GROWTH = 4;

/**
 * A scope's runs in batches, newest first. FINAL reads all that a query's key range holds, whatever its LIMIT, so this
 * goes back through windows of days, which widen only while the caller asks for more.
 */
export async function* walkRuns(clickhouse: ClickHouse, scope: Scope, walk: Walk): AsyncGenerator<RunRow[]> {
  const { filters, conditions, batchSize } = walk;
  requireForwardRange(filters);
  const active = await activeDays(clickhouse, scope);
  if (!active) return;
  let { start } = walk;
  const first = later(active.from, filters.from);
  let to = earlier(earlier(active.to, filters.to), start ? businessDayOf(start.key[0]) : undefined);
  let days = FIRST_WINDOW_DAYS;

  while (to >= first) {
    const from = later(first, addDays(to, 1 - days));
    const { clauses, parameters } = selectRuns(scope, filters, { from, to });
    const fromStart = `(started_ms, run_id) ${start?.isIncluded ? '<=' : '<'} ({start_ms: Int64}, {start_run: String})`;
    const runs = await clickhouse.query<RunRow>(
      `SELECT ${RUN_COLUMNS} ${[clauses, ...conditions, ...(start ? [fromStart] : [])].join(' AND ')}
       ORDER BY started_at DESC, run_id DESC LIMIT {limit: UInt32}`,
      { ...parameters, ...walk.parameters, start_ms: start?.key[0], start_run: start?.key[1], limit: batchSize },
    );
    if (runs.length > 0) yield runs;
    const lastOfFullBatch = runs[batchSize - 1];
    if (lastOfFullBatch) {
      start = { key: sortKeyOf(lastOfFullBatch), isIncluded: false };
      to = lastOfFullBatch.business_day;
    } else {
      to = addDays(from, -1);
      days *= WINDOW_GROWTH;
    }
  }
}

const later = (day: string, other = day) => (other > day ? other : day);
const earlier = (day: string, other = day) => (other < day ? other : day);

async function activeDays(clickhouse: ClickHouse, { package_id, source_id, run }: Scope): Promise<DayRange | null> {
  if (run) return { from: run.business_day, to: run.business_day };
  const [days] = await clickhouse.query<DayRange>(
    `SELECT toDate(min(first_run_at)) AS "from", toDate(max(last_run_at)) AS "to" FROM rollup_source FINAL
     WHERE package_id = {package_id: String} ${source_id ? 'AND source_id = {source_id: String}' : ''}
     HAVING "from" IS NOT NULL`,
    { package_id, source_id },
  );
  return days ?? null;
}
