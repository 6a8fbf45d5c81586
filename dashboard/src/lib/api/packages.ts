import type { DayRangeQuery } from '$core/contracts/figures';
import type { FrequencyEvent } from '$core/contracts/frequency-events';
import type { PackageListQuery, PackageWithFigures } from '$core/contracts/packages';
import type { SourceType } from '$core/vocabulary';
import { endpoint, type Page } from './client';
import type { PageQuery } from './paged-list.svelte';

export const COLLECTIONS: Record<SourceType, string> = { query: 'queries', account: 'accounts' };

export const packageOf = (id: string) => endpoint<PackageWithFigures>(`/strategy-packages/${encodeURIComponent(id)}`);
export const packageList = (query: PageQuery & Pick<PackageListQuery, 'keyword' | 'category_l1' | 'only_abnormal'>) =>
  endpoint<Page<PackageWithFigures>>('/strategy-packages', query);
export const frequencyEventsOf = (id: string, query: PageQuery & DayRangeQuery) =>
  endpoint<Page<FrequencyEvent>>(`${packageOf(id)}/frequency-events`, query);
