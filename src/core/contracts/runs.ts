import { z } from 'zod';
import { PLATFORMS, RUN_STATUSES, SCHEDULE_PERIODS, SOURCE_TYPES, STAGES } from '../vocabulary.ts';
import { businessDay, count, idText, listFilters, pageQuery, time } from './common.ts';
import { countsSchema, lossesSchema } from './figures.ts';
import { frequencyEventSchema } from './frequency-events.ts';

export const runParams = z.object({ run_id: idText });

/** The links from a package down to one run. A run's videos repeat them. */
export const runChainSchema = z.object({
  package_id: z.string(),
  package_name: z.string(),
  version_id: z.string().nullable(),
  version_number: count.nullable(),
  source_type: z.enum(SOURCE_TYPES),
  source_id: z.string(),
  source_label: z.string().describe("The Query's text or the account's name"),
  platform: z.enum(PLATFORMS),
  task_id: z.string().nullable().describe('Null for a run that was never leased'),
  run_id: z.string(),
  business_day: businessDay,
  started_at: time,
});
export type RunChain = z.infer<typeof runChainSchema>;

const countedStatus = z.enum(RUN_STATUSES).exclude(['voided']);
const period = z.literal(SCHEDULE_PERIODS).nullable();

export const taskRunSchema = runChainSchema.extend({
  revision: count,
  status: countedStatus,
  error_code: z.string().nullable(),
  attempt: count.nullable().describe('From 1; null for a run that was never leased'),
  scheduled_at: time.nullable(),
  finished_at: time.nullable(),
  received_at: time,
  is_counts_only: z.boolean().describe('Such a run has no videos and no rules to show'),
  ...countsSchema.omit({ run_count: true }).shape,
  not_written_count: count.describe('Fetched − written'),
  not_ingested_count: count.describe('Fetched − ingested'),
  write_rate: z.number().nullable().describe('Written ÷ fetched; null when nothing was fetched'),
  schedule_period_before: period.describe('Null for a run that was never leased'),
  schedule_period_after: period,
  frequency_decision: frequencyEventSchema
    .pick({
      frequency_event_id: true,
      old_schedule_period: true,
      new_schedule_period: true,
      reason_code: true,
      business_pass_count: true,
      rule_version: true,
    })
    .nullable()
    .describe('Null when the run left the period as it was'),
});
export type TaskRun = z.infer<typeof taskRunSchema>;

/** What the runs behind a list or a breakdown can be narrowed by. */
export const runFilters = listFilters.omit({ keyword: true }).extend({ source_type: z.enum(SOURCE_TYPES).optional() });
export type RunFilters = z.infer<typeof runFilters>;

export const taskRunQuery = pageQuery.extend({
  ...runFilters.shape,
  keyword: listFilters.shape.keyword.describe("Part of the run id, task id, error code or source's label"),
  status: countedStatus.optional(),
});
export type TaskRunQuery = z.infer<typeof taskRunQuery>;

const share = z.number().nullable().describe('Of all fetched videos; null when nothing was fetched');

export const ruleBreakdownSchema = z.object({
  rule_id: z.string().nullable().describe('Null for steps that name no rule, such as downloads'),
  rule_version: z.string().nullable(),
  tried_count: count.describe('Candidates that reached this rule without a rejection'),
  rejected_count: count.describe('Candidates whose first rejection it was'),
  rejected_share: share,
  reasons: z.array(z.object({ reason_code: z.string().nullable(), count })).describe('The most frequent first'),
});
export type RuleBreakdown = z.infer<typeof ruleBreakdownSchema>;

export const stageBreakdownSchema = z.object({
  stage: z.enum(STAGES),
  passed_count: count.nullable().describe('Null when a run did not report this stage'),
  lost_count: count.nullable().describe('As in `losses`; pending downloads are not lost'),
  lost_share: share,
  not_reported_count: count.nullable().describe('The part of lost_count that no reported rejection explains'),
  rules: z.array(ruleBreakdownSchema).describe('In processing order'),
});
export type StageBreakdown = z.infer<typeof stageBreakdownSchema>;

export const filterBreakdownSchema = countsSchema.extend({
  from: businessDay,
  to: businessDay,
  not_ingested_count: count,
  losses: lossesSchema,
  rule_detail: z
    .enum(['complete', 'partial', 'not_reported'])
    .describe('Whether all, some or none of the fetched videos came with their steps'),
  counts_only_run_count: count,
  counts_only_candidate_count: count,
  rejected_count: count.describe('The sum over all rules'),
  not_reported_count: count.describe('Lost with no reported rejection; never shared out among the rules'),
  stages: z.array(stageBreakdownSchema),
});
export type FilterBreakdown = z.infer<typeof filterBreakdownSchema>;
