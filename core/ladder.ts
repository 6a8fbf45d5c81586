import { DAY, MINUTE } from './clock.ts';
import type { PackageRules } from './package-rules.ts';
import { doublingPause } from './retry.ts';
import { LADDER, ONE_OFF, type SchedulePeriod } from './vocabulary.ts';

export type Yield = 'LOW_YIELD' | 'HIGH_YIELD';

const FIRST_RETRY_DELAY = MINUTE;
const LONGEST_RETRY_DELAY = 60 * MINUTE;
const FIRST_COOLDOWN = MINUTE;
const LONGEST_COOLDOWN = 60 * MINUTE;

/** Null from one threshold to the other, both included. */
export function judgeYield(
  businessPassCount: number,
  rules: Pick<PackageRules, 'low_yield_threshold' | 'high_yield_threshold'>,
): Yield | null {
  if (businessPassCount < rules.low_yield_threshold) return 'LOW_YIELD';
  return businessPassCount > rules.high_yield_threshold ? 'HIGH_YIELD' : null;
}

/** One step slower or faster. The ends of the ladder, and a one-off, stay where they are. */
export function stepPeriod(period: SchedulePeriod, verdict: Yield | null): SchedulePeriod {
  if (period === ONE_OFF || verdict === null) return period;
  return LADDER[LADDER.indexOf(period) + (verdict === 'LOW_YIELD' ? 1 : -1)] ?? period;
}

/** Whole periods after the scheduled time, so runs do not drift; the first after `now`, so missed ones do not pile up. */
export function nextRunAt(scheduledAt: number, period: SchedulePeriod, now: number): number | null {
  if (period === ONE_OFF) return null;
  const periodsPassed = Math.floor(Math.max(0, now - scheduledAt) / (period * DAY));
  return scheduledAt + (periodsPassed + 1) * period * DAY;
}

/** How many milliseconds a task waits after this attempt, counted from 1, has failed. */
export const retryDelay = (attempt: number): number => doublingPause(attempt, FIRST_RETRY_DELAY, LONGEST_RETRY_DELAY);

/** How many milliseconds a platform rests after it was rate limited this many times in a row. */
export const cooldownLength = (level: number): number => doublingPause(level, FIRST_COOLDOWN, LONGEST_COOLDOWN);
