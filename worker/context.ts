import type { Logger } from 'pino';
import type { CrawlbookClient } from '../client/index.ts';
import type { Clock } from '../core/clock.ts';
import type { LeasedTask, TaskKind } from '../core/contracts/tasks.ts';
import type { Platform } from '../core/vocabulary.ts';
import type { MediaStore } from '../infra/media/media-store.ts';
import type { Lister, VideoFetcher } from './crawler.ts';
import type { Spool } from './spool.ts';
import type { Exclusive, Pacer } from './waiting.ts';

export interface WorkerSettings {
  workerId: string;
  /** Runs at a time. */
  concurrency: Record<Platform, number>;
  /** The least time between the starts of two listings, detail fetches or downloads. */
  gapMs: Record<Platform, number>;
  /** The least time between two of those that ask the platform for a page, and not only for a file. */
  extractionGapMs: Record<Platform, number>;
  pollMs: number;
  leaseSeconds: number;
  graceMs: number;
  listTimeoutMs: number;
  detailsTimeoutMs: number;
  downloadTimeoutMs: number;
  /** Of one video's details or download. */
  retries: number;
  /** The first pause after a failure. */
  retryMs: number;
  /** Whether to download a video that is in the library with no known copy. */
  fetchesMissingMedia: boolean;
}

export interface Crawler {
  listers: (TaskKind & { list: Lister })[];
  /** Without one, the rules go by the listing alone. */
  fetcher: VideoFetcher | null;
}

export interface WorkerContext extends Crawler {
  settings: WorkerSettings;
  client: CrawlbookClient;
  /** Null in metadata-only mode. */
  store: MediaStore | null;
  spool: Spool;
  /** Holds downloads until they are stored. */
  tempFolder: string;
  clock: Clock;
  logger: Logger;
}

export interface RunContext extends WorkerContext {
  task: LeasedTask;
  /** Aborts with an `Interruption`. */
  signal: AbortSignal;
  /** For a listing or an extraction. */
  pace: Pacer;
  /** For a download that needs no extraction. */
  paceDownload: Pacer;
  /** The last video that the platform let this worker read. Shared by the platform's runs. */
  lastServed: { url?: string | undefined };
  /** Shared by all runs, and keyed by asset key. */
  exclusive: Exclusive;
}
