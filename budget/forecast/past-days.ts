import { daysOf, startOfDay, type DayRange } from '../../core/business-day.ts';
import { DAY } from '../../core/clock.ts';
import { spanOf } from '../../core/day-span.ts';
import { groupBy } from '../../core/group-by.ts';
import { sumOf } from '../../core/sum.ts';
import type { Platform } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';

const PERIODS = statement('postgres', 'budget/savings-periods');
const SWITCHES = statement('postgres', 'budget/savings-switches');
const TASKS = statement('postgres', 'budget/savings-tasks');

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
export interface PastDay extends Load {
  business_day: string;
  platform: Platform;
  tasks: number;
  isOutage: boolean;
}

export async function readPastDays(
  db: Queryable,
  packageId: string,
  range: DayRange,
  platforms: readonly Platform[],
): Promise<PastDay[]> {
  const parameters = [packageId, ...spanOf(range)];
  const periods = groupBy(await db.query<PeriodRow>(PERIODS, parameters), (row) => `${row.platform} ${row.day}`);
  const tasks = groupBy(await db.query<TaskRow>(TASKS, parameters), (row) => row.platform);
  const switches = await db.query<SwitchRow>(SWITCHES, [packageId]);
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
