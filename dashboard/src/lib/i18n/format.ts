import { BUSINESS_TIME_ZONE, startOfDay, toBusinessTime, type BusinessDay } from '$core/calendar';
import { LANGUAGE_TAGS, type Language } from '$core/language';
import { locale } from './locale';

export const DASH = '–';

function perLocale<Format>(create: (tag: string) => Format): () => Format {
  const formats: Partial<Record<Language, Format>> = {};
  return () => (formats[locale.current] ??= create(LANGUAGE_TAGS[locale.current]));
}
const numbers = (options?: Intl.NumberFormatOptions) => perLocale((tag) => new Intl.NumberFormat(tag, options));
const dates = (options: Intl.DateTimeFormatOptions) =>
  perLocale((tag) => new Intl.DateTimeFormat(tag, { timeZone: BUSINESS_TIME_ZONE, ...options }));

const whole = numbers();
const compact = numbers({ notation: 'compact', maximumFractionDigits: 1 });
const percent = numbers({ style: 'percent', minimumFractionDigits: 1 });
const shortDay = dates({ month: 'short', day: 'numeric' });
const longDay = dates({ year: 'numeric', month: 'short', day: 'numeric', weekday: 'short' });

export const formatCount = (count: number): string => whole().format(count);
export const formatCompact = (count: number): string => compact().format(count);
export const formatRate = (rate: number | null): string => (rate === null ? DASH : percent().format(rate));
export const formatShare = (part: number, total: number): string => formatRate(total === 0 ? null : part / total);

export const formatDay = (day: BusinessDay): string => shortDay().format(startOfDay(day));
export const formatLongDay = (day: BusinessDay): string => longDay().format(startOfDay(day));

/** `2026-03-10 12:00` in Singapore: the same in both languages, and it lines up in a column. */
export const formatTime = (time: string | null): string =>
  time === null ? DASH : toBusinessTime(Date.parse(time)).slice(0, 16).replace('T', ' ');

export const formatClock = (time: number): string => toBusinessTime(time).slice(11, 19);
