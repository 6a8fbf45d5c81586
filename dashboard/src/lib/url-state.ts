import { goto } from '$app/navigation';
import { page } from '$app/state';

type Changes = Record<string, string | undefined>;

export const getParam = (name: string): string | undefined => page.url.searchParams.get(name) || undefined;

/** A parameter that may be left out. A value that is not among these counts as left out. */
export const getOption = <Value extends string | number>(name: string, values: readonly Value[]): Value | undefined =>
  values.find((value) => String(value) === getParam(name));

/** A parameter with a fixed set of values, of which the first is the default. */
export const getChoice = <const Value extends string>(name: string, values: readonly [Value, ...Value[]]): Value =>
  getOption(name, values) ?? values[0];

export const getDayRange = () => ({ from: getParam('from'), to: getParam('to') });

/** This page with some parameters changed; an empty one is removed. Changing a filter restarts every paged list. */
export function hrefWith(changes: Changes): string {
  const isPageToken = (name: string) => name.endsWith('_page');
  const keepsPages = Object.keys(changes).every(isPageToken);
  const kept = [...page.url.searchParams].filter(([name]) => !(name in changes) && (keepsPages || !isPageToken(name)));
  const added = Object.entries(changes).flatMap(([name, value]) => (value ? [[name, value]] : []));
  const search = new URLSearchParams([...kept, ...added]).toString();
  return page.url.pathname + (search && `?${search}`);
}

/** Set `replaceState` for changes as frequent as typing, which should not fill the history. */
export const setParams = (changes: Changes, { replaceState = false } = {}): Promise<void> =>
  goto(hrefWith(changes), { keepFocus: true, noScroll: true, replaceState });
