import {
  addDays,
  businessDayOf,
  countDays,
  daysOf,
  requireForwardRange,
  spanOf,
  startOfDay,
  type DayRange,
} from '../core/calendar.ts';
import { DAY } from '../core/clock.ts';
import { groupBy, sumOf } from '../core/collections.ts';
import {
  DEFAULT_SAVINGS_DAYS,
  MOST_SAVINGS_DAYS,
  SAVINGS_ASSUMPTIONS,
  type Savings,
  type SavingsFigures,
  type SavingsQuery,
} from '../core/contracts/forecast.ts';
import { AppError } from '../core/errors.ts';
import { PLATFORMS, type Platform } from '../core/vocabulary.ts';
import type { Queryable } from '../infra/postgres/database.ts';
import { longStatement, sql } from '../infra/postgres/sql.ts';
import { IS_SCHEDULED } from '../scheduler/due-tasks.ts';
import type { SchedulerContext } from '../scheduler/schedule-lock.ts';
import { inSnapshot, readPackageState } from './forecast.ts';

const periodsSql = longStatement<{ packageId: string; start: Date | null; end: Date | null }>('budget/savings-periods');

/** The tasks that a package used on past days, against crawling each of its recurring sources daily. */
export function readSavings(
  { db, clock }: SchedulerContext,
  package_id: string,
  query: SavingsQuery,
): Promise<Savings> {
  return inSnapshot(db, async (tx) => {
    const { is_sample } = await readPackageState(tx, package_id);
    const range = resolvePastRange(clock.now(), query);
    const past = await readPastDays(tx, package_id, range, query.platform ? [query.platform] : PLATFORMS);
    return {
      package_id,
      is_sample,
      ...range,
      measured: measure(past),
      estimated: estimateCauses(past),
      assumptions: [...SAVINGS_ASSUMPTIONS],
      days: [...groupBy(past, (day) => day.business_day)].map(([business_day, ofDay]) => ({
        business_day,
        ...measure(ofDay),
        outage_platforms: ofDay.filter((day) => day.isOutage).map((day) => day.platform),
      })),
    };
  });
}

/** Today is left out: its tasks that are still to start would pass for saved ones. */
function resolvePastRange(now: Date, query: SavingsQuery): DayRange {
  requireForwardRange(query);
  const yesterday = addDays(businessDayOf(now), -1);
  const to = query.to && query.to < yesterday ? query.to : yesterday;
  const range = { from: query.from ?? addDays(to, 1 - DEFAULT_SAVINGS_DAYS), to };
  if (range.from > to) {
    throw new AppError('invalid', 'INVALID_RANGE', `Savings count only days that are over. The last is ${yesterday}.`);
  }
  if (countDays(range) > MOST_SAVINGS_DAYS) {
    throw new AppError('invalid', 'INVALID_RANGE', `Savings cover at most ${MOST_SAVINGS_DAYS} days at a time.`);
  }
  return range;
}

function measure(days: PastDay[]): SavingsFigures['measured'] {
  const daily_task_count = sumOf(days, (day) => day.sources);
  const task_count = sumOf(days, (day) => day.tasks);
  return { daily_task_count, task_count, difference: daily_task_count - task_count };
}

function estimateCauses(days: PastDay[]): SavingsFigures['estimated'] {
  // Crawling daily would have started nothing in an outage either.
  const working = days.filter((day) => !day.isOutage);
  const saved_by_ladder = Math.round(sumOf(working, (day) => day.atSetPeriods - day.atPeriodsInForce));
  const saved_by_set_periods = Math.round(sumOf(working, (day) => day.sources - day.atSetPeriods));
  return {
    saved_by_ladder,
    saved_by_set_periods,
    lost_to_outages: sumOf(days, (day) => (day.isOutage ? day.sources : 0)),
    other: measure(working).difference - saved_by_ladder - saved_by_set_periods,
  };
}

// Days count from 0 at the start of the range.
interface PeriodRow {
  platform: Platform;
  day: number;
  set_period: number;
  period: number;
  growth: number;
}

interface SwitchRow {
  at: string;
  is_paused: boolean | null;
  enabled_platforms: Platform[] | null;
}

interface TaskRow {
  platform: Platform;
  due_day: number;
  start_day: number | null;
  task_count: number;
}

/** Recurring sources, and the tasks that they need in a day at the operator's periods and at those in force. */
interface Load {
  sources: number;
  atSetPeriods: number;
  atPeriodsInForce: number;
}

const NO_LOAD: Load = { sources: 0, atSetPeriods: 0, atPeriodsInForce: 0 };

/** One platform of a package on one day. The load is as it stood at the day's end. */
interface PastDay extends Load {
  business_day: string;
  platform: Platform;
  tasks: number;
  isOutage: boolean;
}

async function readPastDays(
  db: Queryable,
  packageId: string,
  range: DayRange,
  platforms: readonly Platform[],
): Promise<PastDay[]> {
  const [start, end] = spanOf(range);
  const periodRows = await db.query<PeriodRow>(periodsSql({ packageId, start, end }));
  const periods = groupBy(periodRows, (row) => `${row.platform} ${row.day}`);
  const tasks = groupBy(await readTasks(db, packageId, range), (row) => row.platform);
  const switches = await readSwitches(db, packageId);
  const days = daysOf(range).map((business_day) => ({ business_day, running: runningAtEndOf(business_day, switches) }));

  return platforms.flatMap((platform) => {
    const work = tasks.get(platform) ?? [];
    let published = NO_LOAD;
    return days.map(({ business_day, running }, day) => {
      published = (periods.get(`${platform} ${day}`) ?? []).reduce(grow, published);
      const load = running.includes(platform) ? published : NO_LOAD;
      const started = sumOf(work, (row) => (row.start_day === day ? row.task_count : 0));
      const isWorkLeft = work.some((row) => row.due_day <= day && day < (row.start_day ?? Infinity));
      const isOutage = load.sources > 0 && started === 0 && isWorkLeft;
      return { ...load, business_day, platform, tasks: started, isOutage };
    });
  });
}

/** Recurring tasks by the day when they fell due and the day when they started, which is null while they wait. */
function readTasks(db: Queryable, packageId: string, range: DayRange): Promise<TaskRow[]> {
  const [from, end] = spanOf(range);
  const start = sql`${from}::timestamptz`;
  return db.query(sql`
    WITH daily AS (
      -- Grouped by the day's start, which is found several times faster than its number.
      SELECT platform, date_bin('1 day', scheduled_at, ${start}) AS due_on,
        date_bin('1 day', CASE
          -- Most tasks close on the day when they fell due, and need no look at their lease.
          WHEN date_bin('1 day', closed_at, ${start}) = date_bin('1 day', scheduled_at, ${start}) THEN scheduled_at
          ELSE (SELECT leased_at FROM run_lease WHERE task_id = task.task_id AND attempt = 1 LIMIT 1)
        END, ${start}) AS started_on,
        count(*) AS task_count
      FROM task
      WHERE package_id = ${packageId} AND coalesce(closed_at, 'infinity') >= ${start} AND scheduled_at < ${end}
        AND schedule_period_before > 0
      GROUP BY 1, 2, 3
      UNION ALL
      SELECT platform, due_on, started_on, task_count FROM expired_task_count
      WHERE package_id = ${packageId} AND closed_on >= ${start} AND due_on < ${end}
    )
    SELECT platform, date_part('epoch', due_on - ${start}) / 86400 AS due_day,
      date_part('epoch', started_on - ${start}) / 86400 AS start_day, task_count
    FROM daily
    UNION ALL
    SELECT platform, floor(date_part('epoch', min(leasable_at) - ${start}) / 86400), NULL, count(*)
    FROM schedule_policy
    WHERE package_id = ${packageId} AND ${IS_SCHEDULED} AND open_task_id IS NULL AND leasable_at < ${end}
      AND schedule_period > 0
    GROUP BY platform`);
}

/** The package's pauses, resumptions and changes of platforms, oldest first. Null means no change. */
function readSwitches(db: Queryable, packageId: string): Promise<SwitchRow[]> {
  return db.query(sql`
    SELECT created_at AS at, action = 'package.pause' AS is_paused, NULL AS enabled_platforms,
      audit_id, 0 AS version_number
    FROM operation_audit
    WHERE package_id = ${packageId} AND action IN ('package.pause', 'package.resume')
    UNION ALL
    SELECT published_at, NULL, enabled_platforms, NULL, version_number
    FROM package_version
    WHERE package_id = ${packageId} AND published_at IS NOT NULL
    ORDER BY at, audit_id, version_number`);
}

const grow = (load: Load, { growth, set_period, period }: PeriodRow): Load => ({
  sources: load.sources + growth,
  atSetPeriods: load.atSetPeriods + growth / set_period,
  atPeriodsInForce: load.atPeriodsInForce + growth / period,
});

function runningAtEndOf(day: string, switches: SwitchRow[]): Platform[] {
  const end = startOfDay(day).getTime() + DAY;
  const past = switches.filter(({ at }) => Date.parse(at) < end);
  if (past.findLast((row) => row.is_paused !== null)?.is_paused) return [];
  return past.findLast((row) => row.enabled_platforms !== null)?.enabled_platforms ?? [];
}
