// What the worker asks of a crawling program, and the ways in which a run fails.
import type { VideoFacts } from '../core/business-rules/video-facts.ts';
import type { CatchUp } from '../core/catch-up.ts';
import type { LeasedTask } from '../core/contracts/tasks.ts';
import { messageOf } from '../core/errors.ts';

export const CRAWL_ERROR_CODES = [
  'RATE_LIMITED',
  'ACCESS_DENIED',
  'NOT_FOUND',
  'INCOMPLETE_LISTING',
  'TIMEOUT',
  'NETWORK_ERROR',
  'TOO_LARGE',
  'CRAWLER_ERROR',
] as const;
export type CrawlErrorCode = (typeof CRAWL_ERROR_CODES)[number];

/** What keeps one video from being fetched, however often it is tried. These never become a run's code. */
export const VIDEO_ERROR_CODES = ['RESTRICTED_ACCESS', 'LIVE_STREAM', 'NO_CONTENT_URL'] as const;
export type VideoErrorCode = (typeof VIDEO_ERROR_CODES)[number];

/** What the worker's machine lacks. Trying again does not help until it is installed. */
export type SetupErrorCode = 'JS_CHALLENGE_FAILED' | 'FFMPEG_MISSING';

/** The platform or the crawling program failed. The code becomes a run's `error_code` or a step's `reason_code`. */
export class CrawlError extends Error {
  /** The end of the program's error output, without secrets. */
  output?: string | undefined;
  /** The platform has these words for every video that a banned worker asks for. */
  isWordedAsBan = false;

  constructor(
    readonly code: CrawlErrorCode | VideoErrorCode | SetupErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export interface Listing {
  videos: VideoFacts[];
  /** The display name that the platform gives the listed account. */
  accountName?: string | undefined;
  /** The account has more new videos than the cap lets one run take. */
  isCapped?: boolean | undefined;
  /** A title may be the platform's translation. Only the details have the original. */
  mayTranslateTitles?: boolean | undefined;
}

/**
 * Resolves only with a whole listing, and otherwise throws a `CrawlError`, or the signal's reason once aborted.
 * With `catchUp` it may list until it reaches known videos, which can be before `limit` or after it.
 */
export type Lister = (task: LeasedTask, limit: number, signal: AbortSignal, catchUp?: CatchUp) => Promise<Listing>;

/** What the package asks of a stored file. */
export interface Demands {
  /** Pixels on the shorter side. */
  minResolution?: number | undefined;
  /** Where `details` may leave what it learnt. While that file is there, `download` asks the platform nothing more. */
  extractionFile?: string | undefined;
}

export interface Details extends VideoFacts {
  /** Every format that meets the demands is over the size limit. */
  isTooLarge?: boolean;
}

/** A finished file. Its picture may be smaller than the video's largest. */
export interface Download extends Pick<VideoFacts, 'width' | 'height'> {
  path: string;
}

/** Fetches one video. It throws as a `Lister` does, or a `StorageError` when the disk is full. */
export interface VideoFetcher {
  /** The size limit of a download. */
  maxBytes: number;
  details(url: string, signal: AbortSignal, demands?: Demands): Promise<Details>;
  /** Whether a listed video is so long that even its smallest format might be over the size limit. */
  mayBeTooLarge(listed: VideoFacts): boolean;
  /** Downloads into an empty folder. */
  download(url: string, folder: string, signal: AbortSignal, demands?: Demands): Promise<Download>;
  /** Follows `download` in the same folder. Gives the image's path, or nothing if the video has none. */
  thumbnail(url: string, folder: string, signal: AbortSignal): Promise<string | undefined>;
}

/** The run must end unfinished, through no fault of its source. */
export class Interruption extends Error {
  constructor(readonly code: 'WORKER_STOPPED' | 'LEASE_EXPIRED' | 'RUN_CANCELLED') {
    super(
      {
        WORKER_STOPPED: 'The worker is stopping.',
        LEASE_EXPIRED: 'The lease was lost.',
        RUN_CANCELLED: 'The run was cancelled.',
      }[code],
    );
  }
}

export class StorageError extends Error {
  readonly code = 'STORAGE_ERROR';
}

export type Failure = CrawlError | Interruption | StorageError;

/** The platform denies access, or has no such thing. As a run's code, this can get an account paused. */
export const isRefusal = ({ code }: Failure): boolean => code === 'ACCESS_DENIED' || code === 'NOT_FOUND';

export const toFailure = (error: unknown): Failure =>
  error instanceof CrawlError || error instanceof Interruption || error instanceof StorageError
    ? error
    : new CrawlError('CRAWLER_ERROR', messageOf(error));

/** Whatever goes wrong in `work` is the storage's fault, unless the run was interrupted. */
export async function onStorage<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    signal.throwIfAborted();
    throw new StorageError(messageOf(cause), { cause });
  }
}
