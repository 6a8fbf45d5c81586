import { addDays, daysOf, weekEnding, type BusinessDay, type DayRange } from './calendar.ts';
import { DAY } from './clock.ts';
import { sumOf } from './collections.ts';
import type { AttentionReason } from './contracts/packages.ts';

export const FAILED_TASKS_IN_A_ROW = 3;

export interface PackageHealth {
  firstRunAt: number | null;
  ingestRate7d: number | null;
  minIngestRate: number;
  /** Among the last three tasks that ended. */
  recentFailures: number;
  hasCollapsed: boolean;
}

/** Why a running package needs attention. In its first 24 hours it never does. The reasons are sorted, as stored. */
export function attentionReasons(health: PackageHealth, now: Date): AttentionReason[] {
  if (health.firstRunAt === null || now.getTime() < health.firstRunAt + DAY) return [];
  const reasons: AttentionReason[] = [];
  if (health.hasCollapsed) reasons.push('INTAKE_COLLAPSED');
  if (health.ingestRate7d !== null && health.ingestRate7d < health.minIngestRate) reasons.push('LOW_INGEST_RATE');
  if (health.recentFailures >= FAILED_TASKS_IN_A_ROW) reasons.push('TASKS_FAILING');
  return reasons;
}

// The manual states these thresholds. The gap between the two shares keeps a package near one of them from flapping.
const COLLAPSE = { usualWeeks: 4, fewestVideos: 50, flagUnder: 1 / 4, clearFrom: 1 / 2, heldDays: 28 };

export interface Intake {
  /** Ingested videos. */
  byDay: Map<BusinessDay, number>;
  firstDay: BusinessDay;
  /** When the package was found collapsed, if it still is flagged. */
  flaggedOn?: BusinessDay | undefined;
}

/** The whole weeks before the one that is judged on this day, the latest first. */
const earlierWeeks = (day: BusinessDay): DayRange[] =>
  Array.from({ length: COLLAPSE.usualWeeks }, (_, week) => weekEnding(addDays(day, -8 - 7 * week)));

/** After this long, the low level is the usual one. */
const isHeld = (flaggedOn: BusinessDay, today: BusinessDay) => today < addDays(flaggedOn, COLLAPSE.heldDays);

/** The days that `hasCollapsed` reads for packages that were flagged on these days, and the first that it judges. */
export function intakeDays(today: BusinessDay, flagDays: BusinessDay[]): { read: DayRange; judgedFrom: BusinessDay } {
  const [earliest = today] = flagDays.filter((day) => isHeld(day, today)).sort();
  return {
    read: { from: addDays(earliest, -7 * (COLLAPSE.usualWeeks + 1)), to: today },
    judgedFrom: addDays(today, -7),
  };
}

/**
 * Whether the last week brought far less than a usual one. A flagged package is held to what was usual when it fell, or
 * its own low weeks would soon clear it.
 */
export function hasCollapsed({ byDay, firstDay, flaggedOn }: Intake, today: BusinessDay): boolean {
  // The first runs bring in all that a source has published so far, which does not come again.
  const total = (week: DayRange) => sumOf(daysOf(week), (day) => (day === firstDay ? 0 : (byDay.get(day) ?? 0)));
  const heldSince = flaggedOn && isHeld(flaggedOn, today) ? flaggedOn : undefined;
  const weeks = earlierWeeks(heldSince ?? today)
    .filter(({ from }) => from >= firstDay)
    .map(total)
    .sort((a, b) => a - b);
  // The lower median, so that a burst does not become the standard.
  const usual = weeks[Math.floor((weeks.length - 1) / 2)] ?? 0;
  // The unfinished day may only speak for the package.
  const recent = Math.max(total(weekEnding(addDays(today, -1))), total(weekEnding(today)));
  return usual >= COLLAPSE.fewestVideos && recent < usual * (heldSince ? COLLAPSE.clearFrom : COLLAPSE.flagUnder);
}
