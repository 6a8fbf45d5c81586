import type { RowOutcome } from '../../core/contracts/imports.ts';
import { newId } from '../../core/ids.ts';
import { chunksOf } from '../../infra/batches.ts';
import { packJson, unpackJson } from '../../infra/packed-json.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { allOf, sql } from '../../infra/postgres/sql.ts';
import type { Change } from './parse-rows.ts';
import type { CellError } from './row-reader.ts';

export interface StoredRow {
  row_number: number;
  outcome: RowOutcome;
  /** In a workbook, its place among the batch's lists. */
  list?: number | undefined;
  change?: Change;
  source_id?: string;
  duplicate_of_row?: number;
  errors?: CellError[];
  /** Kept for the good rows of a file with errors, so that the whole list can be downloaded and fixed. */
  cells?: string[] | undefined;
}

/** Consecutive rows as one compressed value: storing them singly would take longer than reading the file. */
interface RowChunk {
  last_row_number: number;
  outcomes: RowOutcome[];
  packed: Uint8Array;
}

export const packRows = (rows: StoredRow[]): Promise<RowChunk[]> =>
  Promise.all(
    [...chunksOf(rows)].map(async (chunk) => ({
      last_row_number: chunk.at(-1)?.row_number ?? 0,
      outcomes: [...new Set(chunk.map((row) => row.outcome))],
      packed: new Uint8Array(await packJson(chunk)),
    })),
  );

export async function storeChunks(db: Queryable, uploadId: string, chunks: Iterable<RowChunk>): Promise<void> {
  for (const { last_row_number, outcomes, packed } of chunks) {
    await db.query(sql`
      INSERT INTO import_chunk (upload_id, last_row_number, outcomes, packed)
      VALUES (${uploadId}, ${last_row_number}, ${outcomes}, decode(${Buffer.from(packed).toString('base64')}, 'base64'))
      ON CONFLICT (upload_id, last_row_number) DO UPDATE SET outcomes = excluded.outcomes, packed = excluded.packed
    `);
  }
}

interface RowFilter {
  after?: number;
  outcome?: RowOutcome | undefined;
  limit?: number;
}

/** In the file's order. */
export async function readRows(db: Queryable, uploadId: string, filter: RowFilter = {}): Promise<StoredRow[]> {
  const { after = 0, outcome, limit = Infinity } = filter;
  const hasOutcome = allOf(outcome && sql`${outcome}::text = ANY (outcomes)`);
  const found: StoredRow[] = [];
  for (let position = after; found.length < limit;) {
    const [chunk] = await db.query<{ last_row_number: number; packed: string }>(sql`
      SELECT last_row_number, encode(packed, 'base64') AS packed FROM import_chunk
      WHERE upload_id = ${uploadId} AND last_row_number > ${position} AND ${hasOutcome}
      ORDER BY last_row_number LIMIT 1
    `);
    if (!chunk) break;
    const rows = unpackJson(chunk.packed) as StoredRow[];
    found.push(...rows.filter((row) => row.row_number > after && (!outcome || row.outcome === outcome)));
    position = chunk.last_row_number;
  }
  return found.slice(0, limit);
}

const KEEP_UNCOMMITTED_MS = 7 * 24 * 60 * 60 * 1000;
const PURGED_AT_ONCE = 10;

export interface UploadRows {
  chunks: RowChunk[];
  /** JSON arrays of error rows. */
  errorPages: string[];
}

/** Stores a file's rows in short statements, outside any transaction. Nobody sees them until a batch has their id. */
export async function storeUpload(db: Queryable, { chunks, errorPages }: UploadRows, now: Date): Promise<string> {
  const uploadId = newId('upl');
  await db.query(sql`INSERT INTO import_upload (upload_id, created_at) VALUES (${uploadId}, ${now})`);
  await storeChunks(db, uploadId, chunks);
  for (const page of errorPages) {
    await db.query(sql`
      INSERT INTO import_error_row (upload_id, row_number, cells, errors)
      SELECT ${uploadId}, row_number, cells, errors
      FROM jsonb_to_recordset(${page}::text::jsonb) AS given (row_number int, cells jsonb, errors jsonb)
    `);
  }
  return uploadId;
}

/** Removes week-old batches that were never committed, and some of the rows that no batch refers to. */
export async function purgeUploads(db: Queryable, now: Date): Promise<void> {
  const before = new Date(now.getTime() - KEEP_UNCOMMITTED_MS);
  // A locked batch is being committed.
  await db.query(sql`
    DELETE FROM import_batch
    WHERE batch_id IN (
      SELECT batch_id FROM import_batch WHERE committed_at IS NULL AND created_at < ${before} FOR UPDATE SKIP LOCKED
    )
  `);
  const abandoned = await db.query<{ upload_id: string }>(sql`
    SELECT upload_id FROM import_upload u
    WHERE created_at < ${before} AND NOT EXISTS (SELECT 1 FROM import_batch b WHERE b.upload_id = u.upload_id)
    LIMIT ${PURGED_AT_ONCE}
  `);
  for (const { upload_id } of abandoned) {
    // Deletes error rows a slice at a time, and returns a row as long as there were any.
    const deleteSlice = sql`
      WITH deleted AS (
        DELETE FROM import_error_row
        WHERE upload_id = ${upload_id} AND row_number <= (
          SELECT max(row_number)
          FROM (
            SELECT row_number FROM import_error_row WHERE upload_id = ${upload_id} ORDER BY row_number LIMIT 5000
          ) AS slice
        )
        RETURNING 1
      )
      SELECT 1 FROM deleted LIMIT 1
    `;
    while ((await db.query(deleteSlice)).length > 0);
    await db.query(sql`DELETE FROM import_upload WHERE upload_id = ${upload_id}`);
  }
}
