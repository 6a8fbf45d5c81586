import { page } from '$app/state';
import { packagePath } from '$lib/paths';
import { getDayRange, getParam, searchOf, type Params } from '$lib/url-state';

/** The days that the user is looking at in a package. An opened day is narrower than the range around it. */
function getFollowedRange(): Params {
  // Elsewhere `from` and `to` may mean other days, such as when a report was received.
  if (!page.url.pathname.startsWith('/packages/')) return {};
  const day = getParam('day');
  return day ? { from: day, to: day } : getDayRange();
}

/** A tab of a package. A link from within a package takes its days along, unless `params` names others. */
export function tabPath(packageId: string, tab = '', params: Params = {}): string {
  // From a grid of videos, a source's or a run's videos open as a grid too.
  const layout = tab === 'videos' && getParam('layout') === 'grid' ? 'grid' : undefined;
  return packagePath(packageId, tab) + searchOf({ ...params, layout, ...('from' in params ? {} : getFollowedRange()) });
}
