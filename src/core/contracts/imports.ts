import { z } from 'zod';
import { PLATFORMS, SOURCE_TYPES } from '../vocabulary.ts';
import { count, idText, pageQuery, time, userText } from './common.ts';

export const MAX_IMPORT_ROWS = 200_000;
export const MAX_IMPORT_BYTES = 50 * 1024 * 1024;
export const MAX_UNPACKED_BYTES = 256 * 1024 * 1024;
export const FIRST_ERRORS = 100;

// It becomes part of `errors_url`.
export const batchId = z.string().regex(/^[\w-][\w.:-]{0,99}$/, {
  error: 'Expected up to 100 letters, digits, dashes, underscores, dots or colons',
});
const idempotencyKey = userText.min(1).max(200);

export const importParams = z.object({ batch_id: idText });

export const importUploadSchema = z.object({
  batch_id: batchId.optional(),
  idempotency_key: idempotencyKey.optional(),
  sheet: userText.min(1).max(255).optional().describe('Needed only when several sheets of a workbook hold a list'),
});
export type ImportUploadFields = z.infer<typeof importUploadSchema>;

export const importCommitSchema = z.object({
  batch_id: batchId,
  idempotency_key: idempotencyKey.optional().describe('Defaults to the batch id'),
});
export type ImportCommit = z.infer<typeof importCommitSchema>;

export const IMPORT_ERROR_CODES = [
  'REQUIRED',
  'INVALID_VALUE',
  'TOO_LONG',
  'BROKEN_TEXT',
  'CONFLICTING_COLUMNS',
  'EXTRA_CELL',
  'OTHER_PACKAGE',
  'AMBIGUOUS_PACKAGE',
  'UNKNOWN_SOURCE',
  'NOT_A_PLATFORM_URL',
  'WRONG_PLATFORM',
  'SHORT_LINK',
  'VIDEO_URL',
  'NOT_AN_ACCOUNT',
  'DATE_CELL',
  'ROUNDED_NUMBER',
  'FORMULA_ERROR',
  'FORMULA_NOT_CALCULATED',
] as const;
export type ImportErrorCode = (typeof IMPORT_ERROR_CODES)[number];

export const importErrorSchema = z.object({
  row_number: z.int().describe('The row as a spreadsheet shows it'),
  field: z.string(),
  value: z.string(),
  code: z.enum(IMPORT_ERROR_CODES),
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
  errors_url: z.string().describe('The error rows as a CSV file, to fix and upload again'),
  errors: z.array(importErrorSchema).describe(`The first ${FIRST_ERRORS}`),
});
export type ImportResult = z.infer<typeof importResultSchema>;

const rowOutcome = z.enum(['valid', 'duplicate', 'error']);
export type RowOutcome = z.infer<typeof rowOutcome>;

export const importRowSchema = z.object({
  row_number: z.int(),
  outcome: rowOutcome.describe('In a committed batch, a valid row was applied'),
  action: z.enum(['add', 'delete']).nullable(),
  platform: z.enum(PLATFORMS).nullable(),
  subject: z.string().nullable().describe("The Query's text or the account's address"),
  source_id: z.string().nullable().describe('The source that the row made, deleted or repeats'),
  duplicate_of_row: z.int().nullable(),
  idempotency_key: z.string().nullable().describe('Null until the batch is committed'),
  errors: z.array(importErrorSchema.omit({ row_number: true })),
});
export type ImportRow = z.infer<typeof importRowSchema>;

export const importRowsQuery = pageQuery.extend({ outcome: rowOutcome.optional() });
export type ImportRowsQuery = z.infer<typeof importRowsQuery>;

const batchStatus = z.enum(['validated', 'has_errors', 'committed']);

export const importBatchSchema = importCountsSchema.extend({
  batch_id: z.string(),
  source_type: z.enum(SOURCE_TYPES),
  status: batchStatus,
  file_name: z.string(),
  file_sha256: z.string(),
  sheet: z.string().nullable(),
  created_by: z.string(),
  created_at: time,
  committed_by: z.string().nullable(),
  committed_at: time.nullable(),
});
export type ImportBatch = z.infer<typeof importBatchSchema>;

export const importHistoryQuery = pageQuery.extend({
  source_type: z.enum(SOURCE_TYPES).optional(),
  status: batchStatus.optional(),
});
export type ImportHistoryQuery = z.infer<typeof importHistoryQuery>;
