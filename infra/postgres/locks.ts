import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../core/clock.ts';
import { AppError } from '../../core/errors.ts';
import type { LogReader } from '../log/log.ts';
import type { NamedMutex } from '../queues.ts';

/** Held by whoever writes to both Postgres and ClickHouse, so that a backup can pause them all. */
export const WRITER_LOCKS = {
  migrate: 'migrate',
  fold: 'fold',
  library: 'library',
  mirror: 'mirror',
  ofReader: (reader: LogReader) => `log reader ${reader}`,
};

export const LOCK_WAIT_MS = 5 * SECOND;
const RETRY_MS = 25;

/** The request that the running code serves. Background work has none, and waits as long as it takes. */
export interface Caller {
  /** Aborts once nobody waits for the answer, with the error that ends the request. */
  left: AbortSignal;
  /** Its waits for locks have no time limit, and end only if its client leaves. */
  isPatient: boolean;
}

export const callers = new AsyncLocalStorage<Caller | undefined>();

/** The request that is being served, if its waits are limited. */
export function impatientCaller(): Caller | undefined {
  const caller = callers.getStore();
  return caller?.isPatient ? undefined : caller;
}

/** Runs `work` as background work, so that neither a busy database nor a client that leaves can end it half done. */
export const runAsBackground = <Result>(work: () => Promise<Result>): Promise<Result> => callers.run(undefined, work);

/** A change was not made, because another holds what it needs. */
export class BusyError extends AppError {
  constructor(
    code = 'DATABASE_BUSY',
    message = 'Another large change is being saved, so this one was not made. Try again shortly.',
    /** Names the lock that is taken, if the transaction can be retried once it is free. */
    readonly lockName?: string,
    details?: unknown,
  ) {
    super('conflict', code, message, details);
  }
}

/** Gives `wait` a signal that aborts when the caller leaves, or with `busy` when it has waited long enough. */
export async function withLockTimeout<Result>(
  wait: (giveUp: AbortSignal | undefined) => Promise<Result>,
  busy?: BusyError,
): Promise<Result> {
  const caller = callers.getStore();
  if (!caller || caller.isPatient) return wait(caller?.left);
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(busy ?? new BusyError()), LOCK_WAIT_MS);
  try {
    return await wait(AbortSignal.any([caller.left, timeout.signal]));
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Retries a transaction while its lock is taken. Callers that want the same lock queue up and only the first one
 * retries, so the waiting ones hold no connection.
 */
export async function retryWhileBusy<Result>(
  queues: NamedMutex,
  attempt: () => Promise<Result>,
  limitWait: typeof withLockTimeout = withLockTimeout,
): Promise<Result> {
  async function tryUntil(giveUp: AbortSignal | undefined): Promise<Result> {
    for (; ; await sleep(RETRY_MS)) {
      giveUp?.throwIfAborted();
      try {
        return await attempt();
      } catch (error) {
        if (!isLockTaken(error)) throw error;
      }
    }
  }

  try {
    return await attempt();
  } catch (error) {
    if (!isLockTaken(error)) throw error;
    return limitWait((giveUp) => queues(error.lockName, () => tryUntil(giveUp), giveUp), error);
  }
}

const isLockTaken = (error: unknown): error is BusyError & { lockName: string } =>
  error instanceof BusyError && error.lockName !== undefined;
