import { DateTime, FixedOffsetZone } from 'luxon';
import { AppError } from './errors.ts';

/** A calendar day in Singapore, as `YYYY-MM-DD`. */
export type BusinessDay = string;

export interface DayRange {
  from: BusinessDay;
  to: BusinessDay;
}

export const BUSINESS_TIME_ZONE = 'Asia/Singapore';

// Singapore has been at UTC+8, without summer time, since this day; earlier runs are not counted.
export const FIRST_BUSINESS_DAY: BusinessDay = '1982-01-02';
// The warehouse's dates end in the year after.
export const LAST_BUSINESS_DAY: BusinessDay = '2148-12-31';
// A fixed offset spares every conversion a look-up through Intl.
const IN_SINGAPORE = { zone: FixedOffsetZone.instance(8 * 60) };
const SEALED_AFTER = { days: 1, hours: 2 };

function valid(time: DateTime<true> | DateTime<false>): DateTime<true> {
  if (!time.isValid) throw new RangeError(`Invalid time: ${time.invalidExplanation ?? time.invalidReason}`);
  return time;
}

const at = (time: Date | number) => valid(DateTime.fromMillis(Number(time), IN_SINGAPORE));
const midnight = (day: BusinessDay) => valid(DateTime.fromISO(day, IN_SINGAPORE));

/** ISO 8601 with Singapore's offset: the form of every time that the API returns. */
export const toBusinessTime = (time: Date | number): string => at(time).toISO();

export const businessDayOf = (time: Date | number): BusinessDay => at(time).toISODate();

export const isBusinessDay = (text: string): boolean =>
  DateTime.fromFormat(text, 'yyyy-MM-dd').isValid && text >= FIRST_BUSINESS_DAY && text <= LAST_BUSINESS_DAY;

export const startOfDay = (day: BusinessDay): Date => midnight(day).toJSDate();

export const addDays = (day: BusinessDay, days: number): BusinessDay => midnight(day).plus({ days }).toISODate();

export const countDays = ({ from, to }: DayRange): number => midnight(to).diff(midnight(from), 'days').days + 1;

export const daysOf = (range: DayRange): BusinessDay[] =>
  Array.from({ length: countDays(range) }, (_, index) => addDays(range.from, index));

/** "Last 7 days": the given day and the six before it. */
export const weekEnding = (to: BusinessDay): DayRange => ({ from: addDays(to, -6), to });

export const sealTimeOf = (day: BusinessDay): Date => midnight(day).plus(SEALED_AFTER).toJSDate();

export const lastDayDueForSeal = (now: Date): BusinessDay => at(now).minus(SEALED_AFTER).toISODate();

type OpenRange = Partial<Record<'from' | 'to', BusinessDay | undefined>>;

export function requireForwardRange({ from, to }: OpenRange): void {
  if (from && to && from > to) throw new AppError('invalid', 'INVALID_RANGE', `from (${from}) is after to (${to}).`);
}

/** The first moment of `from` and the first after `to`. An end that is left open is null. */
export function spanOf({ from, to }: OpenRange): [start: Date | null, end: Date | null] {
  requireForwardRange({ from, to });
  return [from ? startOfDay(from) : null, to ? startOfDay(addDays(to, 1)) : null];
}
