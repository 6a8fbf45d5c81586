import type { FileReading, ImportCounts } from '../../core/contracts/imports.ts';
import { AppError } from '../../core/errors.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import type { Queryable, Transaction } from '../../infra/postgres/database.ts';
import { BusyError } from '../../infra/postgres/locks.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { ImportedList } from './place-rows.ts';
import type { RowCounts } from './plan-changes.ts';

/** Where a file is imported: into one list or, with both null, into those that its rows name. */
export interface BatchScope {
  package_id: string | null;
  source_type: SourceType | null;
}

export const WORKBOOK: BatchScope = { package_id: null, source_type: null };

/** What makes two uploads the same. */
export interface FileIdentity extends BatchScope {
  file_sha256: string;
  sheet: string | null;
  given_encoding: string | null;
  update_existing: boolean;
  create_packages: boolean;
}

export type BatchList = ImportedList & RowCounts & { draft_rows: number };

/** Batches of earlier versions did not count their updates and deletions. Only a workbook has `lists`. */
export type BatchCounts = ImportCounts & Partial<RowCounts> & { lists?: BatchList[] };

export interface SheetStart {
  name: string;
  offset: number;
}

/** A workbook's rows are numbered on through its sheets. This gives the place that a spreadsheet shows. */
export function placeOf(sheets: SheetStart[], position: number): { sheet?: string; row_number: number } {
  const sheet = sheets.findLast(({ offset }) => offset < position);
  return sheet ? { sheet: sheet.name, row_number: position - sheet.offset } : { row_number: position };
}

export interface Batch extends FileIdentity {
  batch_id: string;
  upload_id: string;
  sheets: SheetStart[];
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
  one.given_encoding === other.given_encoding &&
  one.update_existing === other.update_existing &&
  one.create_packages === other.create_packages;

export const batchIdTaken = (batchId: string): AppError =>
  new AppError('conflict', 'BATCH_ID_TAKEN', `batch_id ${batchId} belongs to another upload. Use a new one.`);

export const batchNotFound = (batchId: string): AppError =>
  new AppError('not_found', 'BATCH_NOT_FOUND', `There is no import batch ${batchId} here. Validate the file first.`);

export async function findBatch(db: Queryable, batchId: string): Promise<Batch | undefined> {
  const [batch] = await db.query<Batch>(sql`
    SELECT batch_id, upload_id, package_id, source_type, file_sha256, sheet, validated_counts, committed_counts,
      committed_key, committed_at, given_encoding, reading, update_existing, create_packages, sheets
    FROM import_batch WHERE batch_id = ${batchId}
  `);
  return batch;
}

export async function requireBatch(db: Queryable, batchId: string): Promise<Batch> {
  const batch = await findBatch(db, batchId);
  if (!batch) throw batchNotFound(batchId);
  return batch;
}

/** A workbook has no one package whose lock would make its requests take turns. */
export async function lockWorkbooks(tx: Transaction): Promise<void> {
  const [lock] = await tx.query<{ is_taken: boolean }>(
    "SELECT pg_try_advisory_xact_lock(hashtextextended('workbook imports', 0)) AS is_taken",
  );
  if (!lock?.is_taken)
    throw new BusyError('PACKAGE_BUSY', 'Another workbook is being imported. Try again shortly.', 'workbooks');
}

/** Keeps the batch from being purged until the transaction ends. */
export async function holdBatch(tx: Transaction, batchId: string): Promise<Batch | undefined> {
  await tx.query(sql`SELECT 1 FROM import_batch WHERE batch_id = ${batchId} FOR KEY SHARE`);
  return findBatch(tx, batchId);
}

/** The batch that this key was used for before. A key belongs to one package and one file. */
export async function findBatchOfKey(db: Queryable, file: FileIdentity, key: string): Promise<Batch | undefined> {
  const [used] = await db.query<{ batch_id: string }>(
    sql`SELECT batch_id FROM import_key WHERE package_id = ${file.package_id ?? ''} AND idempotency_key = ${key}`,
  );
  const batch = used && (await findBatch(db, used.batch_id));
  if (batch && !isSameFile(batch, file)) {
    throw new AppError(
      'conflict',
      'IDEMPOTENCY_KEY_REUSED',
      'This idempotency_key was used with another file, sheet, encoding or option.',
    );
  }
  return batch;
}

export async function rememberKey(db: Queryable, { package_id, batch_id }: Batch, key: string): Promise<void> {
  await db.query(sql`
    INSERT INTO import_key (package_id, idempotency_key, batch_id) VALUES (${package_id ?? ''}, ${key}, ${batch_id})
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
      created_by, created_at, upload_id, sheet, given_encoding, reading, update_existing, create_packages, sheets)
    VALUES (${batch.batch_id}, ${batch.package_id}, ${batch.source_type}, ${upload.file_name}, ${batch.file_sha256},
      ${JSON.stringify(upload.header)}::text::jsonb, ${JSON.stringify(batch.validated_counts)}::text::jsonb,
      ${upload.actor}, ${upload.at}, ${batch.upload_id}, ${batch.sheet}, ${batch.given_encoding},
      ${JSON.stringify(batch.reading)}::text::json, ${batch.update_existing}, ${batch.create_packages},
      ${JSON.stringify(batch.sheets)}::text::jsonb)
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
