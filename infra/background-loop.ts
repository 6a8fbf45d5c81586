import { channel } from 'node:diagnostics_channel';
import type { Logger } from 'pino';
import { doublingPause } from '../core/retry.ts';

const loopFailures = channel('crawlbook:loop-failure');

/** Calls `listener` with a loop's name whenever a step of any loop in this process fails. */
export const onLoopFailure = (listener: (loop: string) => void): void =>
  loopFailures.subscribe((loop) => listener(String(loop)));

export interface BackgroundLoop {
  /** Runs the step again as soon as possible. */
  wake(): void;
  /** Lets a running step finish. */
  stop(): Promise<void>;
}

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 10_000;

export const retryPauseMs = (earlierFailures: number): number =>
  doublingPause(earlierFailures + 1, FIRST_RETRY_MS, LONGEST_RETRY_MS);

export function reportFailure(logger: Logger, loop: string, err: unknown): void {
  logger.error({ err, loop }, 'A background step failed and will be retried');
  loopFailures.publish(loop);
}

/** Repeats a step: at once while it returns true, otherwise after `idleMs` or a wake. Failures are retried with backoff. */
export function startLoop(
  { name, idleMs, logger }: { name: string; idleMs: number; logger: Logger },
  step: (stopping: AbortSignal) => Promise<boolean>,
): BackgroundLoop {
  const stopping = new AbortController();
  let wasWoken = false;
  let failures = 0;
  let endPause: (() => void) | undefined;

  const pause = (ms: number) =>
    new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, stopping.signal.aborted ? 0 : ms);
      endPause = () => {
        clearTimeout(timer);
        resolve();
      };
    });

  async function run(): Promise<void> {
    while (!stopping.signal.aborted) {
      wasWoken = false;
      const startedAt = performance.now();
      try {
        const hasMore = await step(stopping.signal);
        failures = 0;
        if (!hasMore && !wasWoken) await pause(idleMs);
      } catch (err) {
        if (!stopping.signal.aborted) reportFailure(logger, name, err);
        // A consumer's step never succeeds, it only runs until it fails. So a long run resets the backoff too.
        if (performance.now() - startedAt > LONGEST_RETRY_MS) failures = 0;
        await pause(retryPauseMs(failures++));
      }
    }
  }
  const finished = run();

  return {
    wake() {
      wasWoken = true;
      if (failures === 0) endPause?.();
    },
    stop() {
      stopping.abort();
      endPause?.();
      return finished;
    },
  };
}
