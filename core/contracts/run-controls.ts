import { z } from 'zod';
import { POLICY_STATUSES } from '../vocabulary.ts';
import { count, idText, time } from './common.ts';
import { runFilters } from './runs.ts';

export const MOST_RETRIES = 10_000;

/** The answer of `POST /runs/{run_id}/cancel`. */
export const cancelledRunSchema = z.object({
  run_id: z.string(),
  status: z.literal('cancelled'),
  source_id: z.string(),
  source_status: z.enum(POLICY_STATUSES).describe('A one-off source is paused, since it has no next run'),
  next_run_at: time.nullable().describe('Null while the source is paused'),
});
export type CancelledRun = z.infer<typeof cancelledRunSchema>;

const flag = z.union([z.boolean(), z.stringbool()]).optional();

// Strict: a misspelt field must not widen what is retried.
const retryFilterSchema = runFilters
  .extend({ status: z.literal('failed').optional(), is_sample: flag, is_open: flag })
  .strict();

/** The body of `POST /runs:retry`. A page counts with `filter` and `dry_run`, then confirms the `run_ids` it got. */
export const retryRequestSchema = z
  .strictObject({
    filter: retryFilterSchema.optional().describe('As for `GET /runs`; `{}` is every failed run'),
    run_ids: z.array(idText).min(1).max(MOST_RETRIES).optional(),
    dry_run: z.boolean().default(false),
    confirm: z.boolean().optional(),
  })
  .refine((retry) => !retry.filter !== !retry.run_ids, { error: 'Send either a filter or run_ids', path: ['filter'] })
  .refine((retry) => retry.dry_run || retry.confirm, { error: 'Send "confirm": true to go ahead', path: ['confirm'] });
export type RetryRequest = z.infer<typeof retryRequestSchema>;

const skippedSchema = z.object({
  recovered: count.describe('A later run succeeded'),
  running: count,
  already_due: count,
  paused: count.describe('On its own, with its package, or because its platform is switched off'),
  deleted: count,
  over_limit: count.describe('Beyond the 10,000 of one call. The next call takes them'),
});
export type RetrySkip = keyof z.infer<typeof skippedSchema>;

export const retryResultSchema = z.object({
  dry_run: z.boolean(),
  run_count: count.describe('The failed runs that match'),
  source_count: count.describe('Their sources: `retried_count` and all of `skipped`'),
  retried_count: count.describe('The sources that were made due, or would be'),
  skipped: skippedSchema,
  run_ids: z.array(z.string()).describe("Each retried source's latest matching run"),
});
export type RetryResult = z.infer<typeof retryResultSchema>;
