import { SECOND } from '../core/clock.ts';
import { messageOf } from '../core/errors.ts';

/** As `/readyz` names them. */
export type StoreName = 'postgres' | 'log' | 'clickhouse';

/** A server gave no answer. What it was asked may or may not have been done. */
export class StoreDownError extends Error {
  constructor(
    readonly store: StoreName,
    cause: unknown,
  ) {
    // A host with several addresses fails with one error for each, and no message of its own.
    super(cause instanceof AggregateError ? cause.errors.map(messageOf).join('; ') : messageOf(cause), { cause });
  }
}

export interface SilenceWatch {
  /** Gives what `ask` gives, unless the server is silent or falls so meanwhile. */
  guard<Result>(ask: () => Promise<Result>): Promise<Result>;
  stop: () => void;
}

const TICKS_BEFORE_PROBE = 2;
const TICKS_FOR_PROBE = 8;

/**
 * Ends the wait for a server that is frozen or cut off, whose connections stay open. No time limit could tell that from
 * a long statement, so while a call waits, the server is probed. Once a probe goes unanswered, all calls fail at once,
 * until one is answered again. Time is counted in ticks, so that a stall of this process is not blamed on the server.
 */
export function watchForSilence(store: StoreName, isAnswering: () => Promise<boolean>): SilenceWatch {
  const waiting = new Set<{ since: number; giveUp: (error: Error) => void }>();
  const silence = () => new StoreDownError(store, 'The server does not answer');
  let ticks = 0;
  let probe: { since: number } | undefined;
  let isSilent = false;

  function conclude(answered: boolean): void {
    probe = undefined;
    isSilent = !answered;
    for (const call of waiting) {
      if (answered) call.since = ticks;
      else call.giveUp(silence());
    }
    if (isSilent) waiting.clear();
  }

  function tick(): void {
    ticks++;
    if (probe && ticks - probe.since >= TICKS_FOR_PROBE) conclude(false);
    if (probe || !(isSilent || [...waiting].some(({ since }) => ticks - since >= TICKS_BEFORE_PROBE))) return;
    const started = (probe = { since: ticks });
    void isAnswering()
      .catch(() => false)
      .then((answered) => probe === started && conclude(answered));
  }
  const timer = setInterval(tick, SECOND).unref();

  return {
    guard: (ask) =>
      new Promise((resolve, reject) => {
        if (isSilent) return reject(silence());
        const call = { since: ticks, giveUp: reject };
        const asked = ask();
        waiting.add(call);
        void asked.then(resolve, reject).finally(() => waiting.delete(call));
      }),
    stop: () => clearInterval(timer),
  };
}

/** Rejects if the work takes longer, though it may go on. */
export function inTime<Result>(work: Promise<Result>, limitMs: number): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`No answer within ${limitMs} ms`)), limitMs);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Limits the wait for a store that may hang. Callers share a running check, so that checks do not pile up. */
export function boundedCheck<Result>(ask: () => Promise<Result>, limitMs: number): () => Promise<Result> {
  let running: Promise<Result> | undefined;
  return () => inTime((running ??= ask().finally(() => (running = undefined))), limitMs);
}
