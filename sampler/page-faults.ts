import { LRUCache } from 'lru-cache';
import PQueue, { TimeoutError } from 'p-queue';
import { SECOND, type Clock } from '../core/clock.ts';
import { DownloaderDelay } from './downloader-client.ts';
import { PageFault, type RenderPort } from './judge/render-port.ts';

const FAILURES_TO_SUSPECT = 2;
const STRIKES_TO_BLAME = 3;
const MAX_SUSPECTS = 10_000;
/** Long enough for a crash to show. Suspects wait in render slots, which pages that hang would otherwise fill. */
const TURN_MS = 30 * SECOND;

interface Suspect {
  failures: number;
  /** Failures right after the downloader had served another request. */
  strikes: number;
  /** Outlasts a 429, or the check and the page would take the host's only token from each other for ever. */
  wasServingOthers: boolean;
  spentMs: number;
}

const isOutage = (error: unknown) => error instanceof DownloaderDelay && error.kind === 'outage';

/**
 * Tells a page that makes the downloader fail from an outage, by whether other requests of its kind are served in
 * between. The caller repeats a failed request, and gets a `PageFault` once the page is to blame.
 */
export function tellingPageFaults(downloader: RenderPort, clock: Clock): RenderPort {
  // Shared by all judgements, so that the count goes on when a task was put off while the downloader restarted.
  const suspects = new LRUCache<string, Suspect>({ max: MAX_SUSPECTS });
  const lastServed = new Map<boolean, string>();
  // A page that ends the downloader's process also fails the pages beside it, so suspects take turns.
  const turns = new PQueue({ concurrency: 1, timeout: TURN_MS });

  /** A request that outlasts its turn goes on beside the next. */
  async function inTurn<Reply>(request: () => Promise<Reply>, signal: AbortSignal | undefined): Promise<Reply> {
    let reply: Promise<Reply> | undefined;
    return turns
      .add(() => (reply = request()), { signal })
      .catch((error: unknown) => {
        if (reply && error instanceof TimeoutError) return reply;
        throw error;
      });
  }

  async function servesOthers(url: string, shouldRender: boolean, signal: AbortSignal | undefined): Promise<boolean> {
    // robots.txt is always allowed, and has no scripts.
    const robots = new URL('/robots.txt', url);
    if (robots.href === url) robots.protocol = robots.protocol === 'https:' ? 'http:' : 'https:';
    for (const other of new Set([robots.href, lastServed.get(shouldRender)])) {
      if (other === undefined || other === url) continue;
      try {
        await downloader(other, shouldRender, signal);
        return true;
      } catch (error) {
        // The downloader's own word on the other page must not pass for one on this page.
        if (!isOutage(error) && !(error instanceof PageFault)) throw error;
      }
    }
    return false;
  }

  return (url, shouldRender, signal, onSpent) => {
    const key = `${shouldRender} ${url}`;
    const suspect = suspects.get(key) ?? { failures: 0, strikes: 0, wasServingOthers: false, spentMs: 0 };

    async function attempt() {
      if (suspect.failures >= FAILURES_TO_SUSPECT) {
        suspect.wasServingOthers ||= await servesOthers(url, shouldRender, signal);
      }
      if (suspect.wasServingOthers && suspect.strikes >= STRIKES_TO_BLAME) {
        suspects.delete(key);
        onSpent?.(suspect.spentMs);
        throw new PageFault(`The downloader always fails on ${url}`);
      }

      const sentAt = clock.now().getTime();
      try {
        const reply = await downloader(url, shouldRender, signal);
        suspects.delete(key);
        if (reply) lastServed.set(shouldRender, url);
        onSpent?.(clock.now().getTime() - sentAt);
        return reply;
      } catch (error) {
        if (error instanceof PageFault) onSpent?.(suspect.spentMs + clock.now().getTime() - sentAt);
        if (isOutage(error)) {
          suspects.set(key, {
            failures: suspect.failures + 1,
            strikes: suspect.strikes + (suspect.wasServingOthers ? 1 : 0),
            wasServingOthers: false,
            spentMs: suspect.spentMs + clock.now().getTime() - sentAt,
          });
        }
        throw error;
      }
    }
    return suspect.strikes > 0 ? inTurn(attempt, signal) : attempt();
  };
}
