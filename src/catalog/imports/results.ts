import { z } from 'zod';
import { FIRST_ERRORS, type ImportCounts, type ImportError, type ImportResult } from '../../core/contracts/imports.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/page-token.ts';
import type { Queryable } from '../../storage/database.ts';
import { statement } from '../../storage/sql-files.ts';
import { batchNotFound, findBatch, type Batch } from './batches.ts';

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
  const rows = await db.query<ImportError & { position: number }>(SELECT_ERRORS, [batchId, ...after, page_size + 1]);
  return toPage(rows, page_size, (row) => [row.row_number, row.position]);
}

export function resultOf(batch: Batch, counts: ImportCounts, committed_at: string | null): ImportResult {
  const { batch_id, file_sha256 } = batch;
  return { batch_id, file_sha256, ...counts, committed_at, errors_url: errorsUrlOf(batch), errors: [] };
}

export async function validationResultOf(db: Queryable, batch: Batch): Promise<ImportResult> {
  const result = resultOf(batch, batch.validated_counts, null);
  if (result.error_rows === 0) return result;
  return { ...result, errors: (await listImportErrors(db, batch.batch_id, { page_size: FIRST_ERRORS })).items };
}
