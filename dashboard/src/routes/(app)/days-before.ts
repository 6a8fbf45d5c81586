import type { BusinessDay } from '$core/calendar';
import { DAY } from '$core/clock';

/** The calendar's `addDays` would bring luxon into the overview. */
export const daysBefore = (day: BusinessDay, days: number): BusinessDay =>
  new Date(Date.parse(day) - days * DAY).toISOString().slice(0, 10);
