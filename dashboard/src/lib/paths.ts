/** How the API's paths name each type of source. */
export const COLLECTIONS = { query: 'queries', account: 'accounts' } as const;

export const packagePath = (id: string, tab = ''): string => `/packages/${encodeURIComponent(id)}${tab && `/${tab}`}`;

export const versionPath = (packageId: string, number: number): string =>
  `${packagePath(packageId, 'config')}?section=versions&version=${number}#version`;

/** The week up to a day on the Daily tab, with that day's revisions open if it has any. */
export const revisedDayPath = (packageId: string, day: string, isRevised = true): string =>
  `${packagePath(packageId, 'daily')}?to=${day}&${isRevised ? 'revised' : 'day'}=${day}`;

export const ruleSetPath = (id: string): string => `/rule-sets/${encodeURIComponent(id)}`;

export function signInPath({ pathname, search }: Pick<URL, 'pathname' | 'search'>): string {
  const next = pathname + search;
  return next === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next })}`;
}

export const isWebUrl = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text);
