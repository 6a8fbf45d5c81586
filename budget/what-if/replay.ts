import type { ReplayedRules } from '../../core/contracts/what-if.ts';
import { judgeYield, nextRunAt, stepPeriod } from '../../core/ladder.ts';
import type { SchedulePeriod } from '../../core/vocabulary.ts';
import { chanceOf } from './chance.ts';
import type { Timeline } from './timeline.ts';

export interface Replay {
  tasks: number;
  videos: number;
  /** What a run at the very end would still find. */
  waitingVideos: number;
  period: SchedulePeriod;
}

/** Runs one source down its timeline as the scheduler would. */
export function replay(timeline: Timeline, rules: ReplayedRules): Replay {
  const { opening, tail } = timeline;
  const supply = supplyOf(timeline, rules.listing_limit);
  let { at, period, passed } = opening;
  let tasks = 1;
  let videos = opening.ingested;
  for (;;) {
    period = stepPeriod(period, judgeYield(passed, rules));
    at = supply.afterPause(nextRunAt(at, period, at) ?? Infinity);
    if (at >= tail.to) return { tasks, videos, waitingVideos: supply.collect(tail.to).ingested, period };
    const found = supply.collect(at);
    passed = found.passed;
    videos += found.ingested;
    tasks++;
  }
}

/**
 * Hands out a timeline's videos in order of time. Part of a stretch brings its even share of the ingested videos, but
 * the count that the ladder judges is drawn: an average of 5 a run is never under 5, while real runs often are.
 */
function supplyOf({ seed, stretches, tail, listingLimit, passShare }: Timeline, limit: number) {
  const shrinkage = Math.min(1, limit / listingLimit);
  const chance = chanceOf(seed);
  const all = [...stretches, tail];
  const drawnInTail = chance.poisson(tail.passed);
  let index = 0;
  let shareTaken = 0;
  let drawnTaken = 0;

  function afterPause(dueAt: number): number {
    let ahead = index;
    while ((all[ahead]?.to ?? Infinity) < dueAt) ahead++;
    const stretch = all[ahead];
    return stretch && dueAt >= (stretch.pausedFrom ?? Infinity) ? stretch.to : dueAt;
  }

  function collect(until: number): { passed: number; ingested: number } {
    let drawn = 0;
    let passed = 0;
    let ingested = 0;
    let room = limit * passShare;
    for (let stretch = all[index]; stretch; stretch = all[++index]) {
      const isWhole = stretch.to <= until;
      const share = isWhole ? 1 : (until - stretch.from) / (stretch.to - stretch.from);
      if (share <= 0) break;
      const left = (stretch === tail ? drawnInTail : stretch.passed) - drawnTaken;
      const taken = isWhole ? left : chance.binomial(left, (share - shareTaken) / (1 - shareTaken));
      drawn += taken;
      passed += stretch.passed * (share - shareTaken);
      ingested += stretch.ingested * (share - shareTaken);
      // What one recorded listing held, a replayed one can hold too, or its share under a lower limit.
      if (stretch !== tail) room = Math.max(room, stretch.passed * shrinkage);
      shareTaken = isWhole ? 0 : share;
      drawnTaken = isWhole ? 0 : drawnTaken + taken;
      if (!isWhole) break;
    }
    return {
      passed: Math.min(drawn, Math.round(room)),
      ingested: passed > room ? (ingested * room) / passed : ingested,
    };
  }

  return { afterPause, collect };
}
