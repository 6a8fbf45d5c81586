/** How the API's paths name each type of source. */
export const COLLECTIONS = { query: 'queries', account: 'accounts' } as const;

export const packagePath = (id: string, tab = ''): string => `/packages/${encodeURIComponent(id)}${tab && `/${tab}`}`;

export const versionPath = (packageId: string, number: number): string =>
  `${packagePath(packageId, 'config')}?section=versions&version=${number}#version`;

/** The week up to a day on the Daily tab, with that day's revisions open if it has any. */
export const revisedDayPath = (packageId: string, day: string, isRevised = true): string =>
  `${packagePath(packageId, 'daily')}?to=${day}&${isRevised ? 'revised' : 'day'}=${day}`;

export function signInPath({ pathname, search }: Pick<URL, 'pathname' | 'search'>): string {
  const next = pathname + search;
  return next === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next })}`;
}

/** `next` when it is a page of this site, else the overview. */
export function localPath(next: string | undefined, origin: string): string {
  if (!next?.startsWith('/') || !URL.canParse(next, origin)) return '/';
  const url = new URL(next, origin);
  return url.origin === origin && !url.pathname.startsWith('//') ? url.pathname + url.search + url.hash : '/';
}

export const isWebUrl = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text);
