// How the URL sorts a list of sources or of packages, and filters it by yield.
import type { FigureSort, SortOrder, YieldFilter } from '$core/contracts/lists';
import { getChoice, getOption, getParam, type Params } from '$lib/url-state';

const SORTS = [
  'candidate_count_7d',
  'ingested_count_7d',
  'ingest_rate_7d',
  'ingested_count_yesterday',
  'last_run',
] as const satisfies FigureSort[];

/** Null while the list has its usual order. */
export function getFigureOrdering(): { sort: FigureSort; order: SortOrder } | null {
  const sort = getOption('sort', SORTS);
  return sort ? { sort, order: getChoice('order', ['desc', 'asc']) } : null;
}

/** For a `SortHead`. Its clicks give the highest first, the lowest first, and then the usual order again. */
export function sortingBy(sort: FigureSort): { order: SortOrder | undefined; next: Params } {
  const current = getFigureOrdering();
  const order = current?.sort === sort ? current.order : undefined;
  return { order, next: { sort: order === 'asc' ? undefined : sort, order: order === 'desc' ? 'asc' : undefined } };
}

export const YIELDS = {
  none_7: { max_ingested_count: 0, yield_days: 7 },
  none_14: { max_ingested_count: 0, yield_days: 14 },
  none_30: { max_ingested_count: 0, yield_days: 30 },
  none_90: { max_ingested_count: 0, yield_days: 90 },
  few_30: { max_ingested_count: 5, yield_days: 30 },
  some_7: { min_ingested_count: 1, yield_days: 7 },
  some_30: { min_ingested_count: 1, yield_days: 30 },
};
export const YIELD_NAMES = Object.keys(YIELDS) as (keyof typeof YIELDS)[];

export function getYieldFilter(): YieldFilter {
  const name = getOption('yield', YIELD_NAMES);
  return name ? { ...YIELDS[name], include_new: getParam('include_new') === 'true' } : {};
}
