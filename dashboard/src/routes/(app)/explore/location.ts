// The page's view lives in its URL alone.
import { goto } from '$app/navigation';
import { page } from '$app/state';
import { explorePath, parseView, type ExploreView } from '$lib/explore/view';

export const getView = (): ExploreView => parseView(page.url.searchParams);

export const hrefOf = (changes: Partial<ExploreView>): string => explorePath({ ...getView(), ...changes });

/** A search in the open leaderboard lasts through picking its rows. */
export function show(changes: Partial<ExploreView>, { replaceState = false } = {}): void {
  const keyword = page.url.searchParams.get('keyword');
  const search = keyword && getView().expanded ? `&${new URLSearchParams({ keyword })}` : '';
  void goto(hrefOf(changes) + search, { keepFocus: true, noScroll: true, replaceState });
}
