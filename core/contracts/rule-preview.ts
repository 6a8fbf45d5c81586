import { z } from 'zod';
import { businessRuleChangesSchema } from '../business-rules/settings.ts';
import { BOUNDS, BUSINESS_RULE_IDS, SEARCHED_FIELDS, type Bound } from '../business-rules/vocabulary.ts';
import { businessDay, count } from './common.ts';
import { dayRangeQuery } from './figures.ts';

export const MOST_JUDGED_VIDEOS = 100_000;
/** How far back rules are tried, unless a range is given. */
export const TRIED_DAYS = 30;

/** Strict, so that rules under a wrong name are refused instead of being tried as no change. */
export const rulePreviewRequest = z.strictObject({
  business_rules: businessRuleChangesSchema
    .optional()
    .describe("As in a package's PATCH: what is left out keeps its value in the draft, or else the published version"),
  ...dayRangeQuery.shape,
  sample_size: z
    .int()
    .min(100)
    .max(MOST_JUDGED_VIDEOS)
    .optional()
    .describe('The most videos to judge. Fewer give a quicker answer, which is then an estimate'),
});
export type RulePreviewRequest = z.infer<typeof rulePreviewRequest>;

const ruleId = z.enum(BUSINESS_RULE_IDS);

export const CHARTED_FIELDS = [
  'resolution',
  'duration_seconds',
  'view_count',
  'like_count',
  'year',
  'language',
  'availability',
] as const;
export type ChartedField = (typeof CHARTED_FIELDS)[number];

const exampleSchema = z.object({
  asset_key: z.string(),
  url: z.string(),
  title: z.string().nullable(),
  thumbnail_ref: z.string().nullable(),
  thumbnail_url: z.string().nullable(),
  rule_id: z.string().nullable().describe('The rule that would reject a lost video, or that rejected a gained one'),
  reason_code: z.string().nullable(),
  field: z.enum([...CHARTED_FIELDS, ...SEARCHED_FIELDS, 'age_limit']).nullable(),
  value: z
    .union([z.number(), z.string()])
    .nullable()
    .describe("The field's value; for a text, the word or pattern that was found in it"),
});
export type RuleExample = z.infer<typeof exampleSchema>;

const distributionSchema = z.object({
  rule_id: ruleId,
  field: z.enum(CHARTED_FIELDS).describe('`resolution` is the shorter side, and `year` that of publication in UTC'),
  unknown_count: count,
  other_count: count.describe('Videos with a name that is too rare to be listed'),
  buckets: z.array(
    z.object({
      name: z.string().nullable().describe('A language or an availability; null for a range of numbers'),
      from: z.number().nullable().describe('Included, unless it is an upper limit of the rule'),
      to: z.number().nullable().describe("The next bucket's `from`"),
      limit: z
        .enum(Object.keys(BOUNDS) as Bound[])
        .nullable()
        .describe('The setting that lies between this bucket and the one before'),
      is_allowed: z.boolean(),
      video_count: count,
    }),
  ),
});
export type FieldDistribution = z.infer<typeof distributionSchema>;

const sampledCount = count
  .nullable()
  .describe('Null when every video was judged. Otherwise only this many were, and counts are scaled up from them');

export const rulePreviewSchema = z.object({
  from: businessDay,
  to: businessDay,
  video_count: count.describe('Distinct videos that reached the rules. Always exact'),
  passed_count: count.describe('Those that passed them in some run, as recorded. Always exact'),
  sampled_count: sampledCount,
  would_pass_count: count,
  undecided_count: count.describe('No rule rejects these, and their recorded fields cannot settle some rule'),
  undecided_passed_count: count.describe('Undecided videos that passed, as recorded'),
  undecided_kept_count: count.describe('Undecided videos that `when_unknown` keeps if the platform says no more'),
  gained_count: count.describe('Did not pass, and would'),
  lost_count: count.describe('Passed, and would be rejected'),
  rules: z
    .array(
      z.object({
        rule_id: ruleId,
        enabled: z.boolean(),
        rejected_count: count.describe('As recorded'),
        would_reject_count: count,
        undecided_count: count,
      }),
    )
    .describe('A video counts under the first rule that rejects it, or else the first that cannot be settled'),
  other_rejected_count: count.describe("Recorded rejections by none of these rules, such as a crawler's own"),
  gained: z.array(exampleSchema),
  lost: z.array(exampleSchema),
  distributions: z.array(distributionSchema).describe('Over all the videos, for the fields of each enabled rule'),
});
export type RulePreview = z.infer<typeof rulePreviewSchema>;

export const intakeChangeSchema = z.object({
  warning: z
    .enum(['INTAKE_HALVES', 'INTAKE_MAY_HALVE', 'NOT_CHECKED'])
    .nullable()
    .describe('`INTAKE_MAY_HALVE`: only if `at_risk_count` is lost too. `NOT_CHECKED`: no answer came in time'),
  estimate: z
    .object({
      from: businessDay,
      to: businessDay,
      sampled_count: sampledCount,
      before_count: count.describe('Recorded videos that pass the published rules'),
      after_count: count.describe('Those that pass the new rules. An undecided video keeps its outcome'),
      at_risk_count: count.describe('Undecided ones among those, which the new `when_unknown` may reject'),
    })
    .nullable()
    .describe('Null when the business rules do not change, or were not checked'),
});
export type IntakeChange = z.infer<typeof intakeChangeSchema>;
