// A board or a BI tool's dashboard sends all its queries at once, and tries no refused one again. So these wait in one
// line, for half of the places for queries. The SQL page, digests and alerts keep the rest.
import PQueue from 'p-queue';
import { SECOND } from '../../core/clock.ts';
import { AppError } from '../../core/errors.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { enqueue, enqueueWithin } from '../../infra/queues.ts';
import { cancelled } from './engine-errors.ts';

const MOST_WAITING = 100;
const WATCH_MS = 100;

const lines = new WeakMap<ClickHouse, PQueue>();

const busy = (message: string) => new AppError('rate_limited', 'SQL_BUSY', `${message} Try again soon.`);

/** Waits until `isAbandoned`, and for at most `seconds`, if they are given. Gives the function that ends the turn. */
export function waitForTurn(clickhouse: ClickHouse, isAbandoned: () => boolean, seconds?: number): Promise<() => void> {
  const line = lines.get(clickhouse) ?? new PQueue({ concurrency: Math.ceil(clickhouse.restrictedLimits.queries / 2) });
  lines.set(clickhouse, line);
  const leaving = new AbortController();
  const giveUp = leaving.signal;
  const watch = setInterval(() => isAbandoned() && leaving.abort(cancelled()), WATCH_MS);
  return new Promise<() => void>((begin, refuse) => {
    if (line.size >= MOST_WAITING) throw busy(`${line.size} queries are already waiting.`);
    const turn = () => new Promise<void>((end, fail) => (isAbandoned() ? fail(cancelled()) : begin(end)));
    const tooLate = () => busy(`The query waited ${seconds} s for its turn.`);
    const queued = seconds
      ? enqueueWithin(line, turn, { waitMs: seconds * SECOND, tooLate, giveUp })
      : enqueue(line, turn, giveUp);
    queued.catch(refuse);
  }).finally(() => clearInterval(watch));
}
