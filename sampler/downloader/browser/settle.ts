import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame, Page, Request } from 'playwright-core';
import { z } from 'zod';
import { sumOf } from '../../../core/collections.ts';
import { LONGEST_TIMER_MS, MEASURE, ownFrames } from './page-content.ts';

const POLL_MS = 200;
/** A page that does nothing and waits for nothing has settled after this long. */
const QUIET_MS = 400;
/** A page that keeps busy has settled once it has gone this long without progress. */
const PATIENCE_MS = LONGEST_TIMER_MS + 500;
/** A page with scripts that shows nothing yet is given longer: on a busy machine, a large app is slow to start. */
const BLANK_PATIENCE_MS = 3 * PATIENCE_MS;
/** A page that was busy before it was scrolled has settled once nothing has come of the scrolling for this long. */
const SCROLLED_PATIENCE_MS = 600;
/** Less new text than this is a clock or a spinner. */
const LEAST_GROWTH = 20;
/** A page with scripts and less text than this is probably waiting for something that cannot be seen from here. */
const SHELL_TEXT = 100;
/** More requests than this for one path are polling. */
const POLLING_FROM = 2;
const SHORT_BODY_BYTES = 1024;

const measureSchema = z.object({
  nodes: z.number(),
  text: z.number(),
  isLoaded: z.boolean(),
  isWaiting: z.boolean(),
  isReacting: z.boolean(),
  hasScripts: z.boolean(),
});

export interface Settling {
  /** Says whether the page settled in time. */
  wait(limitMs: number): Promise<boolean>;
  /** Call on a settled page. The next wait is only for what follows from here. */
  startScrolling(): void;
}

/** Call before the page loads. */
export function watchSettling(page: Page): Settling {
  const timesAsked = new Map<string, number>();
  const inFlight = new Map<Request, 'loading' | 'polling'>();
  let askedOnScrolling: WeakSet<Request> | undefined;
  let lastShape = '';
  let hasChannel = false;
  let mostText = 0;
  // Counted in polls: on a busy machine, time passes while the page gets no turn to run.
  let watchedMs = 0;
  let activeAt = 0;
  let progressAt = 0;
  let reactedAt = 0;
  const noteProgress = () => (activeAt = progressAt = watchedMs);

  page.on('request', (request) => {
    const path = request.url().replace(/\?.*/, '');
    const times = (timesAsked.get(path) ?? 0) + 1;
    timesAsked.set(path, times);
    const isPolling = times > POLLING_FROM || ['eventsource', 'ping'].includes(request.resourceType());
    inFlight.set(request, isPolling ? 'polling' : 'loading');
    askedOnScrolling?.add(request);
  });
  const finish = (request: Request) => {
    if (inFlight.get(request) === 'loading') noteProgress();
    activeAt = watchedMs;
    inFlight.delete(request);
  };
  const demote = (request: Request) => {
    if (inFlight.get(request) !== 'loading') return;
    noteProgress();
    inFlight.set(request, 'polling');
  };
  page.on('response', (response) => {
    // Chromium may never report the end of a fetch whose body the page leaves unread. A short one comes with its headers.
    const isShort = Number(response.headers()['content-length']) <= SHORT_BODY_BYTES;
    if (isShort && response.request().resourceType() === 'fetch') demote(response.request());
  });
  page.on('requestfinished', finish).on('requestfailed', finish);
  page.on('websocket', () => (hasChannel = true)).on('worker', () => (hasChannel = true));
  page.on('load', noteProgress);
  page.on('domcontentloaded', () => {
    mostText = 0;
    noteProgress();
  });

  async function wait(limitMs: number): Promise<boolean> {
    const deadline = performance.now() + limitMs;
    while (performance.now() < deadline && !page.isClosed()) {
      const now = (watchedMs += POLL_MS);
      await sleep(POLL_MS);
      const state = await within(deadline - performance.now(), measure(page));
      if (!state) continue;
      if (state.shape !== lastShape) activeAt = now;
      lastShape = state.shape;
      if (state.text >= mostText + LEAST_GROWTH) {
        mostText = state.text;
        noteProgress();
      }
      if (state.isWaiting || hasChannel || inFlight.size > 0) activeAt = now;
      if (now - activeAt >= QUIET_MS) return true;

      if (state.isReacting || [...inFlight.keys()].some((request) => askedOnScrolling?.has(request))) reactedAt = now;
      if (!state.isLoaded || [...inFlight.values()].includes('loading')) continue;
      if (now - progressAt >= (state.isBlank && !askedOnScrolling ? BLANK_PATIENCE_MS : PATIENCE_MS)) return true;
      if (askedOnScrolling && now - Math.max(progressAt, reactedAt) >= SCROLLED_PATIENCE_MS) return true;
    }
    return false;
  }

  function startScrolling(): void {
    askedOnScrolling = new WeakSet();
    progressAt = watchedMs;
    // One more quiet poll is enough.
    activeAt = watchedMs + POLL_MS - QUIET_MS;
  }

  return { wait, startScrolling };
}

/** Undefined while the page is between two documents. */
async function measure(page: Page) {
  const [main, ...others] = await Promise.all([page.mainFrame(), ...ownFrames(page)].map(measureFrame));
  if (!main) return undefined;
  const frames = [main, ...others.filter((frame) => frame !== undefined)];
  const text = sumOf(frames, (frame) => frame.text);
  return {
    text,
    shape: frames.map((frame) => `${frame.nodes}/${frame.text}`).join(),
    isLoaded: main.isLoaded,
    isReacting: frames.some(({ isReacting }) => isReacting),
    isBlank: main.hasScripts && text < LEAST_GROWTH,
    isWaiting:
      frames.some(({ isLoaded, isWaiting }) => !isLoaded || isWaiting) || (main.hasScripts && text < SHELL_TEXT),
  };
}

const measureFrame = (frame: Frame) =>
  frame.evaluate(MEASURE).then(
    (value) => measureSchema.safeParse(value).data,
    () => undefined,
  );

/** The promise's value, or undefined if that takes too long. A page that hangs never answers Playwright at all. */
export async function within<Value>(limitMs: number, promise: Promise<Value>): Promise<Value | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), limitMs)));
  try {
    return await Promise.race([promise, late]);
  } finally {
    clearTimeout(timer);
  }
}
