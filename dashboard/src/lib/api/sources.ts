import type { Day, DayRangeQuery } from '$core/contracts/figures';
import type { BulkChange, BulkResult, SourcePatch } from '$core/contracts/source-controls';
import type { SourceFields } from '$core/contracts/source-drafts';
import type { Source, SourceFilter, SourceSearch, SourceWithFigures } from '$core/contracts/sources';
import type { SourceType } from '$core/vocabulary';
import { explainSourceRefusal } from '$lib/sources/refusals';
import { call, endpoint, type Page } from './client';
import { COLLECTIONS, packageOf } from './packages';

export type SourceKey = Pick<Source, 'source_type' | 'source_id'>;
export type SourceValues = SourceFields & Pick<Source, 'priority' | 'schedule_period'>;

const pathOf = ({ source_type, source_id }: SourceKey) =>
  `/${COLLECTIONS[source_type]}/${encodeURIComponent(source_id)}`;

const change = <Answer = void>(...request: Parameters<typeof call<Answer>>) =>
  call<Answer>(...request).catch(explainSourceRefusal);

export const sourceSearch = (query: SourceFilter & Partial<SourceSearch>) =>
  endpoint<Page<SourceWithFigures>>('/sources', query);
export const daysOfSource = (source: SourceKey, range: DayRangeQuery) =>
  endpoint<Page<Day>>(`${pathOf(source)}/daily`, range);

export const addSource = (packageId: string, type: SourceType, body: SourceValues) =>
  change<Source>('POST', `${packageOf(packageId)}/${COLLECTIONS[type]}`, { body });
export const changeSource = (source: SourceKey, body: SourcePatch) =>
  change<SourceWithFigures>('PATCH', pathOf(source), { body });
export const runSource = (source: SourceKey) => change<unknown>('POST', `${pathOf(source)}/run`);
export const copySource = (source: SourceKey, package_id: string) =>
  change<Source>('POST', `${pathOf(source)}/copy`, { body: { package_id } });
export const deleteSource = (source: SourceKey) => change('DELETE', `${pathOf(source)}?confirm=true`);
export const changeInBulk = (body: BulkChange) => change<BulkResult>('POST', '/sources:bulk-update', { body });
