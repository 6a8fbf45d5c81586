import { z } from 'zod';
import { PLATFORMS, POLICY_STATUSES, PRIORITIES, SCHEDULE_PERIODS, SOURCE_TYPES } from '../vocabulary.ts';
import { count, idText, listFilters, pageQuery, time, userText } from './common.ts';
import { recentFiguresSchema } from './figures.ts';
import { FIGURE_SORTS, numberOrDigits, sortOrder, yieldFilterSchema } from './lists.ts';
import { waitSchema } from './waiting.ts';

/** A source is in exactly one. Unlike its schedule's status, the state also tells how its tasks are doing. */
export const SOURCE_STATES = [
  'active',
  'waiting',
  'running',
  'error',
  'paused',
  'completed',
  'draft',
  'deleted',
] as const;
export type SourceStateName = (typeof SOURCE_STATES)[number];

const sourceSchema = z.object({
  source_id: z.string(),
  package_id: z.string(),
  platform: z.enum(PLATFORMS),
  category_l1: z.string(),
  category_l2: z.string(),
  category_l3: z.string(),
  priority: z.enum(PRIORITIES),
  schedule_period: z.literal(SCHEDULE_PERIODS),
  status: z.enum(POLICY_STATUSES),
  next_run_at: time.nullable(),
  consecutive_low_yield_runs: count,
  is_period_locked: z.boolean().describe('A locked period moves only by hand'),
  paused_reason: z.string().nullable().describe('The error code for which the scheduler paused it'),
  copied_from_source_id: z.string().nullable(),
  replaces_source_id: z.string().nullable(),
  draft_changes: z.record(z.string(), z.string()).nullable().describe('The values that the next publish gives it'),
  draft_removal: z.boolean().describe('Whether the next publish removes it'),
  created_at: time,
});

export const querySchema = sourceSchema.extend({
  source_type: z.literal('query'),
  query_id: z.string(),
  query_text: z.string(),
  origin: z.enum(['direct', 'combination']),
});
export type Query = z.infer<typeof querySchema>;

export const accountSchema = sourceSchema.extend({
  source_type: z.literal('account'),
  account_id: z.string(),
  account_url: z.string(),
  account_name: z.string().describe('As its newest run reported it, or else as it was entered'),
  handle: z.string(),
});
export type Account = z.infer<typeof accountSchema>;

export type Source = Query | Account;

const sourceStateSchema = z.object({
  package_name: z.string(),
  is_sample: z.boolean(),
  is_enabled: z.boolean().describe('False in a draft, in a paused package, and on a platform that is switched off'),
  state: z.enum(SOURCE_STATES),
  consecutive_failed_tasks: count.describe('Those that used up their retries since its last success'),
  last_error_code: z.string().nullable().describe('Of the latest of those tasks'),
  last_failed_at: time.nullable().describe('When that task used up its retries'),
  task_status: z.enum(['waiting', 'running']).nullable().describe('`waiting` when it is due, or between attempts'),
  is_unserved: z.boolean().describe('It is scheduled, but no worker is there for its platform and type'),
});
export type SourceState = z.infer<typeof sourceStateSchema>;

const shown = {
  ...sourceStateSchema.shape,
  ...waitSchema.shape,
  ...recentFiguresSchema.shape,
  last_run_at: time.nullable(),
};
export const queryWithFiguresSchema = querySchema.extend(shown);
export const accountWithFiguresSchema = accountSchema.extend(shown);
export const sourceWithFiguresSchema = z.discriminatedUnion('source_type', [
  queryWithFiguresSchema,
  accountWithFiguresSchema,
]);
export type SourceWithFigures = z.infer<typeof sourceWithFiguresSchema>;

export const sourceParams = z.object({ source_id: idText });

const category = userText.max(400).optional();

/** `from` and `to` are days of creation. */
export const sourceFilterSchema = listFilters.extend({
  package_id: idText.optional(),
  source_type: z.enum(SOURCE_TYPES).optional(),
  status: z.enum(POLICY_STATUSES).exclude(['deleted']).optional(),
  state: z.enum(SOURCE_STATES).optional().describe('`deleted` is for those who may read the audit log'),
  priority: z.enum(PRIORITIES).optional(),
  schedule_period: numberOrDigits(z.literal(SCHEDULE_PERIODS)).optional(),
  category_l1: category,
  category_l2: category,
  category_l3: category,
  ...yieldFilterSchema.shape,
});
export type SourceFilter = z.infer<typeof sourceFilterSchema>;

export const sourceSearchSchema = sourceFilterSchema.extend({
  ...pageQuery.shape,
  sort: z
    .enum(['created', ...FIGURE_SORTS])
    .default('created')
    .describe('Those without a rate or a last run come last in either order'),
  order: sortOrder.optional().describe('By default `asc` for `created`, and `desc` for the rest'),
  only_deleted: z
    .stringbool()
    .optional()
    .describe('Instead, the deleted sources that ran in the last 7 days and so still count; the latest run first'),
});
export type SourceSearch = z.infer<typeof sourceSearchSchema>;

export const stateCountsSchema = z.object({
  source_count: count.describe('Without the deleted ones'),
  by_state: z.record(z.enum(SOURCE_STATES).exclude(['deleted']), count).describe('They add up to `source_count`'),
  deleted_count: count.nullable().describe('Null for a caller who may not read the audit log'),
});
export type StateCounts = z.infer<typeof stateCountsSchema>;

const shareSchema = z.object({
  source_count: count,
  query_count: count,
  account_count: count,
  share: z.number().nullable().describe('From 0 to 1; null when the package has no published source'),
});

export const periodDistributionSchema = z.object({
  source_count: count.describe('The published sources'),
  periods: z.array(shareSchema.extend({ schedule_period: z.literal(SCHEDULE_PERIODS) })),
  paused: shareSchema,
  draft: shareSchema
    .omit({ share: true })
    .describe("Not published yet. With `source_count`, all of the package's sources"),
});
export type PeriodDistribution = z.infer<typeof periodDistributionSchema>;
