import { z } from 'zod';
import { idText } from '../../core/contracts/common.ts';
import type { ImportBatch, ImportHistoryQuery, ImportRow, ImportRowsQuery } from '../../core/contracts/imports.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import { requirePackage } from '../packages/require-package.ts';
import { batchNotFound, findBatch, rowKeyOf } from './batches.ts';
import { findSubjects, type Subject } from './results.ts';
import { readRows, type StoredRow } from './row-chunks.ts';

const SELECT_BATCHES = statement('postgres', 'catalog/select-import-batches');

/** A package's batches, newest first. */
export async function listImports(
  db: Queryable,
  packageId: string,
  { page_size, page_token, source_type, status }: ImportHistoryQuery,
): Promise<Page<ImportBatch>> {
  await requirePackage(db, packageId);
  const parameters = [packageId, readPageToken(page_token, idText), source_type ?? null, status ?? null, page_size + 1];
  const rows = await db.query<ImportBatch & { upload_id: string }>(SELECT_BATCHES, parameters);
  return toPage(rows, page_size, (row) => row.upload_id);
}

/** What each row would do or, once the batch is committed, did. */
export async function listImportRows(
  db: Queryable,
  batchId: string,
  { page_size, page_token, outcome }: ImportRowsQuery,
): Promise<Page<ImportRow>> {
  const batch = await findBatch(db, batchId);
  if (!batch) throw batchNotFound(batchId);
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
