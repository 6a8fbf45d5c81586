import { addDays, businessDayOf, countDays, type DayRange } from '../../core/business-day.ts';
import {
  DEFAULT_SAVINGS_DAYS,
  MOST_SAVINGS_DAYS,
  SAVINGS_ASSUMPTIONS,
  type Savings,
  type SavingsFigures,
  type SavingsQuery,
} from '../../core/contracts/forecast.ts';
import { requireForwardRange } from '../../core/day-span.ts';
import { AppError } from '../../core/errors.ts';
import { groupBy } from '../../core/group-by.ts';
import { sumOf } from '../../core/sum.ts';
import { PLATFORMS } from '../../core/vocabulary.ts';
import type { SchedulerContext } from '../../scheduler/schedule-lock.ts';
import { readPastDays, type PastDay } from './past-days.ts';
import { inSnapshot, readPackageState } from './snapshot.ts';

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
