// A view on a given day: the days that its presets mean, and the requests that answer its parts.
import { countDays, FIRST_BUSINESS_DAY, type BusinessDay, type DayRange } from '../../../../core/calendar.ts';
import { rangeBefore } from '../../../../core/comparison.ts';
import type { ExploreRequest, ExploreSort } from '../../../../core/contracts/explore.ts';
import type { Dimension, ExploreMeasure } from '../../../../core/figures.ts';
import { calendarPeriod, rangeOfPreset, type CalendarUnit } from '../range-presets.ts';
import { INTERVALS, withoutFilter, type ExploreView, type Interval, type RankedDimension } from './view.ts';

export interface Scope extends Omit<ExploreView, 'range' | 'compare' | 'interval'> {
  today: BusinessDay;
  range: DayRange;
  compare: DayRange | null;
  interval: Interval;
}

/** With more days than these, a chart has more points than pixels. */
const MOST_DAYS: Partial<Record<Interval, number>> = { hour: 31, day: 731 };

export const intervalsFor = (range: DayRange): Interval[] =>
  INTERVALS.filter((interval) => countDays(range) <= (MOST_DAYS[interval] ?? Infinity));

function usualInterval(range: DayRange): Interval {
  const days = countDays(range);
  return days <= 2 ? 'hour' : days <= 92 ? 'day' : days <= 366 ? 'week' : 'month';
}

const CALENDAR_UNITS: CalendarUnit[] = ['week', 'month', 'quarter'];

function comparisonOf(view: ExploreView, range: DayRange, today: BusinessDay): DayRange | null {
  if (view.compare === 'none') return null;
  // This week stands against last week from its Monday, not against the few days before.
  const unit = CALENDAR_UNITS.find((one) => view.range === `this_${one}` || view.range === `last_${one}`);
  const before = unit ? calendarPeriod(unit, range.from, 1) : rangeBefore(range);
  const { from, to } = view.compare === 'before' ? before : view.compare;
  return from < FIRST_BUSINESS_DAY || from > today ? null : { from, to: to < today ? to : today };
}

export function scopeOf(view: ExploreView, today: BusinessDay): Scope {
  const range = typeof view.range === 'string' ? rangeOfPreset(view.range, today) : view.range;
  const interval = intervalsFor(range).find((one) => one === view.interval) ?? usualInterval(range);
  return { ...view, today, range, compare: comparisonOf(view, range, today), interval };
}

export const INTERVAL_DIMENSIONS: Record<Interval, Dimension[]> = {
  hour: ['business_day', 'hour'],
  day: ['business_day'],
  week: ['week'],
  month: ['month'],
};

export const requestOf = (
  { range, compare, filters }: Scope,
  measures: ExploreMeasure[],
  dimensions: Dimension[],
): ExploreRequest => ({
  measures,
  dimensions,
  ...range,
  filters,
  ...(compare && { compare }),
});

export function sortOf({ measure: by, order, compare }: Scope): ExploreSort {
  if (order === 'largest' || !compare) return { by, direction: 'desc', of: 'value' };
  return { by, direction: order === 'rise' ? 'desc' : 'asc', of: 'change' };
}

/** A leaderboard ignores its own filter, so that the values beside a chosen one stay in view. */
export const leaderboardRequest = (scope: Scope, dimension: RankedDimension, limit: number): ExploreRequest => ({
  ...requestOf({ ...scope, filters: withoutFilter(scope.filters, dimension) }, [scope.measure], [dimension]),
  sort: sortOf(scope),
  limit,
});

export const pivotDimensions = ({ pivot: { rows, subrows, columns } }: Scope): Dimension[] =>
  subrows ? [rows, subrows, columns] : [rows, columns];

/** Rates do not add up, so a pivot of them sums the two counts behind each. */
export const pivotRequest = (scope: Scope): ExploreRequest =>
  requestOf(
    scope,
    scope.measure === 'ingest_rate' ? ['ingested_count', 'candidate_count'] : [scope.measure],
    pivotDimensions(scope),
  );
