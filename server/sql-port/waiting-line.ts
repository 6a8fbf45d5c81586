// A dashboard sends the queries of all its panels at once, and no BI tool tries a refused one again.
import PQueue from 'p-queue';
import { SECOND } from '../../core/clock.ts';
import { AppError } from '../../core/errors.ts';

const LINE_LIMITS = {
  /** Half of the queries that a process admits, so that the SQL page and the boards keep the rest. */
  admitted: 4,
  waiting: 64,
  seconds: 30,
};

const busy = (message: string) => new AppError('rate_limited', 'SQL_BUSY', `${message} Try again soon.`);

/** Gives a function that waits for a turn. That gives the function that ends the turn. */
export function createWaitingLine({ admitted, waiting, seconds } = LINE_LIMITS) {
  const queue = new PQueue({ concurrency: admitted });
  return () =>
    new Promise<() => void>((begin, refuse) => {
      if (queue.size >= waiting) throw busy(`${queue.size} queries are already waiting.`);
      const tooLate = new AbortController();
      const timer = setTimeout(
        () => tooLate.abort(busy(`The query waited ${seconds} s for its turn.`)),
        seconds * SECOND,
      );
      function turn(): Promise<void> {
        clearTimeout(timer);
        return new Promise((end) => begin(end));
      }
      queue.add(turn, { signal: tooLate.signal }).catch(refuse);
    });
}
