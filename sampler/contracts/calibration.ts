import { z } from 'zod';
import { count, share } from '../../core/contracts/common.ts';
import { judgeSettingsSchema, SKELETON_FEATURES, thresholdsSchema, verdictSchema } from './judgement.ts';

export const GATE_LANGUAGES = ['zh', 'en', 'ja', 'ko'] as const;
export type GateLanguage = (typeof GATE_LANGUAGES)[number];

export const LABELS = ['csr', 'partial', 'ssr'] as const;
export type Label = (typeof LABELS)[number];

export const SAMPLE_COUNTS = [1, 3, 5, 10] as const;
export const HISTOGRAM_BINS = 20;
export const MISS_RATE_LIMIT = 0.05;
export const REQUIRED_HUMAN_LABELS = 200;
/** Among fewer csr and partial domains, a miss rate of 5% is less than one domain. */
export const REQUIRED_HELD_OUT = 20;

export const rateSchema = z.object({
  count,
  total: count,
  rate: share.nullable().describe('Null when total is 0'),
  low: share.describe('With high, the 95% Clopper-Pearson interval'),
  high: share,
});
export type Rate = z.infer<typeof rateSchema>;

export const ratioDistributionSchema = z.object({
  label: z.enum(LABELS),
  domain_count: count,
  measured_count: count.describe('Domains that have a ratio'),
  histogram: z.array(count).length(HISTOGRAM_BINS).describe('Domains in equal steps of the ratio, from 0 to 1'),
  p5: share.nullable(),
  median: share.nullable(),
  p95: share.nullable(),
});
export type RatioDistribution = z.infer<typeof ratioDistributionSchema>;

/** `target_missed`: no thresholds keep the margin, so those with the fewest misses were taken. */
export const FIT_OUTCOMES = ['fitted', 'defaults_confirmed', 'too_few_labels', 'target_missed'] as const;
export type FitOutcome = (typeof FIT_OUTCOMES)[number];

export const heldOutSchema = z.object({
  domain_count: count,
  miss_rate: rateSchema.describe('csr and partial domains judged ssr or unknown, unreachable ones included'),
  reachable_miss_rate: rateSchema.describe('The same without unreachable domains'),
  human_miss_rate: rateSchema.describe('miss_rate among human-labelled domains: what the gates read'),
  false_alarm_rate: rateSchema.describe('Reachable ssr domains judged csr or partial'),
  mistakes: z.array(z.object({ domain: z.string(), label: z.enum(LABELS), verdict: verdictSchema })),
});
export type HeldOut = z.infer<typeof heldOutSchema>;

export const skeletonRateSchema = z.object({
  feature: z.enum([...SKELETON_FEATURES, 'any']),
  hit_rate: rateSchema.describe('Reachable csr and partial domains that show it on some page'),
  false_hit_rate: rateSchema.describe('Reachable ssr domains that do'),
});
export type SkeletonRate = z.infer<typeof skeletonRateSchema>;

export const convergenceStepSchema = z.object({
  sample_count: z.int().min(1),
  agreement: rateSchema.describe('Verdicts equal to the one at 10 samples'),
  miss_rate: rateSchema,
  false_alarm_rate: rateSchema,
});
export type ConvergenceStep = z.infer<typeof convergenceStepSchema>;

export const languageCalibrationSchema = z.object({
  language: z.enum(GATE_LANGUAGES),
  domain_count: count,
  human_count: count,
  fitting_count: count,
  unreachable_domains: z.array(z.string()).describe('The site or its robots.txt did not answer'),
  other_language_count: count.describe('Domains in which the judge found another language than the labelled one'),
  fit: z.enum(FIT_OUTCOMES),
  thresholds: thresholdsSchema,
  distribution: z.array(ratioDistributionSchema),
  held_out: heldOutSchema,
  skeleton: z.array(skeletonRateSchema),
  convergence: z.array(convergenceStepSchema).describe('On the reachable domains used for fitting'),
  least_sample_count: z.int().min(1).nullable().describe('Null with too few labels'),
});
export type LanguageCalibration = z.infer<typeof languageCalibrationSchema>;

/** What `crawlbook sampler calibrate` writes and the sampler reads. */
export const calibrationSchema = z.object({
  version: z.literal(1),
  created_at: z.iso.datetime(),
  seed: z.int(),
  settings: judgeSettingsSchema,
  languages: z.array(languageCalibrationSchema),
});
export type Calibration = z.infer<typeof calibrationSchema>;

export const GATE_REASONS = [
  'not_calibrated',
  'too_few_human_labels',
  'too_few_held_out',
  'miss_rate_too_high',
  'sample_count_unsettled',
] as const;

export const gateReasonSchema = z.object({
  code: z.enum(GATE_REASONS),
  language: z.enum(GATE_LANGUAGES).nullable().describe('Null for not_calibrated'),
  actual: z.number().nullable().describe('A number of domains, or the miss rate'),
  required: z.number().nullable(),
});
export type GateReason = z.infer<typeof gateReasonSchema>;

export const gateSchema = z.object({
  gate: z.enum(['thresholds', 'sample_count']),
  state: z.enum(['open', 'passed']),
  reasons: z.array(gateReasonSchema).describe('Why it is open'),
});
export type Gate = z.infer<typeof gateSchema>;

export const gatesSchema = z.array(gateSchema);

function shortfallsOf(language: GateLanguage, result: LanguageCalibration | undefined): GateReason[] {
  const humanCount = result?.human_count ?? 0;
  const { total, rate } = result?.held_out.human_miss_rate ?? { total: 0, rate: null };
  const reasons: GateReason[] = [];
  if (humanCount < REQUIRED_HUMAN_LABELS) {
    reasons.push({ code: 'too_few_human_labels', language, actual: humanCount, required: REQUIRED_HUMAN_LABELS });
  } else if (total < REQUIRED_HELD_OUT) {
    reasons.push({ code: 'too_few_held_out', language, actual: total, required: REQUIRED_HELD_OUT });
  }
  if (rate !== null && rate >= MISS_RATE_LIMIT) {
    reasons.push({ code: 'miss_rate_too_high', language, actual: rate, required: MISS_RATE_LIMIT });
  }
  return reasons;
}

const gateOf = (gate: Gate['gate'], reasons: GateReason[]): Gate => ({
  gate,
  state: reasons.length > 0 ? 'open' : 'passed',
  reasons,
});

/** The two launch gates. The sample count is only as sound as the thresholds, so it shares their reasons. */
export function gatesOf(calibration: Calibration | null): Gate[] {
  if (!calibration) {
    const reasons: GateReason[] = [{ code: 'not_calibrated', language: null, actual: null, required: null }];
    return [gateOf('thresholds', reasons), gateOf('sample_count', reasons)];
  }
  const [shared, unsettled]: [GateReason[], GateReason[]] = [[], []];
  for (const language of GATE_LANGUAGES) {
    const result = calibration.languages.find((other) => other.language === language);
    const shortfalls = shortfallsOf(language, result);
    shared.push(...shortfalls);
    if (shortfalls.length === 0 && result?.least_sample_count === null) {
      unsettled.push({ code: 'sample_count_unsettled', language, actual: null, required: null });
    }
  }
  return [gateOf('thresholds', shared), gateOf('sample_count', [...shared, ...unsettled])];
}
