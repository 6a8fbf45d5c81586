// The what-if model. Pure: the same histories and thresholds give the same answer.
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
import { sumOf } from '../../core/sum.ts';
import { LADDER, type SchedulePeriod } from '../../core/vocabulary.ts';
import type { SourceHistory } from './history.ts';
import { replay } from './replay.ts';
import { timelineOf, type Bounds, type Timeline } from './timeline.ts';

export interface Question extends Bounds {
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
    timelines.some(({ stretches }) => stretches.some(({ pausedFrom }) => pausedFrom !== null)),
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
