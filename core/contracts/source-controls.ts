import { z } from 'zod';
import { refusedAs } from '../faults.ts';
import { PRIORITIES, SCHEDULE_PERIODS } from '../vocabulary.ts';
import { count, fingerprint, idText } from './common.ts';
import { completingPackageSchema, draftRevision } from './packages.ts';
import { sourceChangesSchema } from './source-drafts.ts';
import { sourceFilterSchema } from './sources.ts';

export const DELETING_PERIOD = -1;
export const MOST_BULK_IDS = 10_000;

const catchUp = z.boolean().optional().describe('On resuming: a source that missed a slot runs once, now');

// Strict, here and below: a misspelt field must not pass for a change that was made, nor widen a filter.
const scheduleChangeSchema = z.strictObject({
  priority: z.enum(PRIORITIES).optional(),
  schedule_period: z.literal(SCHEDULE_PERIODS).optional(),
  is_period_locked: z.boolean().optional(),
  status: z.enum(['paused', 'active']).optional(),
  catch_up: catchUp,
});
export type ScheduleChange = z.infer<typeof scheduleChangeSchema>;

export const sourcePatchSchema = scheduleChangeSchema.extend({
  ...sourceChangesSchema.shape,
  schedule_period: z
    .literal([...SCHEDULE_PERIODS, DELETING_PERIOD])
    .optional()
    .describe('Days; 0 runs it once, and -1 deletes it'),
  draft_revision: draftRevision,
  confirm: z.boolean().optional().describe('Not needed'),
});
export type SourcePatch = z.infer<typeof sourcePatchSchema>;

export const sourceResumeSchema = z.object({ catch_up: catchUp }).nullish();

export const bulkChangeSchema = z
  .strictObject({
    filter: sourceFilterSchema.strict().optional().describe('`{}` is every source of every package'),
    source_ids: z.array(idText).min(1).max(MOST_BULK_IDS).optional(),
    changes: scheduleChangeSchema.refine(
      (changes) => Object.keys(changes).some((field) => field !== 'catch_up'),
      refusedAs('NO_CHANGE', 'Name something to change'),
    ),
    dry_run: z.boolean().default(false),
    fingerprint,
    confirm: z.boolean().optional(),
  })
  .refine((bulk) => bulk.filter ?? bulk.source_ids, { error: 'Send a filter or source_ids', path: ['filter'] })
  .refine((bulk) => bulk.dry_run || bulk.confirm, { error: 'Send "confirm": true to go ahead', path: ['confirm'] });
export type BulkChange = z.infer<typeof bulkChangeSchema>;

export const bulkResultSchema = z.object({
  dry_run: z.boolean(),
  matched_count: count,
  changed_count: count.describe('Without those that are completed, or already as asked'),
  too_new_count: count
    .optional()
    .describe('Of a dry run with `max_ingested_count`: those too new to tell, matched only with `include_new`'),
  source_ids: z.array(z.string()).nullish().describe('Of a dry run: those that would change; null if over 10,000'),
  fingerprint: z.string().optional().describe('Of a dry run: stands for those that would change'),
  completing_packages: z
    .array(completingPackageSchema)
    .optional()
    .describe('Of a dry run: the packages that the period 0 would leave without a recurring source'),
});
export type BulkResult = z.infer<typeof bulkResultSchema>;
