import { DAY, MINUTE } from './clock.ts';
import type { PackageRules } from './package-rules.ts';
import { doublingPause } from './retry.ts';
import { LADDER, ONE_OFF, type SchedulePeriod } from './vocabulary.ts';

export type Yield = 'LOW_YIELD' | 'HIGH_YIELD';

const FIRST_RETRY_DELAY = MINUTE;
const LONGEST_RETRY_DELAY = 60 * MINUTE;
const FIRST_COOLDOWN = MINUTE;
const LONGEST_COOLDOWN = 60 * MINUTE;

/** Null when the count is between the thresholds, both included. */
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

/**
 * The first slot after `now`, so that missed runs do not pile up. Slots are whole periods after the scheduled time,
 * so that runs do not drift.
 */
export function nextRunAt(scheduledAt: number, period: SchedulePeriod, now: number): number | null {
  if (period === ONE_OFF) return null;
  const periodsPassed = Math.floor(Math.max(0, now - scheduledAt) / (period * DAY));
  return scheduledAt + (periodsPassed + 1) * period * DAY;
}

/** A schedule whose next run is to be planned again. Times are in milliseconds. */
interface Planned {
  planned: number | null;
  period: SchedulePeriod;
}

/** The next run after an operator set this period. A run that is due and has not started stays due. */
export function retimedRunAt(
  { planned, period, lastScheduledAt, hasOpenTask }: Planned & { lastScheduledAt: number | null; hasOpenTask: boolean },
  now: number,
): number | null {
  const next = nextRunAt(lastScheduledAt ?? now, period, now);
  if (hasOpenTask) return next;
  return planned !== null && planned <= now ? planned : (next ?? now);
}

/**
 * The next run of a source that was paused or switched off at `heldAt`. A run that was due by then is still owed.
 * Later slots are skipped, or with `catchUp` made up for by one run at once. A first run and a one-off start at once.
 */
export function resumedRunAt(
  { planned, period, hasRun, heldAt }: Planned & { hasRun: boolean; heldAt: number | null },
  now: number,
  catchUp = false,
): number {
  if (planned !== null && planned > now) return planned;
  if (planned === null || catchUp || !hasRun || period === ONE_OFF) return now;
  return heldAt !== null && planned <= heldAt ? planned : (nextRunAt(planned, period, now) ?? now);
}

/** How many milliseconds a task waits after this attempt, counted from 1, has failed. */
export const retryDelay = (attempt: number): number => doublingPause(attempt, FIRST_RETRY_DELAY, LONGEST_RETRY_DELAY);

/** How many milliseconds a platform rests after it was rate limited this many times in a row. */
export const cooldownLength = (level: number): number => doublingPause(level, FIRST_COOLDOWN, LONGEST_COOLDOWN);
