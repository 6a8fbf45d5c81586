import { z } from 'zod';
import { idText } from '../../core/contracts/common.ts';
import {
  FIRST_CHANGES,
  FIRST_ERRORS,
  type ImportBatch,
  type ImportError,
  type ImportHistoryQuery,
  type ImportResult,
  type ImportRow,
  type ImportRowsQuery,
  type ImportValidation,
  type NamedChange,
} from '../../core/contracts/imports.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import type { Platform } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { allOf, sql } from '../../infra/postgres/sql.ts';
import { foreseeCompletion } from '../packages/package-status.ts';
import { requirePackage } from '../packages/read-packages.ts';
import { requireBatch, rowKeyOf, type Batch, type BatchCounts } from './batches.ts';
import type { CellError } from './row-reader.ts';
import { readRows, type StoredRow } from './uploads.ts';

const errorSortKey = z.tuple([z.int32(), z.int32()]);

export const errorsUrlOf = ({ batch_id }: Batch): string => `/api/v1/imports/${batch_id}/errors:export?format=csv`;

export async function listImportErrors(
  db: Queryable,
  batchId: string,
  { page_size, page_token }: PageRequest,
): Promise<Page<ImportError>> {
  const { upload_id } = await requireBatch(db, batchId);
  // A row can have several errors, so a page starts after a row and a position in it.
  const [afterRow, afterPosition] = readPageToken(page_token, errorSortKey) ?? [0, 0];
  const rows = await db.query<{ row_number: number; position: number; error: CellError }>(sql`
    SELECT r.row_number, e.position, e.error
    FROM (
      SELECT row_number, errors FROM import_error_row
      WHERE upload_id = ${upload_id} AND row_number >= ${afterRow}
      ORDER BY row_number
      LIMIT ${page_size + 2}
    ) r
    CROSS JOIN jsonb_array_elements(r.errors) WITH ORDINALITY AS e (error, position)
    WHERE (r.row_number, e.position) > (${afterRow}::int, ${afterPosition}::int)
    ORDER BY r.row_number, e.position
    LIMIT ${page_size + 1}
  `);
  const errors = rows.map(({ error, ...key }) => ({ ...key, ...error }));
  return toPage(errors, page_size, (row) => [row.row_number, row.position]);
}

/** What a batch's valid rows do, up to `limit` of them. */
async function readChanges(db: Queryable, { upload_id }: Batch, limit = Infinity) {
  const rows = await readRows(db, upload_id, { outcome: 'valid', limit });
  return {
    added: rows.flatMap(({ row_number, change }) => (change?.action === 'add' ? [{ row_number, ...change }] : [])),
    deleted: rows.flatMap(({ row_number, change }) => (change?.action === 'delete' ? [{ row_number, ...change }] : [])),
  };
}

/** The fields that identify a source to a reader. */
export interface Subject {
  platform: Platform;
  query_text?: string | null;
  account_url?: string | null;
  account_name?: string | null;
}

/** By id, deleted sources too. */
async function findSubjects(db: Queryable, sourceIds: string[]): Promise<Map<string, Subject>> {
  const rows = await db.query<Subject & { source_id: string }>(sql`
    SELECT source_id, platform, query_text, account_url, account_name FROM source
    WHERE source_id = ANY (${sourceIds})
  `);
  return new Map(rows.map((row) => [row.source_id, row]));
}

export async function resultOf(
  db: Queryable,
  batch: Batch,
  counts: BatchCounts,
  committed_at: string | null,
): Promise<ImportResult> {
  const { batch_id, file_sha256 } = batch;
  const delete_rows = counts.delete_rows ?? (await readChanges(db, batch)).deleted.length;
  const valid = { add_rows: counts.valid_rows - delete_rows, update_rows: 0, delete_rows };
  return { batch_id, file_sha256, ...counts, ...valid, committed_at, errors_url: errorsUrlOf(batch), errors: [] };
}

export async function validationResultOf(db: Queryable, batch: Batch): Promise<ImportValidation> {
  const result = await resultOf(db, batch, batch.validated_counts, null);
  const { added, deleted } = await readChanges(db, batch, result.delete_rows > 0 ? Infinity : FIRST_CHANGES);
  const change = {
    deletedIds: deleted.map(({ source_id }) => source_id),
    addedPeriods: added.map(({ source }) => source.schedule_period),
  };
  const subjects = await findSubjects(db, change.deletedIds.slice(0, FIRST_CHANGES));
  return {
    ...result,
    ...(batch.reading ?? { encoding: null, preview: [], hidden_rows: 0 }),
    errors: (await listImportErrors(db, batch.batch_id, { page_size: FIRST_ERRORS })).items,
    additions: added.slice(0, FIRST_CHANGES).flatMap((row) => named(row.row_number, row.source)),
    deletions: deleted.slice(0, FIRST_CHANGES).flatMap((row) => named(row.row_number, subjects.get(row.source_id))),
    completion: deleted.length > 0 ? await foreseeCompletion(db, batch.package_id, change) : null,
  };
}

const named = (row_number: number, source: Subject | undefined): NamedChange[] =>
  source ? [{ row_number, platform: source.platform, name: source.query_text ?? source.account_name ?? '' }] : [];

/** A package's batches, newest first. A committed batch shows what its commit did. */
export async function listImports(
  db: Queryable,
  packageId: string,
  { page_size, page_token, source_type, status }: ImportHistoryQuery,
): Promise<Page<ImportBatch>> {
  await requirePackage(db, packageId);
  const after = readPageToken(page_token, idText);
  const filter = allOf(
    after && sql`upload_id < ${after}`,
    source_type && sql`source_type = ${source_type}`,
    status && sql`status = ${status}`,
  );
  const rows = await db.query<ImportBatch & { upload_id: string }>(sql`
    SELECT upload_id, batch_id, source_type, file_name, file_sha256, sheet, status, created_by, created_at,
      committed_by, committed_at, counts.*
    FROM import_batch
    CROSS JOIN jsonb_to_record(coalesce(committed_counts, validated_counts))
      AS counts (total_rows int, valid_rows int, duplicate_rows int, error_rows int, delete_rows int)
    CROSS JOIN LATERAL (
      SELECT CASE WHEN committed_at IS NOT NULL THEN 'committed'
        WHEN error_rows > 0 THEN 'has_errors' ELSE 'validated' END
    ) AS state (status)
    WHERE package_id = ${packageId} AND ${filter}
    ORDER BY upload_id DESC
    LIMIT ${page_size + 1}
  `);
  return toPage(rows, page_size, (row) => row.upload_id);
}

/** What each row would do or, once the batch is committed, did. */
export async function listImportRows(
  db: Queryable,
  batchId: string,
  { page_size, page_token, outcome }: ImportRowsQuery,
): Promise<Page<ImportRow>> {
  const batch = await requireBatch(db, batchId);
  const after = readPageToken(page_token, z.int32()) ?? 0;
  const rows = await readRows(db, batch.upload_id, { after, outcome, limit: page_size + 1 });
  const deletedIds = rows.flatMap(({ change }) => (change?.action === 'delete' ? [change.source_id] : []));
  const deleted = await findSubjects(db, deletedIds);
  return toPage(
    rows.map((row) => describeRow(row, batch.committed_key, deleted)),
    page_size,
    (row) => row.row_number,
  );
}

function describeRow(
  { row_number, outcome, change, ...row }: StoredRow,
  batchKey: string | null,
  deleted: Map<string, Subject>,
): ImportRow {
  const source: Subject | undefined =
    change?.action === 'add' ? change.source : change && deleted.get(change.source_id);
  return {
    row_number,
    outcome,
    action: change?.action ?? null,
    platform: source?.platform ?? null,
    subject: source?.query_text ?? source?.account_url ?? null,
    source_id: row.source_id ?? null,
    duplicate_of_row: row.duplicate_of_row ?? null,
    idempotency_key: batchKey && rowKeyOf(batchKey, row_number),
    errors: row.errors ?? [],
  };
}
