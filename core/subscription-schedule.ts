// When a digest or an alert is due, and which days it then covers. Every period is made of whole business days.
import { addDays, businessDayOf, lastDayDueForSeal, startOfDay, type BusinessDay, type DayRange } from './calendar.ts';
import { HOUR } from './clock.ts';
import type { SubscriptionRule } from './contracts/subscriptions.ts';

export interface Timing {
  rule: SubscriptionRule;
  hour: number;
}

export const daysInPeriod = ({ period }: SubscriptionRule): number => (period === 'week' ? 7 : 1);

export const periodEnding = (rule: SubscriptionRule, to: BusinessDay): DayRange => ({
  from: addDays(to, 1 - daysInPeriod(rule)),
  to,
});

const timeOn = (day: BusinessDay, hour: number) => new Date(startOfDay(day).getTime() + hour * HOUR);

/** An alert is checked every day, also one that looks at a week. */
const isDueOn = (rule: SubscriptionRule, day: BusinessDay) =>
  rule.type !== 'digest' || rule.period === 'day' || new Date(day).getUTCDay() === rule.weekday % 7;

/** The first time after `now` whose period ends later than `checkedThrough`, so that none is sent twice. */
export function nextDueTime({ rule, hour }: Timing, now: Date, checkedThrough: BusinessDay | null): Date {
  let day = businessDayOf(now);
  while (!isDueOn(rule, day) || timeOn(day, hour) <= now || addDays(day, -1) <= (checkedThrough ?? ''))
    day = addDays(day, 1);
  return timeOn(day, hour);
}

/** The last day of the newest period that is due. After downtime, the periods before it are passed over. */
export function lastDayDue({ rule, hour }: Timing, now: Date): BusinessDay {
  if (rule.type !== 'digest') return lastDayDueForSeal(now);
  let day = businessDayOf(now);
  while (!isDueOn(rule, day) || timeOn(day, hour) > now) day = addDays(day, -1);
  return addDays(day, -1);
}
