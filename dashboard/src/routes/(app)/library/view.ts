// What the Library page shows. It is all in the URL, under the names that the API has.
import { isBusinessDay } from '$core/calendar';
import type { LibrarySort, NumberField } from '$core/contracts/library';
import { AVAILABILITIES } from '$core/video-fields';
import { PLATFORMS } from '$core/vocabulary';
import { getOption, getParam, setParams, type Params } from '$lib/url-state';

export const LAYOUTS = ['grid', 'table'] as const;

export const TEXT_FILTERS = ['author', 'author_id', 'description', 'language', 'tag', 'category', 'attribute'] as const;
export const YES_NO_FILTERS = ['is_live', 'has_media'] as const;
export const YES_NO = ['true', 'false'] as const;
export const DAY_FILTERS = [
  { field: 'first_ingested_at', ends: ['from', 'to'] },
  { field: 'published_at', ends: ['published_from', 'published_to'] },
] as const;
export const NUMBER_FILTERS = [
  'duration_seconds',
  'view_count',
  'like_count',
  'media_bytes',
  'width',
  'height',
  'age_limit',
] as const satisfies NumberField[];

export const limitsOf = (field: NumberField) => [`min_${field}`, `max_${field}`] as const;

const read = <Name extends string, Value>(names: readonly Name[], valueOf: (name: Name) => Value) =>
  Object.fromEntries(names.map((name) => [name, valueOf(name)])) as Record<Name, Value>;

const getText = (name: string) => getParam(name)?.trim() || undefined;

function getDay(name: string): string | undefined {
  const day = getParam(name);
  return day && isBusinessDay(day) ? day : undefined;
}

function getLimit(name: string): number | undefined {
  const limit = Number(getText(name));
  return limit >= 0 && limit <= Number.MAX_SAFE_INTEGER ? limit : undefined;
}

/** A value that a filter cannot have counts as left out. */
export const getFilters = () => ({
  ...read(['keyword', 'package_id', 'source_id', ...TEXT_FILTERS], getText),
  ...read(YES_NO_FILTERS, (name) => getOption(name, YES_NO)),
  ...read(
    DAY_FILTERS.flatMap(({ ends }) => ends),
    getDay,
  ),
  ...read(NUMBER_FILTERS.flatMap(limitsOf), getLimit),
  platform: getOption('platform', PLATFORMS),
  availability: getOption('availability', AVAILABILITIES),
});
export type Filters = ReturnType<typeof getFilters>;

export const isFiltered = (filters: Filters): boolean => Object.values(filters).some((value) => value !== undefined);

export const removeFilters = (names: readonly string[] = Object.keys(getFilters())): Promise<void> =>
  setParams(read(names, () => undefined));

export interface Ordering {
  sort: LibrarySort;
  order: 'asc' | 'desc';
}

const USUAL_ORDERS: Record<LibrarySort, Ordering['order']> = {
  first_ingested_at: 'desc',
  published_at: 'desc',
  duration_seconds: 'desc',
  view_count: 'desc',
  like_count: 'desc',
  media_bytes: 'desc',
  width: 'desc',
  height: 'desc',
  title: 'asc',
  author: 'asc',
  author_id: 'asc',
  language: 'asc',
  platform: 'asc',
  availability: 'asc',
  age_limit: 'desc',
  is_live: 'desc',
  asset_key: 'asc',
};
export const SORTS = Object.keys(USUAL_ORDERS) as LibrarySort[];

export function getOrdering(): Ordering {
  const sort = getOption('sort', SORTS) ?? 'first_ingested_at';
  return { sort, order: getOption('order', ['asc', 'desc'] as const) ?? USUAL_ORDERS[sort] };
}

/** The parameters that sort by a field, or the other way round if the list is sorted by it already. */
export function sortingBy(sort: LibrarySort): Params {
  const current = getOrdering();
  const reversed = current.order === 'asc' ? 'desc' : 'asc';
  return { sort, order: sort === current.sort && reversed !== USUAL_ORDERS[sort] ? reversed : undefined };
}
