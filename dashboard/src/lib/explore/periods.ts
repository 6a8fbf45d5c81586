// The API leaves out periods without runs, and a chart must not.
import { addDays, countDays, daysOf, type BusinessDay, type DayRange } from '../../../../core/calendar.ts';
import type { Explore, ExploreFigures, ExploreRow } from '../../../../core/contracts/explore.ts';
import type { ExploreMeasure } from '../../../../core/figures.ts';
import { calendarPeriod } from '../range-presets.ts';
import type { Scope } from './scope.ts';
import type { Interval } from './view.ts';

export interface Period {
  /** Its month, its first day or its first moment, which is how event markers name periods. */
  key: string;
  /** Those of its days that are in the range. */
  days: DayRange;
  /** From `00` to `23`, in a chart by hour. */
  hour?: string;
  /** `cut` is a period of which the range holds only a part. */
  state: 'whole' | 'unfinished' | 'cut';
}

const HOURS = Array.from({ length: 24 }, (_, hour) => String(hour).padStart(2, '0'));
const hourKey = (day: BusinessDay, hour: string) => `${day}T${hour}:00:00+08:00`;

function overlap(a: DayRange, b: DayRange): DayRange | null {
  const days = { from: a.from > b.from ? a.from : b.from, to: a.to < b.to ? a.to : b.to };
  return days.from <= days.to ? days : null;
}

/** The periods of the range that have begun, oldest first. */
export function periodsOf(
  { range, today }: Pick<Scope, 'range' | 'today'>,
  interval: Interval,
  currentHour = '23',
): Period[] {
  const begun = overlap(range, { from: range.from, to: today });
  if (!begun) return [];
  if (interval === 'hour') {
    return daysOf(begun).flatMap((day) =>
      HOURS.filter((hour) => day < today || hour <= currentHour).map((hour) => ({
        key: hourKey(day, hour),
        days: { from: day, to: day },
        hour,
        state: day === today && hour === currentHour ? 'unfinished' : 'whole',
      })),
    );
  }
  const periods: Period[] = [];
  for (let from = begun.from; from <= begun.to;) {
    const whole = interval === 'day' ? { from, to: from } : calendarPeriod(interval, from);
    const days = { from, to: whole.to < begun.to ? whole.to : begun.to };
    const isCut = days.from !== whole.from || days.to !== whole.to;
    const key = interval === 'month' ? from.slice(0, 7) : whole.from;
    periods.push({ key, days, state: days.to === today ? 'unfinished' : isCut ? 'cut' : 'whole' });
    from = addDays(whole.to, 1);
  }
  return periods;
}

/** The periods of a range that was cut at `until`, to match a comparison that holds today. */
export const periodsUntil = (range: DayRange, until: string, interval: Interval): Period[] =>
  periodsOf({ range, today: range.to }, interval, until.slice(11, 13)).map((period) =>
    period.state === 'unfinished' ? { ...period, state: 'cut' } : period,
  );

const monthNumber = (day: BusinessDay) => Number(day.slice(0, 4)) * 12 + Number(day.slice(5, 7));

/** The days of the comparison that the API lines up with a period, if it has any. */
export function comparedDays({ range, interval }: Scope, compare: DayRange, { days }: Period): DayRange | null {
  if (interval === 'month' && range.from.endsWith('-01') && compare.from.endsWith('-01'))
    return overlap(calendarPeriod('month', days.from, monthNumber(range.from) - monthNumber(compare.from)), compare);
  const whole = interval === 'week' || interval === 'month' ? calendarPeriod(interval, days.from) : days;
  const shift = countDays({ from: range.from, to: compare.from }) - 1;
  return overlap({ from: addDays(whole.from, shift), to: addDays(whole.to, shift) }, compare);
}

const keyOf = ({ business_day, hour, week, month }: ExploreRow) =>
  business_day && hour ? hourKey(business_day, hour) : (business_day ?? week ?? month);

/** Without runs every count is 0, and there is no rate. */
export const figureOf = (figures: ExploreFigures | undefined, measure: ExploreMeasure): number | null =>
  figures ? (figures[measure] ?? null) : measure === 'ingest_rate' ? null : 0;

/** The answer's row for each period. One without runs has none. */
export function rowsOfPeriods(periods: Period[], { rows }: Pick<Explore, 'rows'>): (ExploreRow | undefined)[] {
  const byKey = new Map(rows.map((row) => [keyOf(row), row]));
  return periods.map(({ key }) => byKey.get(key));
}

/** The periods of an answer by the scope's interval. */
export const periodsOfAnswer = (scope: Scope, { range }: Explore, currentHour: string): Period[] =>
  range.until ? periodsUntil(range, range.until, scope.interval) : periodsOf(scope, scope.interval, currentHour);

/** A sparkline's values. A period that is not whole would look like a fall, and a sparkline has no way to mark it. */
export function sparkOf(periods: Period[], data: Explore, measure: ExploreMeasure): number[] | null {
  const whole = periods.filter(({ state }) => state === 'whole');
  const values = rowsOfPeriods(whole, data).flatMap((row) => figureOf(row, measure) ?? []);
  if (measure === 'ingest_rate') return values.length > 1 ? values.map((rate) => rate * 100) : null;
  return values.length > 1 && values.length === whole.length ? values : null;
}
