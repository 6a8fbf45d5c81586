import type { ErrorRowsQuery } from '../../core/contracts/exports.ts';
import { DELETING_PERIOD } from '../../core/contracts/source-controls.ts';
import { CHINESE_COLUMNS, wordColumn, wordRowErrors, type Field } from '../../core/import-wording.ts';
import type { Language } from '../../core/language.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import { chunksOf } from '../../infra/batches.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Cell, Sheet } from '../spreadsheet.ts';
import { placeOf, requireBatch, type Batch } from './batches.ts';
import { fieldOf } from './columns.ts';
import type { ErrorRow } from './parse-rows.ts';
import { fieldChangesOf, findSubjects, listOf, nameOf, whereOf } from './results.ts';
import type { CellError } from './row-reader.ts';
import { readRows, type StoredRow } from './uploads.ts';

const SETTINGS: Field[] = ['platform', 'priority', 'schedule_period', 'category_l1', 'category_l2', 'category_l3'];

export const IMPORT_COLUMNS: Record<SourceType, Field[]> = {
  query: ['query_text', ...SETTINGS, 'origin', 'source_id'],
  account: ['account_url', 'account_name', ...SETTINGS, 'source_id'],
};

const WORKBOOK_COLUMNS: Field[] = [
  'package',
  'package_owner',
  'package_description',
  'query_text',
  'account_url',
  'account_name',
  ...SETTINGS,
  'origin',
  'source_id',
];

/** The header alone: an example row would end up being imported. Without a type, it is for many packages. */
export function templateSheet(sourceType: SourceType | null, language: Language): Sheet {
  const fields = sourceType ? IMPORT_COLUMNS[sourceType] : WORKBOOK_COLUMNS;
  const header = fields.map((field) => (language === 'zh' ? CHINESE_COLUMNS[field] : field));
  return { name: `${sourceType ?? 'packages'}-template`, header, pages: [] };
}

const ROWS_PER_READ = 2000;

const CHANGE_HEADER: Record<Language, string[]> = {
  en: ['sheet', 'package', 'row_number', 'action', 'source_id', 'source', 'platform', 'field', 'before', 'after'],
  zh: ['工作表', '策略包', '行号', '操作', '抓取单元 ID', '抓取单元', '平台', '字段', '修改前', '修改后'],
};
const CHINESE_ACTIONS = { add: '新增', update: '修改', delete: '删除' };

/** All that a batch does: a line for each source that it adds or deletes, and for each field that it changes. */
export async function changesSheet(db: Queryable, batchId: string, language: Language): Promise<Sheet> {
  const batch = await requireBatch(db, batchId);
  // The first two columns are a workbook's.
  const start = batch.package_id === null ? 0 : 2;

  async function* pages(): AsyncGenerator<Cell[][]> {
    for (let after: number | undefined = 0; after !== undefined;) {
      const rows: StoredRow[] = await readRows(db, batch.upload_id, { after, outcome: 'valid', limit: ROWS_PER_READ });
      const subjectOf = await findSubjects(db, rows);
      yield rows.flatMap((row): Cell[][] => {
        const [{ change }, source] = [row, subjectOf(row)];
        if (!change || !source) return [];
        const { sheet = null, package_name = null, row_number } = whereOf(batch, row);
        const action = language === 'zh' ? CHINESE_ACTIONS[change.action] : change.action;
        const line = [
          sheet,
          package_name,
          row_number,
          action,
          row.source_id ?? null,
          nameOf(source),
          source.platform,
        ].slice(start);
        if (change.action !== 'update') return [[...line, null, null, null]];
        return fieldChangesOf(change).map((one) => [...line, wordColumn(one, language), one.before, one.after]);
      });
      after = rows.at(-1)?.row_number;
    }
  }
  return { name: `${batchId}-changes`, header: CHANGE_HEADER[language].slice(start), pages: pages() };
}

const NOTES: Record<Language, string[]> = {
  en: ['from_sheet', 'row_number', 'error'],
  zh: ['原工作表', '原行号', '错误原因'],
};

/** A batch's rows as they were uploaded, with notes in more columns that an import ignores. */
export async function errorRowsSheet(db: Queryable, batchId: string, query: ErrorRowsQuery): Promise<Sheet> {
  const { language } = query;
  const batch = await requireBatch(db, batchId);
  const { header, rows } = await readUploadedRows(db, batch, query.rows);
  // The upload may itself have been such a sheet, whose old notes are dropped.
  const notes = Object.values(NOTES).flat();
  const kept = [...header.keys()].filter((column) => !notes.includes(header[column] ?? ''));
  const keptOf = (cells: string[]) => kept.map((column) => cells[column] ?? '');
  const word = (errors: CellError[]) =>
    language ? wordRowErrors(errors, language) : errors.map(({ field, reason }) => `${field}: ${reason}`).join('; ');

  const start = batch.sheets.length > 0 ? 0 : 1;
  function notesOf({ row_number: position, errors }: ErrorRow) {
    const { sheet = '', row_number } = placeOf(batch.sheets, position);
    return [sheet, row_number, word(errors)].slice(start);
  }

  function* pages() {
    for (const page of chunksOf(rows)) yield page.map((row) => [...keptOf(row.cells), ...notesOf(row)]);
  }
  const names = [...keptOf(header), ...NOTES[language ?? 'en'].slice(start)];
  return { name: `${batchId}-errors`, header: names, pages: pages() };
}

/** A batch's rows as the file had them, under the file's own header. A row may be shorter or longer than that. */
async function readUploadedRows(
  db: Queryable,
  batch: Batch,
  which: 'errors' | 'all',
): Promise<{ header: string[]; rows: ErrorRow[] }> {
  const { batch_id, upload_id } = batch;
  const [stored] = await db.query<{ header: string[] }>(
    sql`SELECT header FROM import_batch WHERE batch_id = ${batch_id}`,
  );
  const header = stored?.header ?? [];
  const errorRows = await readErrorRows(db, upload_id);
  if (which === 'errors') return { header, rows: errorRows };

  const fields = header.map(fieldOf);
  const goodRows = (await readRows(db, upload_id)).flatMap((row) =>
    row.change ? [{ row_number: row.row_number, cells: row.cells ?? cellsOf(batch, row, fields), errors: [] }] : [],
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
function cellsOf(batch: Batch, row: StoredRow, fields: (string | undefined)[]): string[] {
  const { change } = row;
  const { name, creation } = listOf(batch, row) ?? {};
  const values = new Map<string | undefined, unknown>(
    Object.entries({
      package: name,
      package_owner: creation?.owner,
      package_description: creation?.description,
      ...(change?.action === 'add' ? change.source : change),
      ...(change?.action === 'update' && change.after),
      ...(change?.action === 'delete' && { schedule_period: DELETING_PERIOD }),
    }),
  );
  return fields.map((field) => String(values.get(field) ?? ''));
}
