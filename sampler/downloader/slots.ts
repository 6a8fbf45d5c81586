import PQueue from 'p-queue';
import { SECOND } from '../../core/clock.ts';
import { DownloadFailure } from './failures.ts';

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
