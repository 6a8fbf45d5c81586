// GET /strategy-packages/{package_id}/what-if, with `whatIfQuery`, answers `whatIfSchema`.
// Refuses with INVALID_THRESHOLDS (low is over high), INVALID_RANGE or RANGE_TOO_LONG.
import { z } from 'zod';
import { packageRulesSchema } from '../package-rules.ts';
import { LADDER } from '../vocabulary.ts';
import { businessDay, count } from './common.ts';

export const WHAT_IF_DEFAULT_DAYS = 30;
export const WHAT_IF_MOST_DAYS = 92;

const thresholdsSchema = packageRulesSchema.pick({ low_yield_threshold: true, high_yield_threshold: true });
export type YieldThresholds = z.infer<typeof thresholdsSchema>;

const replayedRulesSchema = thresholdsSchema.extend({ listing_limit: packageRulesSchema.shape.listing_limit });
export type ReplayedRules = z.infer<typeof replayedRulesSchema>;

// Not coerced, which would read an empty value as 0.
const triedThreshold = (rule: z.ZodInt) =>
  z
    .preprocess((text) => (typeof text === 'string' && text.trim() !== '' ? Number(text) : text), rule)
    .optional()
    .describe("By default the draft's, which is the published one unless it was changed");

export const whatIfQuery = z.object({
  low_yield_threshold: triedThreshold(thresholdsSchema.shape.low_yield_threshold),
  high_yield_threshold: triedThreshold(thresholdsSchema.shape.high_yield_threshold),
  from: businessDay
    .optional()
    .describe(
      `First business day; by default the range has ${WHAT_IF_DEFAULT_DAYS} days, at most ${WHAT_IF_MOST_DAYS}`,
    ),
  to: businessDay.optional().describe('Last business day, inclusive; by default today'),
});
export type WhatIfQuery = z.infer<typeof whatIfQuery>;

/** The first three always hold. The others are listed when the package's runs call for them. */
export const WHAT_IF_ASSUMPTIONS = [
  /** What a run found new appeared evenly since the source's run before. */
  'EVEN_SUPPLY',
  /** Every replayed run starts on time and succeeds: no budget, cool-down, freeze or change by hand. */
  'RUNS_ON_TIME',
  /** What a source finds does not depend on when other sources run. */
  'INDEPENDENT_SOURCES',
  /** A source's first run finds a backlog, so it is kept as it was and gives no rate. */
  'FIRST_RUNS_KEPT',
  /** Some listings held nothing but new videos. More may have appeared, so faster runs may find more than is shown. */
  'FULL_LISTINGS_ARE_LOWER_BOUNDS',
  /** Where a source ran much later than its period, as after a pause, the replay waits too. */
  'PAUSES_KEPT',
] as const;
export type WhatIfAssumption = (typeof WHAT_IF_ASSUMPTIONS)[number];

export const LEFT_OUT_REASONS = [
  /** It does not repeat. */
  'ONE_OFF',
  /** Thresholds do not move it. */
  'PERIOD_LOCKED',
  /** Its reports lack the count that the ladder reads. */
  'NOT_REPORTED',
  /** A rate takes two successful runs. */
  'TOO_FEW_RUNS',
] as const;
export type LeftOutReason = (typeof LEFT_OUT_REASONS)[number];

const totals = {
  task_count: count.describe('Runs that succeeded, one to a task'),
  video_count: count.describe('Videos ingested: new to the package, as in ingested_count'),
};

const outcomeSchema = z.object({
  ...totals,
  periods: z
    .array(z.object({ schedule_period: z.literal(LADDER), source_count: count }))
    .describe('Sources by their period after their last run in the range, fastest first'),
});
export type WhatIfOutcome = z.infer<typeof outcomeSchema>;

const estimateSchema = outcomeSchema.extend({
  ...replayedRulesSchema.shape,
  waiting_video_count: count.describe(
    'Not in video_count, and not lost: the first run after the range would find them',
  ),
});
export type WhatIfEstimate = z.infer<typeof estimateSchema>;

/** `measured`, `present` and `tried` cover the same sources: the modelled ones. */
export const whatIfSchema = z.object({
  from: businessDay,
  to: businessDay,
  measured: outcomeSchema.describe('What really happened'),
  present: estimateSchema.describe(
    'Estimated under the published thresholds. Its gap to `measured` is what the model leaves out',
  ),
  tried: estimateSchema.describe(
    "Estimated under the tried thresholds and the draft's listing limit. Compare it with `present`",
  ),
  assumptions: z.array(z.enum(WHAT_IF_ASSUMPTIONS)),
  modelled_source_count: count,
  unmodelled_source_count: count.describe('Sources that ran in the range and are in none of the three'),
  left_out: z
    .array(z.object({ reason: z.enum(LEFT_OUT_REASONS), source_count: count, ...totals }))
    .describe('The unmodelled sources with their measured figures, for each reason that applies'),
});
export type WhatIf = z.infer<typeof whatIfSchema>;
