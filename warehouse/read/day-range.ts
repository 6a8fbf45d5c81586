import { addDays, businessDayOf, type DayRange } from '../../core/business-day.ts';
import type { Clock } from '../../core/clock.ts';
import type { DayRangeQuery } from '../../core/contracts/figures.ts';
import { requireForwardRange } from '../../core/day-span.ts';

/** Fills in the defaults: `to` is today, and the range has `defaultDays`. */
export function resolveDayRange(clock: Clock, query: DayRangeQuery, defaultDays = 7): DayRange {
  const to = query.to ?? businessDayOf(clock.now());
  const range = { from: query.from ?? addDays(to, 1 - defaultDays), to };
  requireForwardRange(range);
  return range;
}
