import type { SpreadsheetFormat } from '$core/contracts/exports';
import type { ImportBatch, ImportResult, ImportUploadFields, ImportValidation } from '$core/contracts/imports';
import type { SourceType } from '$core/vocabulary';
import { locale } from '$lib/i18n/locale';
import { call, endpoint, type Page } from './client';
import { COLLECTIONS, packageOf } from './packages';
import type { PageQuery } from './paged-list.svelte';

const listOf = (id: string, type: SourceType) => `${packageOf(id)}/${COLLECTIONS[type]}`;
const download = (path: string, query: Record<string, string>) =>
  `/api/v1${endpoint(path, { ...query, language: locale.current })}`;

export const importsOf = (id: string, query: PageQuery) =>
  endpoint<Page<ImportBatch>>(`${packageOf(id)}/imports`, query);

export const templateUrl = (type: SourceType, format: SpreadsheetFormat) =>
  download(`/import-templates/${COLLECTIONS[type]}`, { format });
export const exportUrl = (id: string, type: SourceType, format: SpreadsheetFormat) =>
  download(`${listOf(id, type)}:export`, { format });
/** With the good rows too: none of them was imported, so the fixed file must bring them. */
export const errorRowsUrl = (batchId: string) =>
  download(`/imports/${encodeURIComponent(batchId)}/errors:export`, { rows: 'all' });

export function validateImport(id: string, type: SourceType, file: File, { sheet, encoding }: ImportUploadFields) {
  const body = new FormData();
  if (sheet) body.append('sheet', sheet);
  if (encoding) body.append('encoding', encoding);
  body.append('file', file);
  return call<ImportValidation>('POST', `${listOf(id, type)}:validate-import`, { body });
}

/** The batch's id is its key too, so committing again after a lost answer imports nothing twice. */
export const commitImport = (id: string, type: SourceType, batchId: string) =>
  call<ImportResult>('POST', `${listOf(id, type)}:import`, { body: { batch_id: batchId } });
