// When schedules fall due, counted in groups. Daily budgets and the forecast both count this way, so they agree.
import { addDays, businessDayOf, startOfDay } from '../core/calendar.ts';
import { nextRunAt } from '../core/ladder.ts';
import { PRIORITIES, type Platform, type Priority, type SchedulePeriod } from '../core/vocabulary.ts';
import type { Queryable } from '../infra/postgres/database.ts';
import { sql, type Sql } from '../infra/postgres/sql.ts';

/** The schedules that are handed out when they fall due. The queue's partial indexes have this condition. */
export const IS_SCHEDULED = sql`enabled AND status IN ('pending', 'active')`;

/** A time as milliseconds, which is cheaper to read for many rows than its text. */
export const epochMs = (time: Sql): Sql => sql`round(date_part('epoch', ${time}) * 1000)`;

/** Sources whose tasks fall on the same days. */
export interface Cohort {
  schedule_period: SchedulePeriod;
  /** When one of them is due, or was, in milliseconds. */
  anchor: number;
  /** The task at the anchor is open, and has been charged to the budget. */
  is_started: boolean;
  source_count: number;
}

/** The columns of a `Cohort`, from rows that are grouped by `cohortKey`. */
export const COHORT_COLUMNS = sql`
  schedule_period, is_started, ${epochMs(sql`min(anchor)`)} AS anchor, count(*) AS source_count`;

/** The anchors of a cohort share a business day, and are all before or all after the present time of day. */
export const cohortKey = (now: Date): Sql => sql`
  schedule_period, is_started,
  floor(date_part('epoch', anchor - ${startOfDay(businessDayOf(now))}::timestamptz) / 86400),
  floor(date_part('epoch', ${now}::timestamptz - anchor) / 86400)`;

/** When a cohort's tasks start, from now until `end`, if each starts as soon as it is due. */
export function* startsOf(
  { anchor, schedule_period, is_started }: Cohort,
  now: number,
  end: number,
): Generator<number> {
  let start = is_started ? nextRunAt(anchor, schedule_period, now) : Math.max(anchor, now);
  while (start !== null && start < end) {
    yield start;
    start = nextRunAt(anchor, schedule_period, start);
  }
}

/**
 * The tasks that are still to start today. One that is late can be followed by its source's next on the same day.
 * Counting a priority may stop at `enough`.
 */
export async function countDueToday(
  db: Queryable,
  platform: Platform,
  now: Date,
  enough: number | null = null,
): Promise<Record<Priority, number>> {
  const tomorrow = startOfDay(addDays(businessDayOf(now), 1));
  const cohorts = await db.query<Cohort & { priority: Priority }>(sql`
    SELECT priority, ${COHORT_COLUMNS}
    FROM (
      SELECT waiting.*
      FROM unnest(${PRIORITIES}::text[]) AS wanted_priority
      CROSS JOIN LATERAL (
        SELECT priority, schedule_period, false AS is_started, leasable_at AS anchor FROM schedule_policy
        WHERE ${IS_SCHEDULED} AND open_task_id IS NULL AND leasable_at < ${tomorrow} AND NOT is_sample
          AND platform = ${platform} AND source_type IN ('query', 'account') AND priority = wanted_priority
        LIMIT ${enough}
      ) waiting
      UNION ALL
      SELECT policy.priority, policy.schedule_period, true, task.scheduled_at
      FROM task JOIN schedule_policy policy USING (source_id)
      WHERE task.closed_at IS NULL AND task.platform = ${platform}
        AND policy.enabled AND policy.status = 'active' AND NOT policy.is_sample
    ) due
    GROUP BY priority, ${cohortKey(now)}`);
  const counts = { high: 0, normal: 0, low: 0 };
  for (const cohort of cohorts) {
    counts[cohort.priority] += cohort.source_count * [...startsOf(cohort, now.getTime(), tomorrow.getTime())].length;
  }
  return counts;
}
