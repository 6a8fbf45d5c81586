import { z } from 'zod';
import { SOURCE_TYPES } from '../vocabulary.ts';
import { businessDay, comparedRangeSchema, count, idText, time } from './common.ts';
import { dayRangeQuery } from './figures.ts';

/** In the order of the funnel. */
export const CAUSES = [
  'runs',
  'fetched',
  'canonicalized',
  'rule',
  'download',
  'write',
  'already_in_package',
  'not_reported',
] as const;
export type Cause = (typeof CAUSES)[number];

export const explainQuery = dayRangeQuery.extend({
  package_id: idText.optional().describe('By default, every package that is not deleted'),
  compare_from: businessDay.optional().describe('By default, the comparison has as many days as the range'),
  compare_to: businessDay.optional().describe('By default the day before `from`'),
});
export type ExplainQuery = z.infer<typeof explainQuery>;

const measuredSchema = z.object({
  count: count.describe(
    'For `runs`, the runs. For `fetched`, the candidates. For `already_in_package`, the writes that were new to the ' +
      'package. Otherwise the candidates that passed',
  ),
  out_of: count
    .nullable()
    .describe('For `runs`, null. For `fetched`, the runs. Otherwise the candidates that entered, which may be 0'),
});
/** What a cause measured in one range, to be read as "`count` out of `out_of`". */
export type Measured = z.infer<typeof measuredSchema>;

const movedSourceSchema = z.object({
  source_id: z.string(),
  source_type: z.enum(SOURCE_TYPES),
  label: z.string(),
  change: z.int().describe("This source's share of the part, rounded"),
  before: measuredSchema,
  now: measuredSchema,
});
export type MovedSource = z.infer<typeof movedSourceSchema>;

const partSchema = z.object({
  package_id: z.string(),
  package_name: z.string(),
  is_sample: z.boolean(),
  cause: z.enum(CAUSES),
  rule_id: z.string().nullable().describe('Null for other causes than `rule`, and for losses that name no rule'),
  change: z.int().describe('In ingested videos; never 0'),
  before: measuredSchema,
  now: measuredSchema,
  sources: z.array(movedSourceSchema).describe('Up to five sources that moved this part most, largest first'),
});
export type ExplainPart = z.infer<typeof partSchema>;

export const explanationSchema = z.object({
  ...comparedRangeSchema.shape,
  compare: comparedRangeSchema.describe('What `before` and `previous_ingested_count` cover'),
  ingested_count: count,
  previous_ingested_count: count,
  change: z.int().describe('`ingested_count` − `previous_ingested_count`'),
  parts: z.array(partSchema).describe('Largest in size first. They add up to `change`'),
  is_rebuilding: z.boolean().describe('While true, the figures are incomplete'),
  updated_at: time.nullable().describe('When a report last reached the figures'),
});
export type Explanation = z.infer<typeof explanationSchema>;
