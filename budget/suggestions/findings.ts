import { businessDayOf } from '../../core/business-day.ts';
import { DAY } from '../../core/clock.ts';
import type { NamedSource } from '../../core/contracts/overlap.ts';
import type { Suggestion } from '../../core/contracts/suggestions.ts';
import { stepPeriod } from '../../core/ladder.ts';
import { MAX_CANDIDATES } from '../../core/report/run-report.ts';
import { LADDER, type SchedulePeriod } from '../../core/vocabulary.ts';
import type { Evidence } from './evidence.ts';
import type { Roster, ScheduledSource } from './roster.ts';
import { COMPARED_DAYS, SATURATED } from './thresholds.ts';

type Unnamed<Each> = Each extends Suggestion ? Omit<Each, keyof NamedSource | 'lost_count'> : never;

/** A suggestion without what is worked out only for those that are shown: names, the loss and the best cover. */
export type Finding = { source_id: string } & (
  | Unnamed<Exclude<Suggestion, { kind: 'covered' }>>
  | Omit<Unnamed<Extract<Suggestion, { kind: 'covered' }>>, 'evidence'>
);

export const tasksAt = (period: SchedulePeriod): number => COMPARED_DAYS / period;

export const pausing = ({ source_id, schedule_period }: ScheduledSource) =>
  ({ source_id, schedule_period, action: { type: 'pause' }, tasks_saved_30d: tasksAt(schedule_period) }) as const;

/** A rule comes first, because it says why a source is barren. */
export function findFruitless(source: ScheduledSource, { runs, rejected }: Evidence): Finding | null {
  const rejections = rejected.get(source.source_id);
  if (rejections) return { ...pausing(source), kind: 'rejected', evidence: rejections };
  const streak = runs.get(source.source_id)?.barren_streaks[0];
  if (!streak || source.schedule_period !== LADDER.at(-1)) return null;
  return { ...pausing(source), kind: 'barren', evidence: streak };
}

export function findSaturated(source: ScheduledSource, { full }: Evidence, roster: Roster, now: Date): Finding | null {
  const { source_id, schedule_period } = source;
  const listings = full.get(source_id);
  if (!listings) return null;
  const { first_ms, last_ms, ...counts } = listings;
  const isOutdated =
    counts.listing_limit < roster.listingLimit ||
    first_ms <= (roster.periodChangedAt.get(source_id) ?? 0) ||
    last_ms < now.getTime() - SATURATED.mostPeriodsSinceLastRun * schedule_period * DAY;
  if (isOutdated) return null;

  const evidence = { ...counts, since: businessDayOf(first_ms) };
  const finding = { source_id, schedule_period, kind: 'saturated', evidence } as const;
  const faster = stepPeriod(schedule_period, 'HIGH_YIELD');
  if (faster !== schedule_period) {
    const tasks_saved_30d = tasksAt(schedule_period) - tasksAt(faster);
    return { ...finding, tasks_saved_30d, action: { type: 'speed_up', schedule_period: faster } };
  }
  if (roster.listingLimit >= MAX_CANDIDATES) return null;
  const raised = Math.min(SATURATED.limitFactor * roster.listingLimit, MAX_CANDIDATES);
  const listing_limit = Math.max(raised, roster.draftListingLimit);
  const is_in_draft = listing_limit === roster.draftListingLimit;
  return { ...finding, tasks_saved_30d: 0, action: { type: 'raise_listing_limit', listing_limit, is_in_draft } };
}
