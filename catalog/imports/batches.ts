import type { FileReading, ImportCounts } from '../../core/contracts/imports.ts';
import { AppError } from '../../core/errors.ts';
import type { Queryable, Transaction } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { SourceList } from '../sources/read-sources.ts';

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
  const [batch] = await db.query<Batch>(sql`
    SELECT batch_id, upload_id, package_id, source_type, file_sha256, sheet, validated_counts, committed_counts,
      committed_key, committed_at, given_encoding, reading
    FROM import_batch WHERE batch_id = ${batchId}
  `);
  return batch;
}

export async function requireBatch(db: Queryable, batchId: string): Promise<Batch> {
  const batch = await findBatch(db, batchId);
  if (!batch) throw batchNotFound(batchId);
  return batch;
}

/** Keeps the batch from being purged until the transaction ends. */
export async function holdBatch(tx: Transaction, batchId: string): Promise<Batch | undefined> {
  await tx.query(sql`SELECT 1 FROM import_batch WHERE batch_id = ${batchId} FOR KEY SHARE`);
  return findBatch(tx, batchId);
}

/** The batch that this key was used for before. A key belongs to one package and one file. */
export async function findBatchOfKey(db: Queryable, file: FileIdentity, key: string): Promise<Batch | undefined> {
  const [used] = await db.query<{ batch_id: string }>(
    sql`SELECT batch_id FROM import_key WHERE package_id = ${file.package_id} AND idempotency_key = ${key}`,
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
  await db.query(sql`
    INSERT INTO import_key (package_id, idempotency_key, batch_id) VALUES (${package_id}, ${key}, ${batch_id})
    ON CONFLICT (package_id, idempotency_key) DO UPDATE SET batch_id = excluded.batch_id
  `);
}

export async function storeBatch(
  tx: Transaction,
  batch: Batch,
  upload: { file_name: string; header: string[]; actor: string; at: Date },
): Promise<void> {
  const inserted = await tx.query(sql`
    INSERT INTO import_batch (batch_id, package_id, source_type, file_name, file_sha256, header, validated_counts,
      created_by, created_at, upload_id, sheet, given_encoding, reading)
    VALUES (${batch.batch_id}, ${batch.package_id}, ${batch.source_type}, ${upload.file_name}, ${batch.file_sha256},
      ${JSON.stringify(upload.header)}::text::jsonb, ${JSON.stringify(batch.validated_counts)}::text::jsonb,
      ${upload.actor}, ${upload.at}, ${batch.upload_id}, ${batch.sheet}, ${batch.given_encoding},
      ${JSON.stringify(batch.reading)}::text::json)
    ON CONFLICT DO NOTHING
    RETURNING batch_id
  `);
  if (inserted.length === 0) throw batchIdTaken(batch.batch_id);
}

export async function markCommitted(
  tx: Transaction,
  { batch_id }: Batch,
  commit: { counts: BatchCounts; actor: string; key: string; at: Date },
): Promise<void> {
  await tx.query(sql`
    UPDATE import_batch SET committed_counts = ${JSON.stringify(commit.counts)}::text::jsonb,
      committed_by = ${commit.actor}, committed_key = ${commit.key}, committed_at = ${commit.at}
    WHERE batch_id = ${batch_id}
  `);
}
