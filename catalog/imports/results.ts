import { z } from 'zod';
import {
  FIRST_CHANGES,
  FIRST_ERRORS,
  type ImportError,
  type ImportResult,
  type ImportValidation,
  type NamedChange,
} from '../../core/contracts/imports.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import type { Platform } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import { foreseeCompletion } from '../packages/completion.ts';
import { batchNotFound, findBatch, type Batch, type BatchCounts } from './batches.ts';
import { readRows } from './row-chunks.ts';
import type { CellError } from './row-reader.ts';

const SELECT_ERRORS = statement('postgres', 'catalog/select-import-errors');
const errorSortKey = z.tuple([z.int32(), z.int32()]);

export const errorsUrlOf = ({ batch_id }: Batch): string => `/api/v1/imports/${batch_id}/errors:export?format=csv`;

export async function listImportErrors(
  db: Queryable,
  batchId: string,
  { page_size, page_token }: PageRequest,
): Promise<Page<ImportError>> {
  if (!(await findBatch(db, batchId))) throw batchNotFound(batchId);
  const after = readPageToken(page_token, errorSortKey) ?? [0, 0];
  const parameters = [batchId, ...after, page_size + 1];
  const rows = await db.query<{ row_number: number; position: number; error: CellError }>(SELECT_ERRORS, parameters);
  const errors = rows.map(({ error, ...place }) => ({ ...place, ...error }));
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

/** What tells a person which source is meant. */
export interface Subject {
  platform: Platform;
  query_text?: string | null;
  account_url?: string | null;
  account_name?: string | null;
}

/** By id, deleted sources too. */
export async function findSubjects(db: Queryable, sourceIds: string[]): Promise<Map<string, Subject>> {
  const rows = await db.query<Subject & { source_id: string }>(
    'SELECT source_id, platform, query_text, account_url, account_name FROM source WHERE source_id = ANY ($1)',
    [sourceIds],
  );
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
