import type { TemplateLanguage } from '../../core/contracts/exports.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import type { Queryable } from '../../storage/database.ts';
import { readErrorRows } from '../imports/error-rows.ts';
import { pagesOf, type Sheet } from './spreadsheet.ts';

const SETTINGS = {
  platform: '平台',
  priority: '优先级',
  schedule_period: '调度周期',
  category_l1: '一级类目',
  category_l2: '二级类目',
  category_l3: '三级运动',
};

/** The columns of an import, with their Chinese headers. */
export const IMPORT_COLUMNS = {
  query: { query_text: 'Query 原文', ...SETTINGS, origin: '来源类型', source_id: 'source_id' },
  account: { account_url: '账号 URL', account_name: '账号名称', ...SETTINGS, source_id: 'source_id' },
} as const;

/** The header alone: an example row would end up being imported. */
export function templateSheet(sourceType: SourceType, language: TemplateLanguage): Sheet {
  const columns = IMPORT_COLUMNS[sourceType];
  const header = language === 'zh' ? Object.values<string>(columns) : Object.keys(columns);
  return { name: `${sourceType}-template`, header, pages: [] };
}

const NOTES = ['row_number', 'error'];

/** A batch's error rows as they were uploaded, with two more columns that an import ignores. */
export async function errorRowsSheet(db: Queryable, batchId: string): Promise<Sheet> {
  const { header, rows } = await readErrorRows(db, batchId);
  // The upload may itself have been such a sheet, whose old notes are dropped.
  const kept = [...header.keys()].filter((column) => !NOTES.includes(header[column] ?? ''));
  const keptOf = (cells: string[]) => kept.map((column) => cells[column] ?? '');
  const cells = rows.map((row) => [
    ...keptOf(row.cells),
    row.row_number,
    row.errors.map(({ field, reason }) => `${field}: ${reason}`).join('; '),
  ]);
  return { name: `${batchId}-errors`, header: [...keptOf(header), ...NOTES], pages: pagesOf(cells) };
}
