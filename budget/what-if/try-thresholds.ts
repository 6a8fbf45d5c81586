import { foundPackage } from '../../catalog/packages/read-packages.ts';
import { addDays, countDays, startOfDay, type DayRange } from '../../core/calendar.ts';
import type { Clock } from '../../core/clock.ts';
import {
  WHAT_IF_DEFAULT_DAYS,
  WHAT_IF_MOST_DAYS,
  type WhatIf,
  type WhatIfQuery,
  type YieldThresholds,
} from '../../core/contracts/what-if.ts';
import { AppError } from '../../core/errors.ts';
import { completeRules, type PackageRules } from '../../core/package-rules.ts';
import type { SchedulePeriod } from '../../core/vocabulary.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { resolveDayRange } from '../../warehouse/read/query.ts';
import { modelThresholds } from './model.ts';
import type { RecordedRun, SourceHistory } from './timeline.ts';

/** Replays a package's recorded runs under its published rules, and under the tried thresholds and its draft's limit. */
export async function tryThresholds(
  context: Pick<Stores, 'db' | 'clickhouse' | 'clock'>,
  packageId: string,
  query: WhatIfQuery,
): Promise<WhatIf> {
  const now = context.clock.now();
  const range = rangeOf(query, context.clock);
  const versions = await context.db.query<Record<'published' | 'draft', PackageRules>>(sql`
    SELECT coalesce(published.rules, draft.rules) AS published, coalesce(draft.rules, published.rules) AS draft
    FROM strategy_package p
    LEFT JOIN package_version published ON published.version_id = p.version_id
    LEFT JOIN package_version draft ON draft.package_id = p.package_id AND draft.published_at IS NULL
    WHERE p.package_id = ${packageId} AND p.deleted_at IS NULL`);
  const { published, draft } = foundPackage(versions, packageId);
  const question = {
    present: published,
    tried: { ...thresholdsOf(query, draft), listing_limit: completeRules(draft).listing_limit },
    listingLimit: completeRules(published).listing_limit,
    endsAt: Math.min(now.getTime(), startOfDay(addDays(range.to, 1)).getTime()),
  };
  return { ...range, ...modelThresholds(await readHistories(context, packageId, range), question) };
}

function rangeOf(query: WhatIfQuery, clock: Clock): DayRange {
  const range = resolveDayRange(clock, query, WHAT_IF_DEFAULT_DAYS);
  const days = countDays(range);
  if (days <= WHAT_IF_MOST_DAYS) return range;
  const message = `The range has ${days} days, and at most ${WHAT_IF_MOST_DAYS} can be replayed.`;
  throw new AppError('invalid', 'RANGE_TOO_LONG', message);
}

function thresholdsOf(query: WhatIfQuery, draft: YieldThresholds): YieldThresholds {
  const low = query.low_yield_threshold ?? draft.low_yield_threshold;
  const high = query.high_yield_threshold ?? draft.high_yield_threshold;
  if (low <= high) return { low_yield_threshold: low, high_yield_threshold: high };
  const message = `The low-yield threshold (${low}) is over the high-yield threshold (${high}).`;
  throw new AppError('invalid', 'INVALID_THRESHOLDS', message);
}

// One row for each source that ran in the range. A run's time is its scheduled one plus the whole days that it was
// late, so that the minutes for which it queued do not read as a change of period.
const SOURCE_RUNS = `
  WITH
    toUnixTimestamp64Milli(started_at) AS started,
    least(started, ifNull(toUnixTimestamp64Milli(scheduled_at), started)) AS scheduled,
    started - (started - scheduled) % 86400000 AS ran_at,
    business_day BETWEEN {from: Date} AND {to: Date} AS is_in_range,
    status = 'succeeded' AS has_succeeded
  SELECT source_id, toBool(any(source_type) = 'account') AS is_account,
    -- In the order of PackedRun.
    arraySort(groupArrayIf([
      ran_at, has_succeeded, ifNull(toInt64(schedule_period_before), -1), candidate_count,
      if(canonical_gaps > 0, 0, greatest(0, canonical_count - business_pass_count)),
      if(has_succeeded, business_pass_count, asset_write_count), ingested_count
    ], is_in_range)) AS runs,
    countIf(is_in_range AND has_succeeded AND business_pass_gaps > 0) AS unjudged_count,
    maxOrNullIf(ran_at, business_day < {from: Date} AND has_succeeded) AS previous_run_at,
    argMinIf(schedule_period_before, started, business_day > {to: Date}) AS next_run_period
  FROM run_total FINAL
  WHERE package_id = {package_id: String} AND business_day >= {look_back_to: Date} AND run_count > 0
  GROUP BY source_id
  HAVING notEmpty(runs)
  ORDER BY source_id`;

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
  is_account: boolean;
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
async function readHistories(
  { db, clickhouse }: Pick<Stores, 'db' | 'clickhouse'>,
  packageId: string,
  range: DayRange,
): Promise<SourceHistory[]> {
  const parameters = { package_id: packageId, ...range, look_back_to: addDays(range.from, -LOOK_BACK_DAYS) };
  const [rows, groups] = await Promise.all([
    clickhouse.query<SourceRow>(SOURCE_RUNS, parameters),
    // Grouped, because a few long rows are read much faster than one for each source.
    db.query<ScheduleGroup>(sql`
      SELECT schedule_period, is_period_locked, json_agg(source_id) AS source_ids
      FROM schedule_policy WHERE package_id = ${packageId} GROUP BY schedule_period, is_period_locked`),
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
      isAccount: row.is_account,
      isLocked: schedule.is_period_locked,
      hasPassCounts: row.unjudged_count === 0,
    };
  });
}
