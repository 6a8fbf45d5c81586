// Storing and folding a batch costs nearly the same for one report as for a hundred. So while reports only trickle in,
// a reader lets them gather. A lone report, a heavy load and a caller that waits for the reader are not held up.
import { sumOf } from '../../core/collections.ts';
import type { LogMessage } from './log.ts';

const SMALL_BATCH_BYTES = 256 * 1024;
const INTERVAL_MS = 2500;
const BATCHES_WITHOUT_REST = 3;

export interface Pace {
  /**
   * Call it after each batch. Resolves when the next one may be read. Kafka's brokers are read side by side, so a batch
   * can end during another's rest. A small one then joins that rest, and a large one ends it.
   */
  rest(
    batch: Pick<LogMessage, 'value'>[],
    stopping: AbortSignal,
    beforeResting?: () => Promise<unknown>,
  ): Promise<void>;
  /** Ends a rest, and lets the next few batches go without one. */
  hurry(): void;
}

export function createPace(): Pace {
  let nextAt = -Infinity;
  const resting = new Set<() => void>();

  function hurry(): void {
    nextAt = -Infinity;
    for (const end of resting) end();
  }

  return {
    async rest(batch, stopping, beforeResting) {
      if (batch.length === 0) return;
      const now = performance.now();
      const isSmall = sumOf(batch, ({ value }) => value.length) < SMALL_BATCH_BYTES;
      if (!isSmall) return hurry();
      if (nextAt <= now) nextAt = Math.max(nextAt, now - BATCHES_WITHOUT_REST * INTERVAL_MS) + INTERVAL_MS;
      if (nextAt > now) await beforeResting?.();
      if (nextAt <= now || stopping.aborted) return;
      await new Promise<void>((resolve) => {
        const end = () => {
          clearTimeout(timer);
          stopping.removeEventListener('abort', end);
          resting.delete(end);
          resolve();
        };
        const timer = setTimeout(end, nextAt - performance.now());
        stopping.addEventListener('abort', end);
        resting.add(end);
      });
    },
    hurry,
  };
}
