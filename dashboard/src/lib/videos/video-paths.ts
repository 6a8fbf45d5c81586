import type { DayRange } from '$core/calendar';
import type { RunChain } from '$core/contracts/runs';
import { packagePath } from '$lib/paths';

type SourceRef = Pick<RunChain, 'package_id' | 'source_type' | 'source_id'>;

export function sourceVideosPath({ package_id, source_type, source_id }: SourceRef, more = {}): string {
  const search = new URLSearchParams({ source: source_id, source_type, ...more });
  return `${packagePath(package_id, 'videos')}?${search}`;
}

export const runVideosPath = ({ package_id, run_id }: RunChain): string =>
  `${packagePath(package_id, 'videos')}?${new URLSearchParams({ run: run_id })}`;

export const ruleVideosPath = (packageId: string, rule: string, { from, to }: DayRange): string =>
  `${packagePath(packageId, 'videos')}?${new URLSearchParams({ status: 'dropped', rule, from, to })}`;

export const tracePath = (url: string): string => `/trace?${new URLSearchParams({ url })}`;
