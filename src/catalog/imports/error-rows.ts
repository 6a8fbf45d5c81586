import type { Queryable } from '../../storage/database.ts';
import { batchNotFound } from './batches.ts';
import type { ErrorRow } from './parse-rows.ts';

const ROWS_PER_READ = 2000;

/** A batch's error rows as the file had them, under the file's own header. A row may be shorter or longer than that. */
export async function readErrorRows(db: Queryable, batchId: string): Promise<{ header: string[]; rows: ErrorRow[] }> {
  const [batch] = await db.query<{ header: string[]; upload_id: string }>(
    'SELECT header, upload_id FROM import_batch WHERE batch_id = $1',
    [batchId],
  );
  if (!batch) throw batchNotFound(batchId);
  const rows: ErrorRow[] = [];
  for (;;) {
    const chunk = await db.query<ErrorRow>(
      `SELECT row_number, cells, errors FROM import_error_row
      WHERE upload_id = $1 AND row_number > $2 ORDER BY row_number LIMIT $3`,
      [batch.upload_id, rows.at(-1)?.row_number ?? 0, ROWS_PER_READ],
    );
    rows.push(...chunk);
    if (chunk.length < ROWS_PER_READ) return { header: batch.header, rows };
  }
}
