import { DAY, HOUR } from './clock.ts';

/** A calendar day in Singapore, as `YYYY-MM-DD`. */
export type BusinessDay = string;

export interface DayRange {
  from: BusinessDay;
  to: BusinessDay;
}

export const BUSINESS_TIME_ZONE = 'Asia/Singapore';

// Singapore has been at UTC+8, without summer time, since this day; earlier runs are not counted.
export const FIRST_BUSINESS_DAY: BusinessDay = '1982-01-02';
const UTC_OFFSET = 8 * HOUR;
const SEALED_AFTER_MIDNIGHT = 2 * HOUR;

/** ISO 8601 with Singapore's offset: the form of every time that the API returns. */
export const toBusinessTime = (time: Date | number): string =>
  new Date(Number(time) + UTC_OFFSET).toISOString().replace('Z', '+08:00');

export const businessDayOf = (time: Date | number): BusinessDay => toBusinessTime(time).slice(0, 10);

export const startOfDay = (day: BusinessDay): Date => new Date(`${day}T00:00:00+08:00`);

export const addDays = (day: BusinessDay, days: number): BusinessDay =>
  businessDayOf(startOfDay(day).getTime() + days * DAY);

export const countDays = ({ from, to }: DayRange): number =>
  (startOfDay(to).getTime() - startOfDay(from).getTime()) / DAY + 1;

export const daysOf = (range: DayRange): BusinessDay[] =>
  Array.from({ length: countDays(range) }, (_, index) => addDays(range.from, index));

/** "Last 7 days": the given day and the six before it. */
export const weekEnding = (to: BusinessDay): DayRange => ({ from: addDays(to, -6), to });

export const sealTimeOf = (day: BusinessDay): Date => new Date(startOfDay(day).getTime() + DAY + SEALED_AFTER_MIDNIGHT);

export const lastDayDueForSeal = (now: Date): BusinessDay => businessDayOf(now.getTime() - DAY - SEALED_AFTER_MIDNIGHT);
