import type { ImportCounts } from '../../core/contracts/imports.ts';
import { AppError } from '../../core/errors.ts';
import type { Queryable, Transaction } from '../../storage/database.ts';
import { statement } from '../../storage/sql-files.ts';
import { chunksOf } from '../chunks.ts';
import type { SourceList } from '../sources/read-sources.ts';
import type { ChangeRow, ErrorRow } from './parse-rows.ts';
import type { PlannedRow } from './plan-changes.ts';

const INSERT_BATCH = statement('postgres', 'catalog/insert-import-batch');
const INSERT_ROWS = statement('postgres', 'catalog/insert-import-rows');
const ROWS_PER_READ = 5000;

/** What makes two uploads the same. */
export interface FileIdentity extends SourceList {
  file_sha256: string;
}

export interface Batch extends FileIdentity {
  batch_id: string;
  validated_counts: ImportCounts;
  committed_counts: ImportCounts | null;
  committed_at: string | null;
}

export const isSameFile = (one: FileIdentity, other: FileIdentity): boolean =>
  one.package_id === other.package_id && one.source_type === other.source_type && one.file_sha256 === other.file_sha256;

export const batchIdTaken = (batchId: string): AppError =>
  new AppError('conflict', 'BATCH_ID_TAKEN', `batch_id ${batchId} belongs to another upload. Use a new one.`);

export const batchNotFound = (batchId: string): AppError =>
  new AppError('not_found', 'BATCH_NOT_FOUND', `There is no import batch ${batchId} here. Validate the file first.`);

export async function findBatch(db: Queryable, batchId: string): Promise<Batch | undefined> {
  const [batch] = await db.query<Batch>(
    `SELECT batch_id, package_id, source_type, file_sha256, validated_counts, committed_counts, committed_at
    FROM import_batch WHERE batch_id = $1`,
    [batchId],
  );
  return batch;
}

/** The batch that this key was used for before. Keys are a package's own, and each stays with one file. */
export async function findBatchOfKey(db: Queryable, file: FileIdentity, key: string): Promise<Batch | undefined> {
  const [used] = await db.query<{ batch_id: string }>(
    'SELECT batch_id FROM import_key WHERE package_id = $1 AND idempotency_key = $2',
    [file.package_id, key],
  );
  const batch = used && (await findBatch(db, used.batch_id));
  if (batch && !isSameFile(batch, file)) {
    throw new AppError('conflict', 'IDEMPOTENCY_KEY_REUSED', 'This idempotency_key was used with another file.');
  }
  return batch;
}

export async function rememberKey(tx: Transaction, { package_id, batch_id }: Batch, key: string): Promise<void> {
  await tx.query(
    `INSERT INTO import_key (package_id, idempotency_key, batch_id) VALUES ($1, $2, $3)
    ON CONFLICT (package_id, idempotency_key) DO UPDATE SET batch_id = excluded.batch_id`,
    [package_id, key, batch_id],
  );
}

export async function storeBatch(
  tx: Transaction,
  batch: Batch,
  upload: { file_name: string; header: string[]; actor: string; at: Date },
  rows: (PlannedRow | (ErrorRow & { outcome: 'error' }))[],
): Promise<void> {
  const inserted = await tx.query(INSERT_BATCH, [
    batch.batch_id,
    batch.package_id,
    batch.source_type,
    upload.file_name,
    batch.file_sha256,
    JSON.stringify(upload.header),
    JSON.stringify(batch.validated_counts),
    upload.actor,
    upload.at,
  ]);
  if (inserted.length === 0) throw batchIdTaken(batch.batch_id);
  for (const chunk of chunksOf(rows)) await tx.query(INSERT_ROWS, [batch.batch_id, JSON.stringify(chunk)]);
}

/** The rows of a batch without errors, in the file's order. */
export async function readChanges(db: Queryable, { batch_id, validated_counts }: Batch): Promise<ChangeRow[]> {
  const rows: ChangeRow[] = [];
  for (let read = 0; read < validated_counts.total_rows; read += ROWS_PER_READ) {
    const chunk = await db.query<ChangeRow>(
      'SELECT row_number, change FROM import_row WHERE batch_id = $1 AND row_number > $2 ORDER BY row_number LIMIT $3',
      [batch_id, rows.at(-1)?.row_number ?? 0, ROWS_PER_READ],
    );
    rows.push(...chunk);
  }
  return rows;
}

export async function markCommitted(tx: Transaction, batch: Batch, counts: ImportCounts, now: Date): Promise<void> {
  await tx.query('UPDATE import_batch SET committed_counts = $2::text::jsonb, committed_at = $3 WHERE batch_id = $1', [
    batch.batch_id,
    JSON.stringify(counts),
    now,
  ]);
}
