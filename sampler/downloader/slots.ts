import { SECOND } from '../../core/clock.ts';
import { DownloadFailure } from './failures.ts';
import PQueue from 'p-queue';

const MAX_WAITING = 64;
const MAX_WAIT_MS = 15 * SECOND;
const RETRY_AFTER_SECONDS = 5;

export type InSlot = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** Runs so many jobs at once. Others wait their turn for a while, and are then told to come back. */
export function createSlots(count: number, maxWaitMs = MAX_WAIT_MS): InSlot {
  const queue = new PQueue({ concurrency: count });
  const busy = () =>
    new DownloadFailure('BUSY', `The downloader is busy. Try again in ${RETRY_AFTER_SECONDS} s.`, RETRY_AFTER_SECONDS);

  return async (work) => {
    if (queue.size >= MAX_WAITING) throw busy();
    // Only the wait is limited, so the timer stops when the job starts.
    const waiting = new AbortController();
    const timer = setTimeout(() => waiting.abort(busy()), maxWaitMs);
    const start = () => {
      clearTimeout(timer);
      return work();
    };
    return queue.add(start, { signal: waiting.signal });
  };
}
