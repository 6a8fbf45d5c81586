import { z } from 'zod';
import { count, time, userText } from './common.ts';

export const MAX_IMPORT_ROWS = 200_000;
export const MAX_IMPORT_BYTES = 50 * 1024 * 1024;
export const FIRST_ERRORS = 100;

// It becomes part of `errors_url`.
export const batchId = z.string().regex(/^[\w-][\w.:-]{0,99}$/, {
  error: 'Expected up to 100 letters, digits, dashes, underscores, dots or colons',
});
const idempotencyKey = userText.min(1).max(200);

export const importUploadSchema = z.object({
  batch_id: batchId.optional(),
  idempotency_key: idempotencyKey.optional(),
});
export type ImportUploadFields = z.infer<typeof importUploadSchema>;

export const importCommitSchema = z.object({
  batch_id: batchId,
  idempotency_key: idempotencyKey.optional().describe('Defaults to the batch id'),
});
export type ImportCommit = z.infer<typeof importCommitSchema>;

export const importErrorSchema = z.object({
  row_number: z.int().describe('The row as a spreadsheet shows it'),
  field: z.string(),
  value: z.string(),
  code: z.string(),
  reason: z.string(),
});
export type ImportError = z.infer<typeof importErrorSchema>;

const importCountsSchema = z.object({
  total_rows: count.describe('Valid, duplicate and error rows; blank rows do not count'),
  valid_rows: count,
  duplicate_rows: count,
  error_rows: count,
});
export type ImportCounts = z.infer<typeof importCountsSchema>;

export const importResultSchema = importCountsSchema.extend({
  batch_id: z.string(),
  file_sha256: z.string(),
  committed_at: time.nullable().describe('Null in the answer to a validation'),
  errors_url: z.string(),
  errors: z.array(importErrorSchema).describe(`The first ${FIRST_ERRORS}`),
});
export type ImportResult = z.infer<typeof importResultSchema>;
