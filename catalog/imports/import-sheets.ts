import type { ErrorRowsQuery } from '../../core/contracts/exports.ts';
import { DELETING_PERIOD } from '../../core/contracts/source-controls.ts';
import { CHINESE_COLUMNS, wordRowErrors, type Field } from '../../core/import-wording.ts';
import type { Language } from '../../core/language.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import { chunksOf } from '../../infra/batches.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Sheet } from '../spreadsheet.ts';
import { batchNotFound } from './batches.ts';
import { fieldOf } from './columns.ts';
import type { Change, ErrorRow } from './parse-rows.ts';
import type { CellError } from './row-reader.ts';
import { readRows } from './uploads.ts';

const SETTINGS: Field[] = ['platform', 'priority', 'schedule_period', 'category_l1', 'category_l2', 'category_l3'];

export const IMPORT_COLUMNS: Record<SourceType, Field[]> = {
  query: ['query_text', ...SETTINGS, 'origin', 'source_id'],
  account: ['account_url', 'account_name', ...SETTINGS, 'source_id'],
};

/** The header alone: an example row would end up being imported. */
export function templateSheet(sourceType: SourceType, language: Language): Sheet {
  const header = IMPORT_COLUMNS[sourceType].map((field) => (language === 'zh' ? CHINESE_COLUMNS[field] : field));
  return { name: `${sourceType}-template`, header, pages: [] };
}

const NOTES: Record<Language, string[]> = { en: ['row_number', 'error'], zh: ['原行号', '错误原因'] };

/** A batch's rows as they were uploaded, with two more columns that an import ignores. */
export async function errorRowsSheet(db: Queryable, batchId: string, query: ErrorRowsQuery): Promise<Sheet> {
  const { language } = query;
  const { header, rows } = await readUploadedRows(db, batchId, query.rows);
  // The upload may itself have been such a sheet, whose old notes are dropped.
  const notes = Object.values(NOTES).flat();
  const kept = [...header.keys()].filter((column) => !notes.includes(header[column] ?? ''));
  const keptOf = (cells: string[]) => kept.map((column) => cells[column] ?? '');
  const word = (errors: CellError[]) =>
    language ? wordRowErrors(errors, language) : errors.map(({ field, reason }) => `${field}: ${reason}`).join('; ');

  function* pages() {
    for (const page of chunksOf(rows))
      yield page.map((row) => [...keptOf(row.cells), row.row_number, word(row.errors)]);
  }
  return { name: `${batchId}-errors`, header: [...keptOf(header), ...NOTES[language ?? 'en']], pages: pages() };
}

const ROWS_PER_READ = 2000;

/** A batch's rows as the file had them, under the file's own header. A row may be shorter or longer than that. */
async function readUploadedRows(
  db: Queryable,
  batchId: string,
  which: 'errors' | 'all',
): Promise<{ header: string[]; rows: ErrorRow[] }> {
  const [batch] = await db.query<{ header: string[]; upload_id: string }>(
    sql`SELECT header, upload_id FROM import_batch WHERE batch_id = ${batchId}`,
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
    const chunk = await db.query<ErrorRow>(sql`
      SELECT row_number, cells, errors FROM import_error_row
      WHERE upload_id = ${uploadId} AND row_number > ${rows.at(-1)?.row_number ?? 0}
      ORDER BY row_number LIMIT ${ROWS_PER_READ}
    `);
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
