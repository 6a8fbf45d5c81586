import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import { MINUTE, SECOND, type Clock } from '../../core/clock.ts';
import type { DownloaderSettings } from './config.ts';
import { DownloadFailure } from './failures.ts';
import { bareHost } from './network/host-map.ts';

const MAX_HOSTS = 50_000;

/** A token bucket for each host. The function takes a token, or throws with the time until the next. */
export function createHostLimiter(
  { burst, perMinute }: DownloaderSettings['hostLimit'],
  clock: Clock,
  maxHosts = MAX_HOSTS,
): (host: string) => void {
  // The host that was used longest ago is the one most likely to have a full bucket again.
  const buckets = new LRUCache<string, { tokens: number; at: number }>({ max: maxHosts });
  const msPerToken = MINUTE / perMinute;

  return (given) => {
    const host = bareHost(given);
    const now = clock.now().getTime();
    const last = buckets.get(host) ?? { tokens: burst, at: now };
    const tokens = Math.min(burst, last.tokens + Math.max(0, now - last.at) / msPerToken);
    buckets.set(host, { tokens: tokens >= 1 ? tokens - 1 : tokens, at: now });
    if (tokens >= 1) return;

    const seconds = Math.ceil(((1 - tokens) * msPerToken) / SECOND);
    throw new DownloadFailure(
      'HOST_RATE_LIMITED',
      `Too many requests for ${host}. Try again in ${seconds} s.`,
      seconds,
    );
  };
}

const MAX_WAITING = 256;
const MAX_WAIT_MS = 15 * SECOND;
const RETRY_AFTER_SECONDS = 5;

type InSlot = <Result>(work: () => Promise<Result>, options?: { isUrgent: boolean }) => Promise<Result>;

/** Runs so many jobs at once. Others wait their turn for a while, and are then told to come back. */
export function createSlots(count: number, maxWaitMs = MAX_WAIT_MS): InSlot {
  const queue = new PQueue({ concurrency: count });
  const busy = () =>
    new DownloadFailure('BUSY', `The downloader is busy. Try again in ${RETRY_AFTER_SECONDS} s.`, RETRY_AFTER_SECONDS);

  return async (work, options) => {
    if (queue.size >= MAX_WAITING) throw busy();
    // Only the wait is limited, so the timer stops when the job starts.
    const waiting = new AbortController();
    const timer = setTimeout(() => waiting.abort(busy()), maxWaitMs);
    const start = () => {
      clearTimeout(timer);
      return work();
    };
    return queue.add(start, { signal: waiting.signal, priority: options?.isUrgent ? 1 : 0 });
  };
}
