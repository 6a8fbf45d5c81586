import { DELETING_PERIOD } from '../../core/contracts/source-controls.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { batchNotFound } from './batches.ts';
import { fieldOf } from './columns.ts';
import type { Change, ErrorRow } from './parse-rows.ts';
import { readRows } from './row-chunks.ts';

const ROWS_PER_READ = 2000;

/** A batch's rows as the file had them, under the file's own header. A row may be shorter or longer than that. */
export async function readUploadedRows(
  db: Queryable,
  batchId: string,
  which: 'errors' | 'all',
): Promise<{ header: string[]; rows: ErrorRow[] }> {
  const [batch] = await db.query<{ header: string[]; upload_id: string }>(
    'SELECT header, upload_id FROM import_batch WHERE batch_id = $1',
    [batchId],
  );
  if (!batch) throw batchNotFound(batchId);
  const { header, upload_id } = batch;
  const errorRows = await readErrorRows(db, upload_id);
  if (which === 'errors') return { header, rows: errorRows };

  const fields = header.map(fieldOf);
  const goodRows = (await readRows(db, upload_id)).flatMap(({ row_number, change, cells }) =>
    change ? [{ row_number, cells: cells ?? cellsOf(change, fields), errors: [] }] : [],
  );
  return { header, rows: [...errorRows, ...goodRows].sort((a, b) => a.row_number - b.row_number) };
}

async function readErrorRows(db: Queryable, uploadId: string): Promise<ErrorRow[]> {
  const rows: ErrorRow[] = [];
  for (;;) {
    const chunk = await db.query<ErrorRow>(
      `SELECT row_number, cells, errors FROM import_error_row
      WHERE upload_id = $1 AND row_number > $2 ORDER BY row_number LIMIT $3`,
      [uploadId, rows.at(-1)?.row_number ?? 0, ROWS_PER_READ],
    );
    rows.push(...chunk);
    if (chunk.length < ROWS_PER_READ) return rows;
  }
}

/** For a row that was stored without its cells. */
function cellsOf(change: Change, fields: (string | undefined)[]): string[] {
  const values = new Map<string | undefined, unknown>(
    Object.entries(change.action === 'add' ? change.source : { ...change, schedule_period: DELETING_PERIOD }),
  );
  return fields.map((field) => String(values.get(field) ?? ''));
}
