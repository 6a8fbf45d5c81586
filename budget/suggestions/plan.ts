import { businessDayOf } from '../../core/calendar.ts';
import { DAY } from '../../core/clock.ts';
import { sumOf } from '../../core/collections.ts';
import type { NamedSource } from '../../core/contracts/overlap.ts';
import type { Suggestion, SuggestionTotal } from '../../core/contracts/suggestions.ts';
import { stepPeriod } from '../../core/ladder.ts';
import { MAX_CANDIDATES } from '../../core/report/run-report.ts';
import { LADDER, type SchedulePeriod } from '../../core/vocabulary.ts';
import type { Writes } from '../overlap/writes.ts';
import {
  COMPARED_DAYS,
  COVERED,
  FEWEST_RUNS,
  SATURATED,
  type Evidence,
  type ScheduledSource,
  type ScheduleState,
} from './evidence.ts';

/** All the suggestions of a package. They are made together, because what one loses depends on the others. */
export interface Plan {
  evidence: Evidence;
  running: ScheduledSource[];
  findings: Finding[];
  /** The sources that still run once every suggestion is applied. */
  kept: Set<string>;
  /** What these suggestions save and lose, if all the others are applied too. */
  total(findings: Finding[]): SuggestionTotal;
}

export const idsOf = (sources: { source_id: string }[]): string[] => sources.map((source) => source.source_id);

export const roundTasks = (tasks: number): number => Math.round(tasks * 100) / 100;

export function makePlan(evidence: Evidence, state: ScheduleState, now: Date): Plan {
  const { writes } = evidence;
  const running = state.sources.filter((source) => source.is_running);
  const fruitless = running.flatMap((source) => findFruitless(source, evidence) ?? []);
  const stopped = new Set(idsOf([...fruitless, ...state.sources.filter((source) => !source.is_running)]));
  const fruitful = running.filter((source) => !stopped.has(source.source_id));

  const candidates = idsOf(candidatesAmong(fruitful, evidence));
  const covered = new Set(chooseCovered({ writes, running: new Set(idsOf(fruitful)), stopped, candidates }));
  const others = fruitful.flatMap((source): Finding | never[] =>
    covered.has(source.source_id)
      ? { ...pausing(source), kind: 'covered' }
      : (findSaturated(source, evidence, state, now) ?? []),
  );

  const kept = new Set(idsOf(fruitful).filter((id) => !covered.has(id)));
  const keptWriters = writes.countWritersAmong(kept);
  const lostBy = ({ source_id }: Finding) => [...writes.setsOf(source_id).filter((set) => keptWriters[set] === 0)];
  const total = (findings: Finding[]) => ({
    source_count: findings.length,
    tasks_saved_30d: roundTasks(sumOf(findings, (finding) => finding.tasks_saved_30d)),
    lost_count: writes.countVideos(new Set(findings.flatMap(lostBy))),
  });
  return { evidence, running, findings: [...fruitless, ...others], kept, total };
}

/** The sources whose writes are all known, the fewest videos for each task first. In a tie the newer comes first. */
function candidatesAmong(sources: ScheduledSource[], { runs, writes }: Evidence): { source_id: string }[] {
  return sources
    .filter(({ source_id }) => {
      const counts = runs.get(source_id);
      return counts && counts.succeeded_run_count >= FEWEST_RUNS && counts.uncompared_write_count === 0;
    })
    .map(({ source_id, schedule_period }) => ({
      source_id,
      worth: writes.of(source_id).written_count * schedule_period,
    }))
    .sort((a, b) => a.worth - b.worth || (a.source_id < b.source_id ? 1 : -1));
}

type Unnamed<Each> = Each extends Suggestion ? Omit<Each, keyof NamedSource | 'lost_count'> : never;

/** A suggestion without what is worked out only for those that are shown: names, the loss and the best cover. */
export type Finding = { source_id: string } & (
  | Unnamed<Exclude<Suggestion, { kind: 'covered' }>>
  | Omit<Unnamed<Extract<Suggestion, { kind: 'covered' }>>, 'evidence'>
);

export const tasksAt = (period: SchedulePeriod): number => COMPARED_DAYS / period;

const pausing = ({ source_id, schedule_period }: ScheduledSource) =>
  ({ source_id, schedule_period, action: { type: 'pause' }, tasks_saved_30d: tasksAt(schedule_period) }) as const;

/** Rejection by one rule is checked first, because it explains why a source is barren. */
function findFruitless(source: ScheduledSource, { runs, rejected }: Evidence): Finding | null {
  const rejections = rejected.get(source.source_id);
  if (rejections) return { ...pausing(source), kind: 'rejected', evidence: rejections };
  const streak = runs.get(source.source_id)?.barren_streaks[0];
  if (!streak || source.schedule_period !== LADDER.at(-1)) return null;
  return { ...pausing(source), kind: 'barren', evidence: streak };
}

function findSaturated(source: ScheduledSource, { full }: Evidence, state: ScheduleState, now: Date): Finding | null {
  const { source_id, schedule_period } = source;
  const listings = full.get(source_id);
  if (!listings) return null;
  const { first_ms, last_ms, ...counts } = listings;
  const isOutdated =
    counts.listing_limit < state.listingLimit ||
    first_ms <= (state.periodChangedAt.get(source_id) ?? 0) ||
    last_ms < now.getTime() - SATURATED.mostPeriodsSinceLastRun * schedule_period * DAY;
  if (isOutdated) return null;

  const evidence = { ...counts, since: businessDayOf(first_ms) };
  const finding = { source_id, schedule_period, kind: 'saturated', evidence } as const;
  const faster = stepPeriod(schedule_period, 'HIGH_YIELD');
  if (faster !== schedule_period) {
    const tasks_saved_30d = tasksAt(schedule_period) - tasksAt(faster);
    return { ...finding, tasks_saved_30d, action: { type: 'speed_up', schedule_period: faster } };
  }
  if (state.listingLimit >= MAX_CANDIDATES) return null;
  const raised = Math.min(SATURATED.limitFactor * state.listingLimit, MAX_CANDIDATES);
  const listing_limit = Math.max(raised, state.draftListingLimit);
  const is_in_draft = listing_limit === state.draftListingLimit;
  return { ...finding, tasks_saved_30d: 0, action: { type: 'raise_listing_limit', listing_limit, is_in_draft } };
}

interface CoverQuestion {
  writes: Writes;
  /** Those that count as cover, unless they are chosen. */
  running: Set<string>;
  /** Those that are paused, or suggested for another reason. They rely on the running ones. */
  stopped: Set<string>;
  /** The running sources that may be chosen, the first choice first. */
  candidates: string[];
}

/**
 * Chooses sources that can be paused together, each against those that remain. The last running writer of a video
 * that a stopped or chosen source wrote is never chosen. So each choice loses only videos that it alone wrote, losses
 * add up for any subset, and pausing some of the chosen leaves the rest of the answer as it was.
 */
export function chooseCovered({ writes, running, stopped, candidates }: CoverQuestion): string[] {
  const runningWriters = writes.countWritersAmong(running);
  const relyingWriters = writes.countWritersAmong(stopped);

  const chosen: string[] = [];
  for (const sourceId of candidates) {
    const { written_count, exclusive_count } = writes.of(sourceId);
    const isLittle = (lostCount: number) => 100 * (written_count - lostCount) >= COVERED.percent * written_count;
    // Most sources end here, which spares a look at their sets.
    if (written_count < COVERED.fewestVideos || !isLittle(exclusive_count)) continue;
    const sets = writes.setsOf(sourceId);
    const lost = sets.filter((set) => runningWriters[set] === 1);
    if (!isLittle(writes.countVideos(lost)) || lost.some((set) => relyingWriters[set] !== 0)) continue;
    for (const set of sets) {
      runningWriters[set] = (runningWriters[set] ?? 0) - 1;
      relyingWriters[set] = (relyingWriters[set] ?? 0) + 1;
    }
    chosen.push(sourceId);
  }
  return chosen;
}
