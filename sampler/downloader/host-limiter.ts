import { LRUCache } from 'lru-cache';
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
