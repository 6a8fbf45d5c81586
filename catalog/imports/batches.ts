import type { FileReading, ImportCounts } from '../../core/contracts/imports.ts';
import { AppError } from '../../core/errors.ts';
import type { Queryable, Transaction } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import type { SourceList } from '../sources/read-sources.ts';

const INSERT_BATCH = statement('postgres', 'catalog/insert-import-batch');

/** What makes two uploads the same. */
export interface FileIdentity extends SourceList {
  file_sha256: string;
  sheet: string | null;
  given_encoding: string | null;
}

/** Batches of earlier versions did not count their deletions. */
export type BatchCounts = ImportCounts & { delete_rows?: number };

export interface Batch extends FileIdentity {
  batch_id: string;
  upload_id: string;
  reading: FileReading | null;
  validated_counts: BatchCounts;
  committed_counts: BatchCounts | null;
  committed_key: string | null;
  committed_at: string | null;
}

export const rowKeyOf = (batchKey: string, rowNumber: number): string => `${batchKey}:${rowNumber}`;

export const isSameFile = (one: FileIdentity, other: FileIdentity): boolean =>
  one.package_id === other.package_id &&
  one.source_type === other.source_type &&
  one.file_sha256 === other.file_sha256 &&
  one.sheet === other.sheet &&
  one.given_encoding === other.given_encoding;

export const batchIdTaken = (batchId: string): AppError =>
  new AppError('conflict', 'BATCH_ID_TAKEN', `batch_id ${batchId} belongs to another upload. Use a new one.`);

export const batchNotFound = (batchId: string): AppError =>
  new AppError('not_found', 'BATCH_NOT_FOUND', `There is no import batch ${batchId} here. Validate the file first.`);

export async function findBatch(db: Queryable, batchId: string): Promise<Batch | undefined> {
  const [batch] = await db.query<Batch>(
    `SELECT batch_id, upload_id, package_id, source_type, file_sha256, sheet, validated_counts, committed_counts,
      committed_key, committed_at, given_encoding, reading
    FROM import_batch WHERE batch_id = $1`,
    [batchId],
  );
  return batch;
}

/** Keeps the batch from being purged until the transaction ends. */
export async function holdBatch(tx: Transaction, batchId: string): Promise<Batch | undefined> {
  await tx.query('SELECT 1 FROM import_batch WHERE batch_id = $1 FOR KEY SHARE', [batchId]);
  return findBatch(tx, batchId);
}

/** The batch that this key was used for before. Keys are a package's own, and each stays with one file. */
export async function findBatchOfKey(db: Queryable, file: FileIdentity, key: string): Promise<Batch | undefined> {
  const [used] = await db.query<{ batch_id: string }>(
    'SELECT batch_id FROM import_key WHERE package_id = $1 AND idempotency_key = $2',
    [file.package_id, key],
  );
  const batch = used && (await findBatch(db, used.batch_id));
  if (batch && !isSameFile(batch, file)) {
    throw new AppError(
      'conflict',
      'IDEMPOTENCY_KEY_REUSED',
      'This idempotency_key was used with another file, sheet or encoding.',
    );
  }
  return batch;
}

export async function rememberKey(db: Queryable, { package_id, batch_id }: Batch, key: string): Promise<void> {
  await db.query(
    `INSERT INTO import_key (package_id, idempotency_key, batch_id) VALUES ($1, $2, $3)
    ON CONFLICT (package_id, idempotency_key) DO UPDATE SET batch_id = excluded.batch_id`,
    [package_id, key, batch_id],
  );
}

export async function storeBatch(
  tx: Transaction,
  batch: Batch,
  upload: { file_name: string; header: string[]; actor: string; at: Date },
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
    batch.upload_id,
    batch.sheet,
    batch.given_encoding,
    JSON.stringify(batch.reading),
  ]);
  if (inserted.length === 0) throw batchIdTaken(batch.batch_id);
}

export async function markCommitted(
  tx: Transaction,
  { batch_id }: Batch,
  commit: { counts: BatchCounts; actor: string; key: string; at: Date },
): Promise<void> {
  await tx.query(
    `UPDATE import_batch SET committed_counts = $2::text::jsonb, committed_by = $3, committed_key = $4, committed_at = $5
    WHERE batch_id = $1`,
    [batch_id, JSON.stringify(commit.counts), commit.actor, commit.key, commit.at],
  );
}
