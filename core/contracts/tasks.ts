import { z } from 'zod';
import { packageRulesSchema } from '../package-rules.ts';
import { PLATFORMS, POLICY_STATUSES, SOURCE_TYPES } from '../vocabulary.ts';
import { count, idText, listFilters, pageQuery, time } from './common.ts';

export const taskKindSchema = z.object({ platform: z.enum(PLATFORMS), source_type: z.enum(SOURCE_TYPES) });
export type TaskKind = z.infer<typeof taskKindSchema>;
export const TASK_KINDS: TaskKind[] = PLATFORMS.flatMap((platform) =>
  SOURCE_TYPES.map((source_type) => ({ platform, source_type })),
);

export const leaseRequestSchema = z.object({
  worker_id: idText,
  limit: z.int().min(1).max(1000).default(1),
  platforms: z.array(z.enum(PLATFORMS)).min(1).nullish().describe('Only these; all when left out'),
  source_types: z.array(z.enum(SOURCE_TYPES)).min(1).nullish().describe('Only these; both when left out'),
  serves: z
    .array(taskKindSchema)
    .min(1)
    .max(100)
    .nullish()
    .describe('Only these pairs, as far as platforms and source_types allow them too; all when left out'),
  lease_seconds: z.int().min(1).max(86_400).default(600).describe('How long the lease, and each renewal, lasts'),
});
export type LeaseRequest = z.infer<typeof leaseRequestSchema>;

export const leasedTaskSchema = z.object({
  run_id: z.string(),
  task_id: z.string(),
  attempt: z.int().min(1),
  package_id: z.string(),
  version_id: z.string(),
  source_type: z.enum(SOURCE_TYPES),
  source_id: z.string(),
  platform: z.enum(PLATFORMS),
  query_text: z.string().optional().describe('For a Query'),
  account_url: z.string().optional().describe('For an account'),
  rules: packageRulesSchema,
  rule_version: z.string(),
  scheduled_at: time,
  lease_expires_at: time,
  // An older server sends none of these.
  last_success_at: time.nullish().describe("When the source's last successful run started; null before the first"),
  published_after: time.nullish().describe('Look for videos published since then; null to look at all time'),
  should_relist: z
    .boolean()
    .optional()
    .describe('Videos that were rejected may pass now, so list up to listing_limit even past known ones'),
});
export type LeasedTask = z.infer<typeof leasedTaskSchema>;

export const renewalSchema = z.object({ run_id: z.string(), lease_expires_at: time });
export type Renewal = z.infer<typeof renewalSchema>;

export const releaseSchema = z.object({
  run_id: z.string(),
  is_released: z.boolean().describe('False when the run had already ended in another way'),
});
export type Release = z.infer<typeof releaseSchema>;

export const dueSourceSchema = z.object({ source_id: z.string(), status: z.enum(POLICY_STATUSES), next_run_at: time });
export type DueSource = z.infer<typeof dueSourceSchema>;

export const failedTaskSchema = taskKindSchema.extend({
  task_id: z.string(),
  package_id: z.string(),
  source_id: z.string(),
  source_label: z.string(),
  is_source_deleted: z.boolean(),
  failed_at: time,
  error_code: z.string().nullable().describe('Of the last attempt; `LEASE_EXPIRED` when its lease ran out'),
  attempt_count: count,
  run_id: z.string().describe('The last attempt'),
  worker_id: z.string().nullable().describe('Null for a caller who may not see Monitoring'),
  is_reported: z.boolean().describe('Whether a report of that run arrived. Without one it is in no figure'),
});
export type FailedTask = z.infer<typeof failedTaskSchema>;

/** `from` and `to` are days of failure. */
export const failedTasksQuery = pageQuery.extend({
  ...listFilters.pick({ from: true, to: true }).shape,
  source_id: idText.optional(),
});
export type FailedTasksQuery = z.infer<typeof failedTasksQuery>;

export const unservedKindSchema = taskKindSchema.extend({ source_count: count });
export type UnservedKind = z.infer<typeof unservedKindSchema>;

const taskCounts = {
  due_task_count: count.describe('Waiting for a worker, those held back by a budget or a cool-down included'),
  running_task_count: count,
  oldest_due_at: time.nullable(),
};

export const schedulerMonitoringSchema = z.object({
  ...taskCounts,
  queues: z.array(
    z.object({
      platform: z.enum(PLATFORMS),
      source_type: z.enum(SOURCE_TYPES),
      ...taskCounts,
      worker_last_seen_at: time.nullable().describe('Null when no worker asks for this kind of task'),
    }),
  ),
  unserved: z.array(unservedKindSchema).describe('Scheduled sources that no worker is there for'),
  workers: z
    .array(
      z.object({
        worker_id: z.string(),
        last_seen_at: time.describe('Its last lease call, even an empty one, or its last renewal'),
        platforms: z.array(z.enum(PLATFORMS)),
        source_types: z.array(z.enum(SOURCE_TYPES)),
        running_task_count: count,
      }),
    )
    .describe('The 1,000 seen most recently'),
});
export type SchedulerMonitoring = z.infer<typeof schedulerMonitoringSchema>;
