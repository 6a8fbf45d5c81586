import iconv from 'iconv-lite';
import { z } from 'zod';
import { PLATFORMS, SOURCE_TYPES } from '../vocabulary.ts';
import { count, idText, pageQuery, time, userText } from './common.ts';
import { completingPackageSchema, completionSchema } from './packages.ts';

export const MAX_IMPORT_ROWS = 200_000;
export const MAX_IMPORT_BYTES = 50 * 1024 * 1024;
export const MAX_UNPACKED_BYTES = 256 * 1024 * 1024;
export const MAX_IMPORT_PACKAGES = 1000;
export const FIRST_ERRORS = 100;
export const FIRST_CHANGES = 100;
export const PREVIEW_ROWS = 5;

// It becomes part of `errors_url`.
export const batchId = z.string().regex(/^[\w-][\w.:-]{0,99}$/, {
  error: 'Expected up to 100 letters, digits, dashes, underscores, dots or colons',
});
const idempotencyKey = userText.min(1).max(200);

export const encodingName = z
  .string()
  .toLowerCase()
  .regex(/^[\w-]{1,40}$/)
  .refine((name) => iconv.encodingExists(name), {
    error: 'Expected an encoding such as utf-8, gb18030, big5 or windows-1252',
  })
  .describe('Of a text file, such as gb18030, big5 or windows-1252. Without it the encoding is guessed');

export const importParams = z.object({ batch_id: idText });

export const importUploadSchema = z.object({
  batch_id: batchId.optional(),
  idempotency_key: idempotencyKey.optional(),
  sheet: userText.min(1).max(255).optional().describe('Needed only when several sheets of a workbook hold a list'),
  encoding: encodingName.optional(),
  update_existing: z
    .stringbool()
    .optional()
    .describe('With `true`, a row that names a source of the package updates it. Otherwise it is a duplicate'),
});

export const workbookUploadSchema = importUploadSchema.extend({
  sheet: importUploadSchema.shape.sheet.describe('Reads only this sheet, instead of all that hold a list'),
  create_packages: z
    .stringbool()
    .optional()
    .describe('With `true`, a name that no package has makes a draft, from `package_owner` and `package_description`'),
});
export type ImportUploadFields = z.infer<typeof workbookUploadSchema>;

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
  'LOST_TEXT',
  'CONFLICTING_COLUMNS',
  'EXTRA_CELL',
  'OTHER_PACKAGE',
  'AMBIGUOUS_PACKAGE',
  'UNKNOWN_PACKAGE',
  'PACKAGE_COMPLETED',
  'CONFLICTING_ROWS',
  'QUERY_AND_ACCOUNT',
  'UNKNOWN_SOURCE',
  'REPEATED_SOURCE',
  'DUPLICATE_SOURCE',
  'SOURCE_COMPLETED',
  'SOURCE_CHANGED',
  'NOT_A_PLATFORM_URL',
  'WRONG_PLATFORM',
  'SHORT_LINK',
  'VIDEO_URL',
  'NOT_AN_ACCOUNT',
  'NOT_ONE_ADDRESS',
  'DATE_CELL',
  'ROUNDED_NUMBER',
  'FORMULA_ERROR',
  'FORMULA_NOT_CALCULATED',
] as const;
export type ImportErrorCode = (typeof IMPORT_ERROR_CODES)[number];

const sheet = z.string().optional().describe('Only in an import into many packages');

export const importErrorSchema = z.object({
  sheet,
  row_number: z.int().describe('The row as a spreadsheet shows it'),
  field: z.string(),
  column: z.string().optional().describe("The field's name in the file's header, if that has it"),
  value: z.string(),
  code: z.enum(IMPORT_ERROR_CODES),
  reason: z.string(),
});
export type ImportError = z.infer<typeof importErrorSchema>;

/** The `details` of a list that is refused as MALFORMED_FILE. */
export interface FileFault {
  code: 'EMPTY' | 'NO_ROWS' | 'MISSING_COLUMNS' | 'UNCLOSED_QUOTE' | 'ROW_TOO_LONG' | 'NOT_CSV';
  line: number;
  /** `file`, a column, or the missing fields with commas between them. */
  field: string;
  /** As the file's header names it. */
  column?: string;
  /** The names in a header that lacks some. */
  found?: string[];
  /** In an import into many packages. */
  sheet?: string;
}

const importCountsSchema = z.object({
  total_rows: count.describe('Valid, duplicate and error rows; blank rows do not count'),
  valid_rows: count,
  duplicate_rows: count,
  error_rows: count,
});
export type ImportCounts = z.infer<typeof importCountsSchema>;

const validCountsSchema = z.object({
  add_rows: count.describe('Valid rows that add a source'),
  update_rows: count.describe('Valid rows that change a source; 0 without `update_existing`'),
  delete_rows: count.describe('Valid rows that delete a source'),
});
export type ValidCounts = z.infer<typeof validCountsSchema>;

export const importResultSchema = importCountsSchema.extend({
  ...validCountsSchema.shape,
  batch_id: z.string(),
  file_sha256: z.string(),
  committed_at: time.nullable().describe('Null in the answer to a validation'),
  errors_url: z.string().describe('The error rows as a CSV file, to fix and upload again'),
  errors: z.array(importErrorSchema).describe(`The first ${FIRST_ERRORS}`),
});
export type ImportResult = z.infer<typeof importResultSchema>;

const readingSchema = z.object({
  encoding: z.string().nullable().describe('What a text file was read as; null for a workbook'),
  preview: z.array(z.record(z.string(), z.string())).describe(`The first ${PREVIEW_ROWS} rows as read, by column name`),
  hidden_rows: count.describe('Rows that the sheet hides or filters out. They are read like the others'),
});
export type FileReading = z.infer<typeof readingSchema>;

const packageName = z.string().optional().describe('Only in an import into many packages');

const namedChangeSchema = z.object({
  sheet,
  package_name: packageName,
  row_number: z.int(),
  platform: z.enum(PLATFORMS),
  name: z.string().describe("The Query's text or the account's name"),
});
export type NamedChange = z.infer<typeof namedChangeSchema>;

export const UPDATED_FIELDS = [
  'query_text',
  'account_url',
  'account_name',
  'platform',
  'priority',
  'schedule_period',
  'category_l1',
  'category_l2',
  'category_l3',
  'origin',
] as const;

const fieldChangeSchema = z.object({
  field: z.enum(UPDATED_FIELDS),
  before: z.union([z.string(), z.int()]),
  after: z.union([z.string(), z.int()]),
});
export type FieldChange = z.infer<typeof fieldChangeSchema>;

const namedUpdateSchema = namedChangeSchema.extend({ source_id: z.string(), changes: z.array(fieldChangeSchema) });
export type NamedUpdate = z.infer<typeof namedUpdateSchema>;

export const importValidationSchema = importResultSchema.extend({
  ...readingSchema.shape,
  additions: z.array(namedChangeSchema).describe(`The first ${FIRST_CHANGES} sources that a commit adds`),
  updates: z.array(namedUpdateSchema).describe(`The first ${FIRST_CHANGES} sources that a commit changes`),
  updated_fields: z
    .array(z.object({ field: z.enum(UPDATED_FIELDS), row_count: count }))
    .describe('How many of all the updates change each field'),
  deletions: z.array(namedChangeSchema).describe(`The first ${FIRST_CHANGES} sources that a commit deletes`),
  completion: completionSchema,
});
export type ImportValidation = z.infer<typeof importValidationSchema>;

const importedPackageSchema = importCountsSchema.extend({
  ...validCountsSchema.shape,
  package_id: z.string().nullable().describe('Null for a new package, until the commit makes it'),
  name: z.string(),
  is_new: z.boolean(),
  draft_rows: count.describe('Valid rows that wait for a publish, wholly or in part'),
  query_rows: count,
  account_rows: count,
});
export type PackageSummary = z.infer<typeof importedPackageSchema>;

const packages = z
  .array(importedPackageSchema)
  .describe("In the file's order. An error row whose package is not known counts in none of them");

export const workbookResultSchema = importResultSchema.extend({ packages });
export type WorkbookResult = z.infer<typeof workbookResultSchema>;

export const workbookValidationSchema = importValidationSchema.omit({ completion: true }).extend({
  packages,
  sheets: z.array(z.string()).describe('Those that were read; none for a text file'),
  completing_packages: z.array(completingPackageSchema).describe('Those that would be left without a recurring source'),
});
export type WorkbookValidation = z.infer<typeof workbookValidationSchema>;

const rowOutcome = z.enum(['valid', 'duplicate', 'error']);
export type RowOutcome = z.infer<typeof rowOutcome>;

export const importRowSchema = z.object({
  sheet,
  package_name: packageName,
  row_number: z.int(),
  outcome: rowOutcome.describe('In a committed batch, a valid row was applied'),
  action: z.enum(['add', 'update', 'delete']).nullable(),
  changes: z.array(fieldChangeSchema).optional().describe('Of an update'),
  platform: z.enum(PLATFORMS).nullable(),
  subject: z.string().nullable().describe("The Query's text or the account's address"),
  source_id: z.string().nullable().describe('The source that the row made, updated, deleted or repeats'),
  duplicate_of_row: z.int().nullable(),
  idempotency_key: z.string().nullable().describe('Null until the batch is committed'),
  errors: z.array(importErrorSchema.omit({ sheet: true, row_number: true })),
});
export type ImportRow = z.infer<typeof importRowSchema>;

export const importRowsQuery = pageQuery.extend({ outcome: rowOutcome.optional() });
export type ImportRowsQuery = z.infer<typeof importRowsQuery>;

const batchStatus = z.enum(['validated', 'has_errors', 'committed']);

export const importBatchSchema = importCountsSchema.extend({
  update_rows: count.describe('Valid rows that change a source'),
  delete_rows: count.nullable().describe('Valid rows that delete a source; null if the batch did not count them'),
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
