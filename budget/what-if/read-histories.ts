import { addDays, type DayRange } from '../../core/business-day.ts';
import type { SchedulePeriod } from '../../core/vocabulary.ts';
import { statement } from '../../infra/sql-files.ts';
import type { Stores } from '../../infra/stores.ts';
import type { RecordedRun, SourceHistory } from './history.ts';

const SOURCE_RUNS = statement('clickhouse', 'what-if/source-runs');
// Grouped, because a few long rows are read much faster than one for each source.
const SCHEDULES = `SELECT schedule_period, is_period_locked, json_agg(source_id) AS source_ids
  FROM schedule_policy WHERE package_id = $1 GROUP BY schedule_period, is_period_locked`;

/** Far enough to find the run before for a source on the slowest period that ran a little late. */
export const LOOK_BACK_DAYS = 35;
const NO_PERIOD = -1;

type PackedRun = [
  at: number,
  hasSucceeded: 0 | 1,
  period: SchedulePeriod | typeof NO_PERIOD,
  listed: number,
  rejected: number,
  passed: number,
  ingested: number,
];

interface SourceRow {
  source_id: string;
  runs: PackedRun[];
  unjudged_count: number;
  previous_run_at: number | null;
  next_run_period: SchedulePeriod | null;
}

interface ScheduleGroup {
  schedule_period: SchedulePeriod;
  is_period_locked: boolean;
  source_ids: string[];
}

const unpack = ([at, hasSucceeded, period, listed, rejected, passed, ingested]: PackedRun): RecordedRun => ({
  at,
  hasSucceeded: hasSucceeded === 1,
  period: period === NO_PERIOD ? null : period,
  listed,
  rejected,
  passed,
  ingested,
});

/** Every source that ran in the range, deleted ones too. */
export async function readHistories(
  { db, clickhouse }: Pick<Stores, 'db' | 'clickhouse'>,
  packageId: string,
  range: DayRange,
): Promise<SourceHistory[]> {
  const parameters = { package_id: packageId, ...range, look_back_to: addDays(range.from, -LOOK_BACK_DAYS) };
  const [rows, groups] = await Promise.all([
    clickhouse.query<SourceRow>(SOURCE_RUNS, parameters),
    db.query<ScheduleGroup>(SCHEDULES, [packageId]),
  ]);
  const schedules = new Map(groups.flatMap((group) => group.source_ids.map((id) => [id, group] as const)));
  return rows.flatMap((row) => {
    const schedule = schedules.get(row.source_id);
    if (!schedule) return [];
    return {
      sourceId: row.source_id,
      runs: row.runs.map(unpack),
      previousRunAt: row.previous_run_at,
      finalPeriod: row.next_run_period ?? schedule.schedule_period,
      isLocked: schedule.is_period_locked,
      hasPassCounts: row.unjudged_count === 0,
    };
  });
}
