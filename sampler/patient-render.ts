import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../core/clock.ts';
import { doublingPause } from '../core/retry.ts';
import type { RenderPort } from './judge/render-port.ts';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 15 * SECOND;

/** The downloader cannot serve a request now. That says nothing about the site. */
export class DownloaderDelay extends Error {
  constructor(
    message: string,
    readonly kind: 'rate_limit' | 'outage',
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

export type Patience = Record<DownloaderDelay['kind'], number>;

/** Retries a request that the downloader put off, so that the judgement need not start over. Throws after `patienceMs`. */
export function waitingOut(
  render: RenderPort,
  patienceMs: Patience,
  onDelay?: (delay: DownloaderDelay | null) => void,
): RenderPort {
  return async (url, shouldRender, signal) => {
    const waitedMs = { rate_limit: 0, outage: 0 };
    for (let tries = 1; ; tries++) {
      try {
        const reply = await render(url, shouldRender, signal);
        onDelay?.(null);
        return reply;
      } catch (error) {
        if (!(error instanceof DownloaderDelay)) throw error;
        const backoffMs = doublingPause(tries, FIRST_PAUSE_MS, LONGEST_PAUSE_MS);
        const pauseMs = error.retryAfterMs > 0 ? error.retryAfterMs : backoffMs;
        waitedMs[error.kind] += pauseMs;
        if (waitedMs[error.kind] > patienceMs[error.kind]) throw error;
        onDelay?.(error);
        await sleep(pauseMs, undefined, { signal });
      }
    }
  };
}
