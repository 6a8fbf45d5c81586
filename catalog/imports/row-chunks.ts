import { promisify } from 'node:util';
import { deflateRaw, inflateRawSync } from 'node:zlib';
import type { RowOutcome } from '../../core/contracts/imports.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { chunksOf } from '../../infra/postgres/chunks.ts';
import type { Change } from './parse-rows.ts';
import type { CellError } from './row-reader.ts';

export interface StoredRow {
  row_number: number;
  outcome: RowOutcome;
  change?: Change;
  source_id?: string;
  duplicate_of_row?: number;
  errors?: CellError[];
  /** Kept for the good rows of a file with errors, so that the whole list can be downloaded and fixed. */
  cells?: string[] | undefined;
}

/** Consecutive rows as one compressed value: storing them singly would take longer than reading the file. */
export interface RowChunk {
  last_row_number: number;
  outcomes: RowOutcome[];
  packed: Uint8Array;
}

const deflate = promisify(deflateRaw);

export const packRows = (rows: StoredRow[]): Promise<RowChunk[]> =>
  Promise.all(
    [...chunksOf(rows)].map(async (chunk) => ({
      last_row_number: chunk.at(-1)?.row_number ?? 0,
      outcomes: [...new Set(chunk.map((row) => row.outcome))],
      // With room for the whole result, another core compresses it while the next chunk is serialized.
      packed: new Uint8Array(await deflate(JSON.stringify(chunk), { level: 1, chunkSize: 256 * 1024 })),
    })),
  );

export async function storeChunks(db: Queryable, uploadId: string, chunks: Iterable<RowChunk>): Promise<void> {
  for (const { last_row_number, outcomes, packed } of chunks) {
    await db.query(
      `INSERT INTO import_chunk (upload_id, last_row_number, outcomes, packed) VALUES ($1, $2, $3, decode($4, 'base64'))
      ON CONFLICT (upload_id, last_row_number) DO UPDATE SET outcomes = excluded.outcomes, packed = excluded.packed`,
      [uploadId, last_row_number, outcomes, Buffer.from(packed).toString('base64')],
    );
  }
}

export interface RowFilter {
  after?: number;
  outcome?: RowOutcome | undefined;
  limit?: number;
}

/** In the file's order. */
export async function readRows(db: Queryable, uploadId: string, filter: RowFilter = {}): Promise<StoredRow[]> {
  const { after = 0, outcome = null, limit = Infinity } = filter;
  const found: StoredRow[] = [];
  for (let position = after; found.length < limit;) {
    const [chunk] = await db.query<{ last_row_number: number; packed: string }>(
      `SELECT last_row_number, encode(packed, 'base64') AS packed FROM import_chunk
      WHERE upload_id = $1 AND last_row_number > $2 AND ($3::text IS NULL OR $3 = ANY (outcomes))
      ORDER BY last_row_number LIMIT 1`,
      [uploadId, position, outcome],
    );
    if (!chunk) break;
    const rows = JSON.parse(inflateRawSync(Buffer.from(chunk.packed, 'base64')).toString()) as StoredRow[];
    found.push(...rows.filter((row) => row.row_number > after && (!outcome || row.outcome === outcome)));
    position = chunk.last_row_number;
  }
  return found.slice(0, limit);
}
