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

/** While `other` holds today, the days end as far from their own start as now is from the start of `other`. */
function cutToMatch({ from, to }: DayRange, other: DayRange, now: Date): Span {
  const today = businessDayOf(now);
  const until = new Date(Number(startOfDay(from)) + Number(now) - Number(startOfDay(other.from)));
  const lastDay = businessDayOf(until);
  const isCut = other.from <= today && today <= other.to && until < now && lastDay <= to;
  return isCut ? { from, to: lastDay, until } : { from, to };
}

/**
 * An unfinished day is never compared with a whole one: today until 14:07 stands against the matching day until 14:07,
 * whichever side holds it. Only the side that starts earlier can be cut.
 */
export const cutComparison = (range: DayRange, compare: DayRange, now: Date): { range: Span; compare: Span } => ({
  range: cutToMatch(range, compare, now),
  compare: cutToMatch(compare, range, now),
});
