import { newId } from '../../core/ids.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import type { CheckedFile } from './check-file.ts';
import { storeChunks } from './row-chunks.ts';

const INSERT_ERROR_ROWS = statement('postgres', 'catalog/insert-import-rows');
const DELETE_STALE_BATCHES = statement('postgres', 'catalog/delete-stale-import-batches');
const DELETE_UPLOAD_ROWS = statement('postgres', 'catalog/delete-import-upload-rows');
const KEEP_UNCOMMITTED_MS = 7 * 24 * 60 * 60 * 1000;
const PURGED_AT_ONCE = 10;

/** Stores a file's rows in short statements, outside any transaction. Nobody sees them until a batch has their id. */
export async function storeUpload(db: Queryable, { chunks, errorPages }: CheckedFile, now: Date): Promise<string> {
  const uploadId = newId('upl');
  await db.query('INSERT INTO import_upload (upload_id, created_at) VALUES ($1, $2)', [uploadId, now]);
  await storeChunks(db, uploadId, chunks);
  for (const page of errorPages) await db.query(INSERT_ERROR_ROWS, [uploadId, page]);
  return uploadId;
}

/** Removes week-old batches that were never committed, and some of the rows that no batch refers to. */
export async function purgeUploads(db: Queryable, now: Date): Promise<void> {
  const before = new Date(now.getTime() - KEEP_UNCOMMITTED_MS);
  await db.query(DELETE_STALE_BATCHES, [before]);
  const abandoned = await db.query<{ upload_id: string }>(
    `SELECT upload_id FROM import_upload u
    WHERE created_at < $1 AND NOT EXISTS (SELECT 1 FROM import_batch b WHERE b.upload_id = u.upload_id) LIMIT $2`,
    [before, PURGED_AT_ONCE],
  );
  for (const { upload_id } of abandoned) {
    while ((await db.query(DELETE_UPLOAD_ROWS, [upload_id])).length > 0);
    await db.query('DELETE FROM import_upload WHERE upload_id = $1', [upload_id]);
  }
}
