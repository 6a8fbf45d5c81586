// The what-if model. Pure: the same histories and thresholds give the same answer.
import { catchUpCapOf } from '../../core/catch-up.ts';
import { sumOf } from '../../core/collections.ts';
import {
  LEFT_OUT_REASONS,
  WHAT_IF_ASSUMPTIONS,
  type LeftOutReason,
  type ReplayedRules,
  type WhatIf,
  type WhatIfAssumption,
  type WhatIfEstimate,
  type YieldThresholds,
} from '../../core/contracts/what-if.ts';
import { judgeYield, nextRunAt, stepPeriod } from '../../core/ladder.ts';
import { LADDER, type SchedulePeriod } from '../../core/vocabulary.ts';
import { timelineOf, type Bounds, type SourceHistory, type Timeline } from './timeline.ts';

interface Question extends Bounds {
  present: YieldThresholds;
  /** Its listing limit is the published one unless it has its own. */
  tried: YieldThresholds & Partial<ReplayedRules>;
}

const APPLIES: Record<WhatIfAssumption, (timelines: Timeline[]) => boolean> = {
  EVEN_SUPPLY: () => true,
  RUNS_ON_TIME: () => true,
  INDEPENDENT_SOURCES: () => true,
  FIRST_RUNS_KEPT: (timelines) => timelines.some(({ opensWithBacklog }) => opensWithBacklog),
  FULL_LISTINGS_ARE_LOWER_BOUNDS: (timelines) => timelines.some(({ hasFullListing }) => hasFullListing),
  PAUSES_KEPT: (timelines) =>
    timelines.some(({ intervals }) => intervals.some(({ pausedFrom }) => pausedFrom !== null)),
};

const distributionOf = (periods: SchedulePeriod[]) =>
  LADDER.map((step) => ({ schedule_period: step, source_count: sumOf(periods, (period) => Number(period === step)) }));

const measure = (histories: SourceHistory[]) => ({
  task_count: sumOf(histories, ({ runs }) => sumOf(runs, ({ hasSucceeded }) => Number(hasSucceeded))),
  video_count: sumOf(histories, ({ runs }) => sumOf(runs, ({ ingested }) => ingested)),
});

function estimate(timelines: Timeline[], rules: ReplayedRules): WhatIfEstimate {
  const replays = timelines.map((timeline) => replay(timeline, rules));
  return {
    low_yield_threshold: rules.low_yield_threshold,
    high_yield_threshold: rules.high_yield_threshold,
    listing_limit: rules.listing_limit,
    task_count: sumOf(replays, ({ tasks }) => tasks),
    video_count: Math.round(sumOf(replays, ({ videos }) => videos)),
    waiting_video_count: Math.round(sumOf(replays, ({ waitingVideos }) => waitingVideos)),
    periods: distributionOf(replays.map(({ period }) => period)),
  };
}

export function modelThresholds(histories: SourceHistory[], question: Question): Omit<WhatIf, 'from' | 'to'> {
  const modelled: SourceHistory[] = [];
  const timelines: Timeline[] = [];
  const leftOut: Partial<Record<LeftOutReason, SourceHistory[]>> = {};
  for (const history of histories) {
    const timeline = timelineOf(history, question);
    if (typeof timeline === 'string') {
      (leftOut[timeline] ??= []).push(history);
    } else {
      modelled.push(history);
      timelines.push(timeline);
    }
  }
  return {
    measured: { ...measure(modelled), periods: distributionOf(modelled.map(({ finalPeriod }) => finalPeriod)) },
    present: estimate(timelines, { listing_limit: question.listingLimit, ...question.present }),
    tried: estimate(timelines, { listing_limit: question.listingLimit, ...question.tried }),
    assumptions: WHAT_IF_ASSUMPTIONS.filter((code) => APPLIES[code](timelines)),
    modelled_source_count: modelled.length,
    unmodelled_source_count: histories.length - modelled.length,
    left_out: LEFT_OUT_REASONS.flatMap((reason) => {
      const sources = leftOut[reason];
      return sources ? [{ reason, source_count: sources.length, ...measure(sources) }] : [];
    }),
  };
}

interface Replay {
  tasks: number;
  videos: number;
  /** What a run at the very end would still find. */
  waitingVideos: number;
  period: SchedulePeriod;
}

/** Runs one source down its timeline as the scheduler would. */
function replay(timeline: Timeline, rules: ReplayedRules): Replay {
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
 * Hands out a timeline's videos in order of time. Part of an interval brings its even share of the ingested videos, but
 * the count that the ladder judges is drawn: an average of 5 a run is never under 5, while real runs often are.
 */
function supplyOf({ seed, intervals, tail, listingLimit, catchesUp, passShare }: Timeline, triedLimit: number) {
  const lengthUnder = (limit: number) => (catchesUp ? catchUpCapOf(limit) : limit);
  const length = lengthUnder(triedLimit);
  const shrinkage = Math.min(1, length / lengthUnder(listingLimit));
  const chance = chanceOf(seed);
  const all = [...intervals, tail];
  const drawnInTail = chance.poisson(tail.passed);
  let index = 0;
  let shareTaken = 0;
  let drawnTaken = 0;

  function afterPause(dueAt: number): number {
    let ahead = index;
    while ((all[ahead]?.to ?? Infinity) < dueAt) ahead++;
    const interval = all[ahead];
    return interval && dueAt >= (interval.pausedFrom ?? Infinity) ? interval.to : dueAt;
  }

  function collect(until: number): { passed: number; ingested: number } {
    let drawn = 0;
    let passed = 0;
    let ingested = 0;
    let room = length * passShare;
    for (let interval = all[index]; interval; interval = all[++index]) {
      const isWhole = interval.to <= until;
      const share = isWhole ? 1 : (until - interval.from) / (interval.to - interval.from);
      if (share <= 0) break;
      const left = (interval === tail ? drawnInTail : interval.passed) - drawnTaken;
      const taken = isWhole ? left : chance.binomial(left, (share - shareTaken) / (1 - shareTaken));
      drawn += taken;
      passed += interval.passed * (share - shareTaken);
      ingested += interval.ingested * (share - shareTaken);
      // What one recorded listing held, a replayed one can hold too, or its share under a lower limit.
      if (interval !== tail) room = Math.max(room, interval.passed * shrinkage);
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

/** Up to this size a count is drawn exactly; beyond it the normal curve is close enough. */
const MOST_DRAWN_EXACTLY = 40;

/** Draws counts. The same seed gives the same ones, and it is cheap enough to ask for every replayed run. */
export function chanceOf(seed: string) {
  let state = 0;
  for (let index = 0; index < seed.length; index++) state = Math.imul(state ^ seed.charCodeAt(index), 0x01000193);

  function uniform(): number {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (((bits ^ (bits >>> 16)) >>> 0) + 0.5) / 2 ** 32;
  }

  function around(mean: number, variance: number): number {
    const deviation = Math.sqrt(-2 * variance * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
    return Math.max(0, Math.round(mean + deviation));
  }

  return {
    binomial(trials: number, share: number): number {
      if (trials > MOST_DRAWN_EXACTLY) return Math.min(trials, around(trials * share, trials * share * (1 - share)));
      let hits = 0;
      for (let trial = 0; trial < trials; trial++) if (uniform() < share) hits++;
      return hits;
    },
    poisson(mean: number): number {
      if (mean > MOST_DRAWN_EXACTLY) return around(mean, mean);
      let events = 0;
      for (let time = -Math.log(uniform()); time < mean; time -= Math.log(uniform())) events++;
      return events;
    },
  };
}
