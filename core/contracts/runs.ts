import { z } from 'zod';
import { PLATFORMS, RUN_STATUSES, SOURCE_TYPES, STAGES } from '../vocabulary.ts';
import { businessDay, count, idText, listFilters, pageQuery, time } from './common.ts';
import { countsSchema, lossesSchema } from './figures.ts';

export const runParams = z.object({ run_id: idText });
const countedStatus = z.enum(RUN_STATUSES).exclude(['voided']);

/** Where a run belongs: the upper half of the chain from a package to a video. */
export const runChainSchema = z.object({
  package_id: z.string(),
  package_name: z.string(),
  is_package_deleted: z.boolean(),
  is_sample: z.boolean(),
  version_id: z.string(),
  version_number: count.nullable(),
  source_type: z.enum(SOURCE_TYPES),
  source_id: z.string(),
  source_label: z.string().describe("The Query's text or the account's name"),
  is_source_deleted: z.boolean(),
  platform: z.enum(PLATFORMS),
  task_id: z.string().nullable().describe('Null for a run that was never leased'),
  run_id: z.string(),
  business_day: businessDay,
  started_at: time,
});
export type RunChain = z.infer<typeof runChainSchema>;

export const taskRunSchema = runChainSchema.extend({
  ...countsSchema.omit({ run_count: true }).shape,
  revision: count,
  status: countedStatus,
  error_code: z.string().nullable(),
  attempt: count.nullable(),
  retry_count: count,
  scheduled_at: time.nullable(),
  finished_at: time.nullable(),
  received_at: time,
  is_counts_only: z.boolean().describe('The report listed no videos'),
  not_written_count: count.describe('Fetched − written'),
  write_rate: z.number().nullable().describe('Written ÷ fetched'),
  not_ingested_count: count.describe('Fetched − ingested'),
  schedule_period_before: count.nullable(),
  schedule_period_after: count.nullable(),
  frequency_decision: z
    .enum(['sped_up', 'slowed_down', 'unchanged'])
    .nullable()
    .describe('Null for a run that was never leased or is still downloading'),
  frequency_reason_code: z.string().nullable(),
});
export type TaskRun = z.infer<typeof taskRunSchema>;

export const sourceFilters = z.object({ source_type: z.enum(SOURCE_TYPES).optional(), source_id: idText.optional() });

export const taskRunsQuery = pageQuery.extend({
  ...listFilters.shape,
  ...sourceFilters.shape,
  status: countedStatus.optional(),
});
export type TaskRunsQuery = z.infer<typeof taskRunsQuery>;

export const breakdownQuery = listFilters.omit({ keyword: true }).extend(sourceFilters.shape);
export type BreakdownQuery = z.infer<typeof breakdownQuery>;

const share = z.number().nullable().describe('Of all that was fetched');

const ruleBreakdownSchema = z.object({
  rule_id: z.string().nullable().describe('Null for steps that name no rule'),
  rule_version: z.string().nullable(),
  tried_count: count,
  rejected_count: count.describe('Candidates whose first rejection this was'),
  share_of_fetched: share,
  reasons: z.array(z.object({ reason_code: z.string().nullable(), rejected_count: count, share_of_fetched: share })),
});
export type RuleBreakdown = z.infer<typeof ruleBreakdownSchema>;

export const filterBreakdownSchema = countsSchema.extend({
  from: businessDay,
  to: businessDay,
  losses: lossesSchema,
  detail: z.enum(['complete', 'partial', 'not_reported']).describe('Whether the runs came with rule-level facts'),
  counts_only_run_count: count,
  counts_only_candidate_count: count,
  stages: z.array(
    z.object({
      stage: z.enum(STAGES),
      passed_count: count.nullable(),
      lost_count: count.nullable().describe('As in the funnel; null when a run did not report the stage'),
      share_of_fetched: share,
      not_detailed_count: count.nullable().describe('The part of lost_count that no reported rejection explains'),
      rules: z.array(ruleBreakdownSchema).describe('In processing order'),
    }),
  ),
});
export type FilterBreakdown = z.infer<typeof filterBreakdownSchema>;
