import { z } from 'zod';
import { count, idText, listFilters, time, userText } from './common.ts';

export const QUEUES = ['quality', 'unassigned'] as const;
export type Queue = (typeof QUEUES)[number];

export const HELD_STATUSES = ['open', 'resolved', 'dismissed'] as const;
export type HeldStatus = (typeof HELD_STATUSES)[number];

export const heldReportSchema = z.object({
  held_id: z.string(),
  run_id: z.string().nullable().describe('Null when the message was not a report at all'),
  revision: z.int().nullable(),
  package_id: z.string().nullable(),
  source_type: z.string().nullable(),
  source_id: z.string().nullable(),
  reason_code: z.string(),
  detail: z.string(),
  origin: z.enum(['live', 'backfill']),
  actor: z.string(),
  batch_id: z.string().nullable(),
  received_at: time,
  queue: z.enum(QUEUES),
  status: z.enum(HELD_STATUSES),
  assigned_source_id: z.string().nullable(),
  handled_by: z.string().nullable().describe('Who last assigned, retried, dismissed or reopened it'),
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
    .describe('Open by default; dismissed when reopening'),
  reason_code: idText.optional(),
  batch_id: idText.optional(),
  run_id: userText.min(1).max(1000).optional(),
  package_id: idText.optional().describe('As the report claims it'),
  source_id: idText.optional().describe('As the report claims it'),
});
export type HeldFilter = z.infer<typeof heldFilterSchema>;

export const heldGroupSchema = heldReportSchema
  .pick({ reason_code: true, package_id: true, source_type: true, source_id: true })
  .extend({ count, first_received_at: time, last_received_at: time });
export const queueSummarySchema = z.object({
  total: count,
  groups: z.array(heldGroupSchema).describe('The 1,000 largest'),
});
export type QueueSummary = z.infer<typeof queueSummarySchema>;

export const heldId = z.string().regex(/^\d{1,15}$/, 'Expected a held_id');

export const heldSelectionSchema = z.object({
  held_ids: z.array(heldId).min(1).max(10_000).optional(),
  // Strict, because a misspelt condition would select the whole queue.
  filter: heldFilterSchema.strict().optional().describe('In place of held_ids. An empty one selects every open item'),
});
export type HeldSelection = z.infer<typeof heldSelectionSchema>;

export const queueActionSchema = z.object({ reason: userText.trim().min(1).max(500).optional() });
export const assignmentSchema = queueActionSchema.extend({
  source_id: idText,
  package_id: idText.optional().describe("If given, it must be the source's package"),
});
export type AssignmentRequest = z.infer<typeof assignmentSchema>;

export const queueResultSchema = z.object({
  handled: count,
  skipped: count.describe('Selected items to which the action does not apply'),
});
export type QueueResult = z.infer<typeof queueResultSchema>;
