import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { MINUTE, SECOND, type Clock } from '../core/clock.ts';
import { errorSchema } from '../core/contracts/common.ts';
import { doublingPause, retryAfterMs } from '../core/retry.ts';
import { parseJson } from '../core/text.ts';
import {
  MAX_FAILED_DATA_CALLS,
  MAX_NAVIGATION_TARGETS,
  renderRequestSchema,
  renderResponseSchema,
} from './contracts/render.ts';
import { jsonEndpoint, whyUnanswered } from './endpoint.ts';
import { PageFault, type RenderPort } from './judge/render-port.ts';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 15 * SECOND;

/** The downloader cannot serve a request now. That says nothing about the site. */
export class DownloaderDelay extends Error {
  constructor(
    message: string,
    readonly kind: 'rate_limit' | 'outage',
    readonly retryAfterMs = 0,
    /** It said that it has no room, whatever the host. */
    readonly isBusy = false,
  ) {
    super(message);
  }
}

type Patience = Record<DownloaderDelay['kind'], number>;

/** Retries a request that the downloader put off, so that the judgement need not start over. Throws after `patienceMs`. */
export function waitingOut(
  render: RenderPort,
  patienceMs: Patience,
  onDelay?: (delay: DownloaderDelay | null) => void,
): RenderPort {
  return async (url, shouldRender, signal, onSpent) => {
    const waitedMs = { rate_limit: 0, outage: 0 };
    for (let tries = 1; ; tries++) {
      try {
        const reply = await render(url, shouldRender, signal, onSpent);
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

const TIME_LIMIT_MS = 3 * MINUTE;

const answerSchema = renderResponseSchema.extend({
  // Other downloaders write null for a site that named no type, and may mean something else by these two names.
  content_type: z.string().nullish(),
  failed_data_calls: renderResponseSchema.shape.failed_data_calls.catch(undefined),
  navigation_targets: renderResponseSchema.shape.navigation_targets.catch(undefined),
});

/** The sampler's one way to a site. Whatever is not the site's doing throws a `DownloaderDelay`. */
export function downloaderAt(address: string, clock: Clock): RenderPort {
  const { url: endpoint, headers } = jsonEndpoint(address);
  endpoint.pathname = endpoint.pathname.replace(/(\/v1\/render)?\/*$/, '/v1/render');

  async function post(body: string, stop: AbortSignal | undefined) {
    // Not AbortSignal.timeout: inside `any`, Node 20 may collect it before it fires.
    const overdue = new AbortController();
    const timer = setTimeout(() => overdue.abort(new DOMException('', 'TimeoutError')), TIME_LIMIT_MS);
    const signal = AbortSignal.any([overdue.signal, ...(stop ? [stop] : [])]);
    try {
      const answer = await fetch(endpoint, { method: 'POST', headers, body, redirect: 'manual', signal });
      return {
        status: answer.status,
        waitMs: retryAfterMs(answer.headers, clock.now()) ?? 0,
        json: parseJson(await answer.text()),
      };
    } catch (error) {
      stop?.throwIfAborted();
      throw new DownloaderDelay(`The downloader cannot be reached: ${whyUnanswered(error)}`, 'outage');
    } finally {
      clearTimeout(timer);
    }
  }

  return async (url, shouldRender, stop) => {
    const request = renderRequestSchema.safeParse({ url, should_render: shouldRender });
    if (!request.success) return null;
    const { status, waitMs, json } = await post(JSON.stringify(request.data), stop);
    if (status !== 200) {
      const code = errorSchema.safeParse(json).data?.error.code;
      if (status === 429) {
        throw new DownloaderDelay('The downloader answered 429: rate limited', 'rate_limit', waitMs, code === 'BUSY');
      }
      // The site did answer, and a robots.txt that redirects without end counts as missing.
      if (code === 'BAD_REDIRECT' && !shouldRender) {
        return { status: 302, finalUrl: url, contentType: null, body: new Uint8Array() };
      }
      if (code === 'PAGE_NOT_RENDERED') throw new PageFault(`The downloader could not render ${url}`);
      if (status === 502) return null;
      throw new DownloaderDelay(`The downloader answered ${status}`, 'outage', waitMs);
    }

    const answer = answerSchema.safeParse(json).data;
    if (!answer) throw new DownloaderDelay("The downloader's answer is not of the shape of /v1/render", 'outage');
    const { final_url, content_type, body_base64, truncated, settled } = answer;
    return {
      status: answer.status,
      incomplete: truncated === true || settled === false,
      finalUrl: final_url,
      contentType: content_type || null,
      body: Buffer.from(body_base64, 'base64'),
      failedDataCalls: answer.failed_data_calls?.slice(0, MAX_FAILED_DATA_CALLS),
      navigationTargets: answer.navigation_targets?.slice(0, MAX_NAVIGATION_TARGETS),
    };
  };
}
