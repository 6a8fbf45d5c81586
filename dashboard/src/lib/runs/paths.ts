import { searchOf, type Params } from '$lib/url-state';

export const runsPath = (filters: Params): string => `/runs${searchOf(filters)}`;

export const runPath = (runId: string): string => `/runs/${encodeURIComponent(runId)}`;

/** The filters that list the failures with this code. */
export const failedWith = (code: string | null): Params => ({ status: 'failed', error_code: code ?? undefined });
