import type { FrequencyEvent } from '$core/contracts/frequency-events';
import type { ImportResult } from '$core/contracts/imports';
import type { NewPackage, Package, PackageWithFigures } from '$core/contracts/packages';
import type { SourceWithFigures } from '$core/contracts/sources';
import type { SourceType } from '$core/vocabulary';
import { call, endpoint, type Page } from './client';
import type { PageQuery } from './paged-list.svelte';

const COLLECTIONS: Record<SourceType, string> = { query: 'queries', account: 'accounts' };

export const packageOf = (id: string) => endpoint<Package>(`/strategy-packages/${encodeURIComponent(id)}`);
export const packageList = (query: PageQuery) => endpoint<Page<PackageWithFigures>>('/strategy-packages', query);
export const sourcesOf = (id: string, type: SourceType, query: PageQuery) =>
  endpoint<Page<SourceWithFigures>>(`${packageOf(id)}/${COLLECTIONS[type]}`, query);
export const frequencyEventsOf = (id: string, query: PageQuery) =>
  endpoint<Page<FrequencyEvent>>(`${packageOf(id)}/frequency-events`, query);

export const createPackage = (body: NewPackage) => call<Package>('POST', '/strategy-packages', { body });
export const publishPackage = (id: string) =>
  call<Package>('POST', `${packageOf(id)}/publish`, { body: { confirm: true } });

export function validateImport(id: string, type: SourceType, file: File) {
  const body = new FormData();
  body.append('file', file);
  return call<ImportResult>('POST', `${packageOf(id)}/${COLLECTIONS[type]}:validate-import`, { body });
}

/** The batch's id is its key too, so committing again after a lost answer imports nothing twice. */
export const commitImport = (id: string, type: SourceType, batchId: string) =>
  call<ImportResult>('POST', `${packageOf(id)}/${COLLECTIONS[type]}:import`, {
    body: { batch_id: batchId },
  });
