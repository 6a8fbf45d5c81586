import { z } from 'zod';
import { addDays, businessDayOf, toBusinessTime } from '../../../core/business-day.ts';
import { idText } from '../../../core/contracts/common.ts';
import type { RunChain, TaskRun } from '../../../core/contracts/runs.ts';
import type { Queryable } from '../../../infra/postgres/database.ts';
import { MEASURES, type Measures } from '../../model.ts';
import type { ReadContext } from '../subject.ts';
import { keysOfList, MOST_LISTED_RUNS, type RunKey, type RunSet } from './scope.ts';

export type RunRow = RunKey &
  Measures &
  Pick<TaskRun, 'run_id' | 'business_day' | 'source_type' | 'source_id' | 'platform' | 'version_id' | 'revision'> &
  Pick<TaskRun, 'status' | 'retry_count' | 'schedule_period_before' | 'is_counts_only'> & {
    task_id: string;
    error_code: string;
    scheduled_ms: number | null;
    finished_ms: number | null;
    received_ms: number;
  };

const COLUMNS = `package_id, toString(report_id) AS report_key, run_id, business_day, source_type, source_id, platform,
  version_id, revision, status, retry_count, schedule_period_before, is_counts_only, task_id, error_code,
  toUnixTimestamp64Milli(started_at) AS started_ms, toUnixTimestamp64Milli(scheduled_at) AS scheduled_ms,
  toUnixTimestamp64Milli(finished_at) AS finished_ms, toUnixTimestamp64Milli(received_at) AS received_ms,
  ${MEASURES.join(', ')}`;

// A page looks this many days back, then further only while it is not full, so it seldom reads old history.
const LOOK_BACK_DAYS = [1, 16, 256, null];

/** The start of every page token here. */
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

/** Runs newest first, in batches that are never empty and hold at most `batchSize`. */
export async function* walkRuns(
  { clickhouse, clock }: ReadContext,
  runs: RunSet,
  start: RunCursor | null,
  batchSize: number,
): AsyncGenerator<RunRow[]> {
  let cursor = start;
  let { to } = runs.range;
  if (start && businessDayOf(start.started_ms) < to) to = businessDayOf(start.started_ms);
  const today = businessDayOf(clock.now());
  const newest = to < today ? to : today;
  // A source's whole history is a few granules, which cost less than a second statement.
  for (const days of runs.isOfOneSource ? [null] : LOOK_BACK_DAYS) {
    if (to < runs.range.from) return;
    const reach = days === null ? runs.range.from : addDays(newest, -days);
    const from = reach > runs.range.from ? reach : runs.range.from;
    for (let isFull = true; isFull;) {
      const comparison = cursor?.isIncluded ? '<=' : '<';
      const after = cursor ? `AND (started_ms, run_id) ${comparison} ({after_ms: Int64}, {after_run_id: String})` : '';
      const rows = await clickhouse.query<RunRow>(
        `SELECT ${COLUMNS} FROM ${runs.sql} ${after} ORDER BY started_at DESC, run_id DESC LIMIT {limit: UInt32}`,
        {
          ...runs.parameters,
          from,
          to,
          limit: batchSize,
          ...(cursor && { after_ms: cursor.started_ms, after_run_id: cursor.run_id }),
        },
      );
      const last = rows.at(-1);
      if (!last) break;
      [cursor, to, isFull] = [last, last.business_day, rows.length === batchSize];
      yield rows;
    }
    to = addDays(from, -1);
  }
}

/** Those of the reports that count. */
export async function readRuns({ clickhouse }: ReadContext, keys: RunKey[]): Promise<RunRow[]> {
  const runs: RunRow[] = [];
  for (let first = 0; first < keys.length; first += MOST_LISTED_RUNS) {
    const { sql, parameters } = keysOfList(keys.slice(first, first + MOST_LISTED_RUNS));
    const counting = await clickhouse.query<RunRow>(
      `${sql} SELECT ${COLUMNS} FROM run_total FINAL
      WHERE (package_id, business_day, started_at, report_id) IN runs AND run_count > 0`,
      parameters,
    );
    runs.push(...counting);
  }
  return runs;
}

/** Looks up today's names for the runs, and returns what gives each its chain. */
export async function chainsOf(db: Queryable, runs: RunRow[]): Promise<(run: RunRow) => RunChain> {
  async function byId<Row>(column: 'package_id' | 'source_id' | 'version_id', select: string) {
    const ids = [...new Set(runs.map((run) => run[column]))];
    const rows = await db.query<Row & { id: string }>(`SELECT ${column} AS id, ${select} WHERE ${column} = ANY($1)`, [
      ids,
    ]);
    return new Map(rows.map((row) => [row.id, row]));
  }
  type Named = { name: string; status: string };
  const packages = await byId<Named & { is_sample: boolean }>(
    'package_id',
    'name, status, is_sample FROM strategy_package',
  );
  const sources = await byId<Named>('source_id', 'label AS name, status FROM source');
  const versions = await byId<{ version_number: number }>('version_id', 'version_number FROM package_version');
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
