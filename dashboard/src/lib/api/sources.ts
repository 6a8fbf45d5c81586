import type { Day, DayRangeQuery } from '$core/contracts/figures';
import type { BulkChange, BulkResult, SourcePatch } from '$core/contracts/source-controls';
import type { SourceFields } from '$core/contracts/source-drafts';
import type { Source, SourceFilter, SourceSearch, SourceWithFigures } from '$core/contracts/sources';
import type { UnservedKind } from '$core/contracts/tasks';
import type { SourceType } from '$core/vocabulary';
import { call, endpoint, type Page } from './client';
import { COLLECTIONS, packageOf } from './packages';

export type SourceKey = Pick<Source, 'source_type' | 'source_id'>;
export type SourceValues = SourceFields & Pick<Source, 'priority' | 'schedule_period'>;

const pathOf = ({ source_type, source_id }: SourceKey) =>
  `/${COLLECTIONS[source_type]}/${encodeURIComponent(source_id)}`;

export const sourceSearch = (query: SourceFilter & Partial<SourceSearch>) =>
  endpoint<Page<SourceWithFigures>>('/sources', query);
export const daysOfSource = (source: SourceKey, range: DayRangeQuery) =>
  endpoint<Page<Day>>(`${pathOf(source)}/daily`, range);
export const unservedOf = (packageId: string) =>
  endpoint<Page<UnservedKind>>(`${packageOf(packageId)}/unserved-sources`);

export const addSource = (packageId: string, type: SourceType, body: SourceValues) =>
  call<Source>('POST', `${packageOf(packageId)}/${COLLECTIONS[type]}`, { body });
export const changeSource = (source: SourceKey, body: SourcePatch) =>
  call<SourceWithFigures>('PATCH', pathOf(source), { body });
export const runSource = (source: SourceKey) => call<unknown>('POST', `${pathOf(source)}/run`);
export const copySource = (source: SourceKey, package_id: string) =>
  call<Source>('POST', `${pathOf(source)}/copy`, { body: { package_id } });
export const deleteSource = (source: SourceKey) => call('DELETE', `${pathOf(source)}?confirm=true`);
export const changeInBulk = (body: BulkChange) => call<BulkResult>('POST', '/sources:bulk-update', { body });
