import type { ErrorRowsQuery } from '../../core/contracts/exports.ts';
import { CHINESE_COLUMNS, wordRowErrors, type Field } from '../../core/import-wording.ts';
import type { Language } from '../../core/language.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { chunksOf } from '../../infra/postgres/chunks.ts';
import { readUploadedRows } from '../imports/error-rows.ts';
import type { CellError } from '../imports/row-reader.ts';
import type { Sheet } from './spreadsheet.ts';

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
