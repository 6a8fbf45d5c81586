import { goto } from '$app/navigation';
import { page } from '$app/state';

export type Params = Record<string, string | string[] | undefined>;

export const getParam = (name: string): string | undefined => page.url.searchParams.get(name) || undefined;

/** A parameter that may be left out. A value that is not among these counts as left out. */
export const getOption = <Value extends string | number>(name: string, values: readonly Value[]): Value | undefined =>
  values.find((value) => String(value) === getParam(name));

/** A parameter with a fixed set of values, of which the first is the default. */
export const getChoice = <const Value extends string>(name: string, values: readonly [Value, ...Value[]]): Value =>
  getOption(name, values) ?? values[0];

export const getDayRange = () => ({ from: getParam('from'), to: getParam('to') });

/** The keys of the rows that are open, of which a URL may name several. */
export const getOpen = (name: string): string[] => [...new Set(page.url.searchParams.getAll(name))].filter(Boolean);

const pairsOf = (params: Params): string[][] =>
  Object.entries(params).flatMap(([name, value]) => [value].flat().flatMap((one) => (one ? [[name, one]] : [])));

function joinPairs(pairs: string[][]): string {
  const search = new URLSearchParams(pairs).toString();
  return search && `?${search}`;
}

/** `?a=1&b=2` without the empty parameters, or nothing. */
export const searchOf = (params: Params): string => joinPairs(pairsOf(params));

/** Whether the parameter `name` loses its meaning when `changed` changes. */
function isOutdatedBy(changed: string, name: string): boolean {
  if (name.endsWith('_page')) return !changed.endsWith('_page');
  if (name === 'day') return changed === 'from' || changed === 'to';
  return name === 'video';
}

/**
 * This page with some parameters changed; an empty one is removed. A new filter restarts every paged list and closes
 * the opened videos. Set `inPlace` for a change that leaves the lists as they are, such as opening a row.
 */
export function hrefWith(changes: Params, { inPlace = false } = {}): string {
  const isDropped = (name: string) =>
    name in changes || (!inPlace && Object.keys(changes).some((changed) => isOutdatedBy(changed, name)));
  const kept = [...page.url.searchParams].filter(([name]) => !isDropped(name));
  return page.url.pathname + joinPairs([...kept, ...pairsOf(changes)]);
}

/** Set `replaceState` for changes as frequent as typing, which should not fill the history. */
export const setParams = (changes: Params, { replaceState = false, inPlace = false } = {}): Promise<void> =>
  goto(hrefWith(changes, { inPlace }), { keepFocus: true, noScroll: true, replaceState });

export function toggleOpen(name: string, key: string): Promise<void> {
  const open = getOpen(name);
  const keys = open.includes(key) ? open.filter((one) => one !== key) : [...open, key];
  return setParams({ [name]: keys }, { inPlace: true });
}
