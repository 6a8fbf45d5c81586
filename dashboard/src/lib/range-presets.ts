import { DateTime } from 'luxon';
import { addDays, type BusinessDay, type DayRange } from '../../../core/calendar.ts';
import type { RangePreset } from '../../../core/explore-choices.ts';

export { RANGE_PRESETS, type RangePreset } from '../../../core/explore-choices.ts';

export type CalendarUnit = 'week' | 'month' | 'quarter';

/** The whole week (from Monday), month or quarter that lies `back` of them before the one that holds `day`. */
export function calendarPeriod(unit: CalendarUnit, day: BusinessDay, back = 0): DayRange {
  const start = DateTime.fromISO(day, { zone: 'utc' })
    .startOf(unit)
    .minus({ [unit]: back });
  return { from: start.toFormat('yyyy-MM-dd'), to: start.endOf(unit).toFormat('yyyy-MM-dd') };
}

const lastDays = (days: number) => (today: BusinessDay) => ({ from: addDays(today, 1 - days), to: today });
const current = (unit: CalendarUnit) => (today: BusinessDay) => ({ from: calendarPeriod(unit, today).from, to: today });
const last = (unit: CalendarUnit) => (today: BusinessDay) => calendarPeriod(unit, today, 1);

const PRESETS = {
  today: lastDays(1),
  yesterday: (today) => lastDays(1)(addDays(today, -1)),
  last_7_days: lastDays(7),
  last_14_days: lastDays(14),
  last_30_days: lastDays(30),
  last_90_days: lastDays(90),
  this_week: current('week'),
  last_week: last('week'),
  this_month: current('month'),
  last_month: last('month'),
  this_quarter: current('quarter'),
  last_quarter: last('quarter'),
} satisfies Record<RangePreset, (today: BusinessDay) => DayRange>;

export const rangeOfPreset = (preset: RangePreset, today: BusinessDay): DayRange => PRESETS[preset](today);
