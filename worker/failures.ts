import { messageOf } from '../core/errors.ts';
import { CrawlError } from './crawler.ts';

/** The run must end unfinished, through no fault of its source. */
export class Interruption extends Error {
  constructor(readonly code: 'WORKER_STOPPED' | 'LEASE_EXPIRED') {
    super(code === 'WORKER_STOPPED' ? 'The worker is stopping.' : 'The lease was lost.');
  }
}

export class StorageError extends Error {
  readonly code = 'STORAGE_ERROR';
}

export type Failure = CrawlError | Interruption | StorageError;

/** The platform says no. Said of a source, that gets an account paused. */
export const isRefusal = ({ code }: Failure): boolean => code === 'ACCESS_DENIED' || code === 'NOT_FOUND';

export const toFailure = (error: unknown): Failure =>
  error instanceof CrawlError || error instanceof Interruption || error instanceof StorageError
    ? error
    : new CrawlError('CRAWLER_ERROR', messageOf(error));

/** Whatever goes wrong in `work` is the storage's fault, unless the run was interrupted. */
export async function onStorage<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    signal.throwIfAborted();
    throw new StorageError(messageOf(cause), { cause });
  }
}
