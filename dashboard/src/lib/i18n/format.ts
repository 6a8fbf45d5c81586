import type { BUSINESS_TIME_ZONE, BusinessDay, DayRange } from '$core/calendar';
import { LANGUAGE_TAGS, type Language } from '$core/language';
import { locale } from './locale';

export const DASH = '–';

// Every page loads this file, and importing the calendar would add luxon's 22 KB to the overview.
const timeZone: typeof BUSINESS_TIME_ZONE = 'Asia/Singapore';

function perLocale<Format>(create: (tag: string) => Format): () => Format {
  const formats: Partial<Record<Language, Format>> = {};
  return () => (formats[locale.current] ??= create(LANGUAGE_TAGS[locale.current]));
}
const numbers = (options?: Intl.NumberFormatOptions) => perLocale((tag) => new Intl.NumberFormat(tag, options));
const dates = (options: Intl.DateTimeFormatOptions) =>
  perLocale((tag) => new Intl.DateTimeFormat(tag, { timeZone, ...options }));

const whole = numbers();
const compact = numbers({ notation: 'compact', maximumFractionDigits: 1 });
const percent = numbers({ style: 'percent', minimumFractionDigits: 1 });
const shortDay = dates({ month: 'short', day: 'numeric' });
const longDay = dates({ year: 'numeric', month: 'short', day: 'numeric', weekday: 'short' });
// Swedish writes a time as ISO 8601 does.
const isoTime = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'medium' });

export const formatCount = (count: number): string => whole().format(count);
export const formatCompact = (count: number): string => compact().format(count);
export const formatRate = (rate: number | null): string => (rate === null ? DASH : percent().format(rate));
export const formatShare = (part: number, total: number): string => formatRate(total === 0 ? null : part / total);

// A bare date is read as midnight in UTC, which falls on the same day in Singapore.
export const formatDay = (day: BusinessDay): string => shortDay().format(new Date(day));
export const formatRange = ({ from, to }: DayRange): string =>
  from === to ? formatDay(from) : `${formatDay(from)} – ${formatDay(to)}`;
export const formatLongDay = (day: BusinessDay): string => longDay().format(new Date(day));

/** `2026-03-10 12:00` in Singapore: the same in both languages, and it lines up in a column. */
export const formatTime = (time: string | null): string =>
  time === null ? DASH : isoTime.format(Date.parse(time)).slice(0, 16);

export const formatClock = (time: number): string => isoTime.format(time).slice(11);
