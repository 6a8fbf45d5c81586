// How one range of days is set against another. Explore, Explain, the overview and alerts share these rules.
import { addDays, businessDayOf, countDays, startOfDay, type DayRange } from './calendar.ts';

/** A range of days that may end before its last day does. */
export interface Span extends DayRange {
  /** A moment of the day `to`. Only runs that had started by then count. */
  until?: Date;
}

/** As many days, just before. */
export const rangeBefore = (range: DayRange): DayRange => ({
  from: addDays(range.from, -countDays(range)),
  to: addDays(range.from, -1),
});

/**
 * An unfinished day is never compared with a whole one. While `range` holds today, `compare` ends as far from its own
 * start as now is from the start of `range`: today until 14:07 stands against the matching day until 14:07.
 */
export function cutComparison(range: DayRange, { from, to }: DayRange, now: Date): Span {
  const today = businessDayOf(now);
  const until = new Date(Number(startOfDay(from)) + Number(now) - Number(startOfDay(range.from)));
  const lastDay = businessDayOf(until);
  return range.from <= today && today <= range.to && lastDay <= to ? { from, to: lastDay, until } : { from, to };
}
