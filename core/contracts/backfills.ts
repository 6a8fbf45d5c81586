import { z } from 'zod';
import { businessDay, count, idText, notBlank, pageQuery, time, userText } from './common.ts';
import { countsSchema } from './figures.ts';
import { confirmationSchema } from './packages.ts';

const reason = userText.check(notBlank).trim().max(1000).optional();
const fileSha256 = z.string().regex(/^[0-9a-f]{64}$/, { error: 'Expected 64 hexadecimal digits' });

export const backfillQuery = z.object({
  reason: reason.describe('Kept with the batch, and in the revision record of each sealed day that it changes'),
  dry_run: z.stringbool().default(false).describe('Say what would change, and change nothing'),
  batch_id: idText.optional().describe('Add to this batch instead of starting one'),
  preview_id: idText.optional().describe('Add to this dry run instead of starting one'),
  partial: z.stringbool().default(false).describe('More requests follow'),
  file_name: userText.max(256).optional(),
  file_sha256: fileSha256
    .optional()
    .describe("Lets a file be recognised. By default the body's, when one request is the whole batch"),
  position: z.coerce
    .number()
    .int()
    .min(1)
    .optional()
    .describe("The file's last line or row in this request. A request that the batch is already past adds nothing"),
});
export type BackfillQuery = z.infer<typeof backfillQuery>;

export const backfillListQuery = pageQuery.extend({ file_sha256: fileSha256.optional() });
export type BackfillListQuery = z.infer<typeof backfillListQuery>;

export const backfillParams = z.object({ batch_id: idText });
export const undoBackfillSchema = confirmationSchema.extend({ reason });

export const backfillReceiptSchema = z.object({ batch_id: z.string(), accepted: count });
export type BackfillReceipt = z.infer<typeof backfillReceiptSchema>;

export const backfillSchema = z.object({
  batch_id: z.string(),
  status: z.enum(['loading', 'loaded', 'undoing', 'undone']),
  actor: z.string(),
  reason: z.string().nullable(),
  file_name: z.string().nullable(),
  file_sha256: z.string().nullable(),
  position: count.describe("The file's last line or row that was accepted"),
  accepted_count: count,
  held_count: count.describe('Its reports that wait in the quality and unassigned queues'),
  revised_day_count: count.describe('Sealed days of a package that it changed'),
  created_at: time,
  undone_by: z.string().nullable(),
  undo_reason: z.string().nullable(),
  undone_at: time.nullable(),
});
export type Backfill = z.infer<typeof backfillSchema>;

export const backfillDetailSchema = backfillSchema.extend({
  days: z
    .array(z.object({ package_id: z.string(), business_day: businessDay, run_count: count, is_revised: z.boolean() }))
    .describe('The days that its stored reports belong to, and the sealed days that it changed'),
});
export type BackfillDetail = z.infer<typeof backfillDetailSchema>;

export const previewReceiptSchema = z.object({ dry_run: z.literal(true), preview_id: z.string(), accepted: count });
export type PreviewReceipt = z.infer<typeof previewReceiptSchema>;

export const backfillPreviewSchema = previewReceiptSchema.extend({
  earlier_load: backfillSchema.nullable().describe('The latest batch of the same file that was not undone'),
  reports: z.object({
    new: count.describe('Would be the report that counts for its run'),
    repeated: count.describe('Already stored, or earlier in the same load'),
    superseded: count.describe('Would be stored, but a higher revision counts'),
    held: count,
  }),
  held: z.array(
    z.object({
      queue: z.string(),
      reason_code: z.string(),
      count,
      first_run_id: z.string(),
      first_detail: z.string(),
    }),
  ),
  days: z.array(
    z.object({
      package_id: z.string(),
      package_name: z.string().nullable(),
      business_day: businessDay,
      is_sealed: z.boolean(),
      before: countsSchema,
      after: countsSchema,
    }),
  ),
});
export type BackfillPreview = z.infer<typeof backfillPreviewSchema>;
