import type { DayRange } from '$core/calendar';
import type { RunChain } from '$core/contracts/runs';
import type { Video } from '$core/contracts/videos';
import { tabPath } from '$lib/packages/tab-path';
import { searchOf, type Params } from '$lib/url-state';

type SourceRef = Pick<RunChain, 'package_id' | 'source_type' | 'source_id'>;
type VideoRef = Pick<Video, 'run_id' | 'candidate_id'>;

export const sourceVideosPath = ({ package_id, source_type, source_id }: SourceRef, more: Params = {}): string =>
  tabPath(package_id, 'videos', { source: source_id, source_type, ...more });

export const runVideosPath = ({ package_id, run_id }: Pick<RunChain, 'package_id' | 'run_id'>, more: Params = {}) =>
  tabPath(package_id, 'videos', { run: run_id, ...more });

export const ruleVideosPath = (packageId: string, rule: string, { from, to }: DayRange): string =>
  tabPath(packageId, 'videos', { status: 'dropped', rule, from, to });

export const libraryPath = (filters: Params): string => `/library${searchOf(filters)}`;

/** A colon is allowed in a path, and leaves the key readable. */
export const libraryVideoPath = (assetKey: string): string =>
  `/library/${encodeURIComponent(assetKey).replace('%3A', ':')}`;

export const tracePath = (url: string): string => `/trace?${new URLSearchParams({ url })}`;

/** `run/candidate`, as the parameter `video` names it. Crawlers choose both ids, so either may hold a slash. */
export const videoKeyOf = ({ run_id, candidate_id }: VideoRef): string =>
  `${run_id.replace(/[%/]/g, encodeURIComponent)}/${candidate_id}`;

export function parseVideoKey(key: string): VideoRef {
  const [run = '', ...candidate] = key.split('/');
  return { run_id: run.replace(/%2[5F]/g, decodeURIComponent), candidate_id: candidate.join('/') };
}
