import PQueue from 'p-queue';
import { SECOND } from '../../core/clock.ts';
import { enqueueWithin } from '../../infra/queues.ts';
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
    return enqueueWithin(queue, work, { waitMs: maxWaitMs, tooLate: busy, priority: options?.isUrgent ? 1 : 0 });
  };
}
