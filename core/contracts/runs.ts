import { z } from 'zod';
import { PLATFORMS, PRIORITIES, RUN_STATUSES, SOURCE_TYPES, STAGES } from '../vocabulary.ts';
import { businessDay, count, idText, listFilters, pageOf, pageQuery, time, userText } from './common.ts';
import { countsSchema, lossesSchema } from './figures.ts';
import { waitSchema } from './waiting.ts';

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
  is_reported: z.boolean().describe('False when its lease ran out without a report. It is then in no figure'),
  received_at: time.nullable().describe('Null without a report'),
  is_counts_only: z.boolean().describe('The report listed no videos'),
  is_listing_capped: z.boolean().describe('The listing hit its cap, so older new videos were left out'),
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

/** A report's status, or else what became of the run's lease. A lease that ran out makes it `failed`. */
export const RUN_STATES = ['running', ...RUN_STATUSES, 'cancelled', 'released'] as const;
export type RunState = (typeof RUN_STATES)[number];

const workFilters = z.object({
  package_id: idText.optional(),
  ...sourceFilters.shape,
  platform: z.enum(PLATFORMS).optional(),
  is_sample: z.stringbool().optional(),
});

/** `from` and `to` are the business days on which runs started. */
export const runFilters = workFilters.extend({
  status: z.enum(RUN_STATES).optional(),
  is_open: z.stringbool().optional().describe('Whether a worker holds its lease, as for `running` and most `filtered`'),
  run_id: idText.optional(),
  task_id: idText.optional(),
  worker_id: idText.optional(),
  error_code: userText.max(1000).optional(),
  ...listFilters.pick({ from: true, to: true }).shape,
});
export type RunFilters = z.infer<typeof runFilters>;

export const runsQuery = pageQuery.extend(runFilters.shape);
export type RunsQuery = z.infer<typeof runsQuery>;

export const runSchema = runChainSchema.extend({
  status: z.enum(RUN_STATES),
  is_open: z.boolean().describe('A worker holds its lease, so it can be cancelled'),
  is_reported: z.boolean().describe('A report of it is counted, so it has figures and videos'),
  worker_id: z.string().nullable().describe('Null for a run that was never leased'),
  attempt: count.nullable(),
  finished_at: time.nullable(),
  duration_seconds: z.number().min(0).nullable().describe('So far, while it is open. Null when its end is not known'),
  lease_expires_at: time.nullable().describe('Null unless it is open'),
  error_code: z.string().nullable(),
  error_message: z.string().nullable(),
  log_url: z.string().nullable().describe('Always http or https'),
  is_listing_capped: taskRunSchema.shape.is_listing_capped,
  candidate_count: count.nullable().describe('Null without a report'),
  asset_write_count: count.nullable(),
});
export type Run = z.infer<typeof runSchema>;

export const runSummaryQuery = runFilters.extend({
  interval: z.enum(['hour', 'day']).default('day').describe('The length of a bucket of failures'),
});
export type RunSummaryQuery = z.infer<typeof runSummaryQuery>;

const causeSchema = z.object({
  error_code: z.string(),
  run_count: count,
  source_count: count,
  first_at: time,
  last_at: time,
  buckets: z.array(z.object({ at: time, run_count: count })).describe('Oldest first; empty ones are left out'),
});
export type FailureCause = z.infer<typeof causeSchema>;

export const runSummarySchema = z.object({
  from: businessDay,
  to: businessDay,
  run_count: count,
  by_status: z.record(z.enum(RUN_STATES), count).describe('They add up to `run_count`'),
  open_count: count,
  failures: z.array(causeSchema).describe('The 50 most common causes'),
  other_failure_count: count.describe('Failed runs with another cause'),
});
export type RunSummary = z.infer<typeof runSummarySchema>;

export const waitingTasksQuery = pageQuery.extend({
  ...workFilters.shape,
  is_due: z.stringbool().optional().describe('As Monitoring counts them: neither paused nor in the delay of a retry'),
  include_upcoming: z.stringbool().default(false).describe('The next task of every scheduled source, due or not'),
});
export type WaitingTasksQuery = z.infer<typeof waitingTasksQuery>;

export const waitingTaskSchema = runChainSchema
  .pick({
    package_id: true,
    package_name: true,
    is_sample: true,
    source_type: true,
    source_id: true,
    source_label: true,
    platform: true,
  })
  .extend({
    task_id: z.string().nullable().describe('Null until its first attempt'),
    priority: z.enum(PRIORITIES),
    attempt: count.describe('The one that it waits for'),
    due_at: time,
    ...waitSchema.shape,
    error_code: z.string().nullable().describe('Of the attempt before'),
  });
export type WaitingTask = z.infer<typeof waitingTaskSchema>;

export const waitingTasksSchema = pageOf(waitingTaskSchema).extend({ total_count: count });
export type WaitingTasks = z.infer<typeof waitingTasksSchema>;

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
