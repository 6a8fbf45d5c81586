import { setTimeout as delay } from 'node:timers/promises';
import { CrawlbookError } from '../client/index.ts';
import { SECOND } from '../core/clock.ts';
import { doublingPause } from '../core/retry.ts';
import { CrawlError } from './crawler.ts';

const LONGEST_BACKOFF_MS = 60 * SECOND;
const LONGEST_RETRY_AFTER_MS = 600 * SECOND;

/** Ends early, without throwing, when the signal aborts. */
export const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  delay(ms, undefined, { signal }).catch(() => undefined);

/** Doubles with each failure, with jitter so that workers do not all come back at once. */
export function backoffMs(firstMs: number, failures: number, error?: unknown): number {
  const asked = error instanceof CrawlbookError ? (error.retryAfterSeconds ?? 0) * SECOND : 0;
  const own = doublingPause(failures, firstMs, LONGEST_BACKOFF_MS) * (1 - Math.random() / 4);
  return Math.max(own, Math.min(asked, LONGEST_RETRY_AFTER_MS));
}

/** Runs `work` with a signal that also aborts, with a TIMEOUT, after `ms`. */
export async function withTimeout<Result>(
  ms: number,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const limited = new AbortController();
  const passOn = () => limited.abort(signal.reason);
  const timer = setTimeout(() => limited.abort(new CrawlError('TIMEOUT', `Not finished after ${ms / SECOND} s.`)), ms);
  signal.addEventListener('abort', passOn);
  try {
    return await work(limited.signal);
  } catch (error) {
    throw limited.signal.aborted ? limited.signal.reason : error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', passOn);
  }
}

/** Waits for `promise`, or throws the signal's reason. */
function untilAborted(promise: Promise<unknown>, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const giveUp = () => reject(signal.reason);
    const finish = () => {
      signal.removeEventListener('abort', giveUp);
      resolve();
    };
    signal.addEventListener('abort', giveUp, { once: true });
    promise.then(finish, finish);
  });
}

/** Lets a polling loop be woken early. A wake-up that comes while it is busy ends its next sleep at once. */
export function createSleeper(): { sleep(ms: number): Promise<void>; wake(): void } {
  let woken = new AbortController();
  return {
    async sleep(ms) {
      await pause(ms, woken.signal);
      woken = new AbortController();
    },
    wake: () => woken.abort(),
  };
}

/** Resolves when it is the caller's turn. */
export type Pacer = (signal: AbortSignal) => Promise<void>;

/** Lets callers through in order, at least `gapMs` apart. */
export function createPacer(gapMs: number): Pacer {
  let next: Promise<unknown> = Promise.resolve();
  return (signal) => {
    const turn = next;
    next = turn.then(() => signal.aborted || delay(gapMs, undefined, { ref: false }));
    return untilAborted(turn, signal);
  };
}

export type Exclusive = <Result>(key: string, signal: AbortSignal, work: () => Promise<Result>) => Promise<Result>;

/** Runs one piece of work at a time for each key. */
export function createExclusive(): Exclusive {
  const running = new Map<string, Promise<unknown>>();
  return async (key, signal, work) => {
    for (let other; (other = running.get(key));) await untilAborted(other, signal);
    const own = work().finally(() => running.delete(key));
    running.set(key, own);
    return own;
  };
}
