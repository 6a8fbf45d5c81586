import { z } from 'zod';
import { SOURCE_TYPES } from '../vocabulary.ts';
import { count, idText, listFilters, requiredText, time, userText } from './common.ts';

export const QUEUES = ['quality', 'unassigned'] as const;
export type Queue = (typeof QUEUES)[number];

export const HELD_STATUSES = ['open', 'resolved', 'dismissed', 'undone'] as const;
export type HeldStatus = (typeof HELD_STATUSES)[number];

const namedPackageSchema = z.object({
  package_id: z.string(),
  name: z.string(),
  is_sample: z.boolean(),
  is_deleted: z.boolean(),
});
export type NamedPackage = z.infer<typeof namedPackageSchema>;

const namedSourceSchema = z.object({
  source_id: z.string(),
  source_type: z.enum(SOURCE_TYPES),
  name: z.string().describe("The Query's text or the account's name"),
  package: namedPackageSchema,
});
export type NamedSource = z.infer<typeof namedSourceSchema>;

export const heldReportSchema = z.object({
  held_id: z.string(),
  run_id: z.string().nullable().describe('Null when the message was not a report at all'),
  revision: z.int().nullable(),
  package_id: z.string().nullable(),
  source_type: z.string().nullable(),
  source_id: z.string().nullable(),
  reason_code: z.string(),
  detail: z.string(),
  facts: z.record(z.string(), z.union([z.string(), z.number()])).describe('The values in `detail`, by name'),
  origin: z.enum(['live', 'backfill']),
  actor: z.string(),
  batch_id: z.string().nullable(),
  received_at: time,
  queue: z.enum(QUEUES),
  status: z.enum(HELD_STATUSES).describe('Undone when every backfill that brought it was undone'),
  assigned_source_id: z.string().nullable(),
  package: namedPackageSchema.nullable().describe('The one that it claims, if there is such a package'),
  source: namedSourceSchema.nullable().describe('The one that it claims, if there is such a source'),
  assigned_source: namedSourceSchema.nullable(),
  leased_source: namedSourceSchema.nullable().describe('The one that its run was leased for'),
  handled_by: z.string().nullable().describe('Who last acted on it'),
  handled_at: time.nullable(),
  note: z.string().nullable().describe('The reason that they gave'),
});
export type HeldReport = z.infer<typeof heldReportSchema>;

export const heldMessageSchema = heldReportSchema.extend({
  message: z.string().describe('The whole message, as it came'),
  message_encoding: z.enum(['utf8', 'base64']).describe('base64 when it is not UTF-8 text'),
});
export type HeldMessage = z.infer<typeof heldMessageSchema>;

export const heldFilterSchema = listFilters.extend({
  status: z
    .enum([...HELD_STATUSES, 'all'])
    .optional()
    .describe('Open by default; dismissed when reopening, and resolved when unassigning'),
  reason_code: idText.optional(),
  batch_id: idText.optional(),
  run_id: userText.min(1).max(1000).optional(),
  package_id: idText.optional().describe('As the report claims it'),
  source_id: idText.optional().describe('As the report claims it'),
});
export type HeldFilter = z.infer<typeof heldFilterSchema>;

export const heldGroupSchema = heldReportSchema
  .pick({ reason_code: true, package_id: true, source_type: true, source_id: true, package: true, source: true })
  .extend({ count, first_received_at: time, last_received_at: time });
export const queueSummarySchema = z.object({
  total: count,
  last_held_id: z.string().nullable().describe('The newest of them'),
  snapshot: z.string().describe('Given to a bulk action, it keeps `filter` to the items that were counted here'),
  groups: z.array(heldGroupSchema).describe('The 1,000 largest'),
});
export type QueueSummary = z.infer<typeof queueSummarySchema>;

export const heldId = z.string().regex(/^\d{1,15}$/, 'Expected a held_id');

export const heldSelectionSchema = z.object({
  held_ids: z.array(heldId).min(1).max(10_000).optional(),
  // Strict, because a misspelt condition would select the whole queue.
  filter: heldFilterSchema.strict().optional().describe('In place of held_ids. An empty one selects every open item'),
  snapshot: z
    .string()
    .regex(/^\d{1,15}_-?\d{1,30}$/, "Expected a summary's snapshot")
    .optional()
    .describe('From the summary of `filter`. Later arrivals are left alone, and any other change answers 409'),
});
export type HeldSelection = z.infer<typeof heldSelectionSchema>;

export const queueActionSchema = z.object({ reason: requiredText(500).optional() });
export const assignmentSchema = queueActionSchema.extend({
  source_id: idText,
  package_id: idText.optional().describe("If given, it must be the source's package"),
});
export type AssignmentRequest = z.infer<typeof assignmentSchema>;

/** Why an action leaves an item alone. Assigning also skips one that would be held again, under that `reason_code`. */
export type SkipReason =
  | 'ALREADY_OPEN'
  | 'ALREADY_RESOLVED'
  | 'ALREADY_DISMISSED'
  | 'BATCH_UNDONE'
  | 'NOT_A_REPORT'
  | 'NAMES_ITS_SOURCE'
  | 'NOT_ASSIGNED'
  | 'BEING_UNASSIGNED'
  | 'REPLACED';

export const queueResultSchema = z.object({
  handled: count,
  skipped: count.describe('Selected items to which the action does not apply'),
  skipped_for: z
    .array(z.object({ reason_code: z.string(), count, held_ids: z.array(z.string()).describe('The first 100') }))
    .optional()
    .describe('Why, when any was skipped'),
});
export type QueueResult = z.infer<typeof queueResultSchema>;
