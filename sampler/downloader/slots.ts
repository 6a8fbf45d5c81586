import { SECOND } from '../../core/clock.ts';
import { DownloadFailure } from './failures.ts';

const MAX_WAITING = 64;
const MAX_WAIT_MS = 15 * SECOND;
const RETRY_AFTER_SECONDS = 5;

export type InSlot = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** Runs so many jobs at once. Others wait their turn for a while, and are then told to come back. */
export function createSlots(count: number, maxWaitMs = MAX_WAIT_MS): InSlot {
  const waiting = new Set<() => void>();
  let free = count;

  const busy = () =>
    new DownloadFailure('BUSY', `The downloader is busy. Try again in ${RETRY_AFTER_SECONDS} s.`, RETRY_AFTER_SECONDS);

  const turn = () =>
    new Promise<void>((resolve, reject) => {
      if (waiting.size >= MAX_WAITING) return reject(busy());
      const timer = setTimeout(() => {
        waiting.delete(start);
        reject(busy());
      }, maxWaitMs);
      const start = () => {
        waiting.delete(start);
        clearTimeout(timer);
        resolve();
      };
      waiting.add(start);
    });

  return async (work) => {
    if (free > 0) free -= 1;
    else await turn();
    try {
      return await work();
    } finally {
      const [startNext] = waiting;
      if (startNext) startNext();
      else free += 1;
    }
  };
}
