import { existsSync } from 'node:fs';
import type { VideoFacts } from '../core/business-rules/video-facts.ts';
import type { Entry } from './candidates.ts';
import type { RunContext } from './context.ts';
import {
  CrawlError,
  toFailure,
  VIDEO_ERROR_CODES,
  type CrawlErrorCode,
  type Demands,
  type Failure,
} from './crawler.ts';
import { backoffMs, pause, withTimeout } from './waiting.ts';

const WORTH_RETRYING = new Set<string>(['TIMEOUT', 'NETWORK_ERROR', 'CRAWLER_ERROR'] satisfies CrawlErrorCode[]);
const ABOUT_THE_VIDEO = new Set<string>([...VIDEO_ERROR_CODES, 'NOT_FOUND', 'TOO_LARGE']);
const OPEN_TO_ALL = new Set<VideoFacts['availability']>(['public', 'unlisted', null, undefined]);

/** A run gives up once so many videos in a row have failed suspiciously. */
export const LONGEST_STREAK = 10;
/** A run that ends on so many is not called a success. */
export const LONGEST_FINAL_STREAK = 3;

export type Fetched<Value> = { retries: number } & ({ value: Value; failure?: never } | { failure: Failure });

/** One paced and time-limited call about a video, tried again after failures that may pass. */
export async function fetchVideo<Value>(
  { settings, signal, pace, paceDownload }: RunContext,
  timeoutMs: number,
  call: (signal: AbortSignal) => Promise<Value>,
  extractionFile?: string,
): Promise<Fetched<Value>> {
  for (let retries = 0; ; retries++) {
    try {
      await (extractionFile && existsSync(extractionFile) ? paceDownload : pace)(signal);
      return { retries, value: await withTimeout(timeoutMs, signal, call) };
    } catch (error) {
      const failure = toFailure(error);
      if (!WORTH_RETRYING.has(failure.code) || retries >= settings.retries) return { retries, failure };
      await pause(backoffMs(settings.retryMs, retries + 1), signal);
    }
  }
}

export function demandsOf({ task }: RunContext, { extractionFile }: Entry): Demands {
  const { enabled, min_resolution } = task.rules.business_rules.quality;
  return { minResolution: (enabled && min_resolution) || undefined, extractionFile };
}

/** Whether there is no point in trying the next video. */
export const endsRun = (failure: Failure): boolean =>
  !(failure instanceof CrawlError) || failure.code === 'RATE_LIMITED' || failure.code === 'JS_CHALLENGE_FAILED';

export const mayBeOpenToAll = ({ availability, age_limit }: VideoFacts): boolean =>
  OPEN_TO_ALL.has(availability) && !age_limit;

export const isAboutTheVideo = ({ code }: Failure): boolean => ABOUT_THE_VIDEO.has(code);

/** Whether the failure might also be what a blocked or broken worker gets for every video. */
export function isSuspicious(failure: Failure, facts: VideoFacts): boolean {
  if (failure.code === 'ACCESS_DENIED') return mayBeOpenToAll(facts);
  return !isAboutTheVideo(failure) && !facts.is_live;
}
