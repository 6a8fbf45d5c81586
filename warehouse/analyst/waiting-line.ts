// A board or a BI tool's dashboard sends all its queries at once, and tries no refused one again. So these wait in one
// line, for half of the places for queries. The SQL page, digests and alerts keep the rest.
import PQueue from 'p-queue';
import { SECOND } from '../../core/clock.ts';
import { AppError } from '../../core/errors.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { enqueueWithin } from '../../infra/queues.ts';

const MOST_WAITING = 100;

const lines = new WeakMap<ClickHouse, PQueue>();

const busy = (message: string) => new AppError('rate_limited', 'SQL_BUSY', `${message} Try again soon.`);

/** Waits for at most `seconds`, if they are given. Gives the function that ends the turn. */
export function waitForTurn(clickhouse: ClickHouse, seconds?: number): Promise<() => void> {
  const line = lines.get(clickhouse) ?? new PQueue({ concurrency: Math.ceil(clickhouse.restrictedLimits.queries / 2) });
  lines.set(clickhouse, line);
  return new Promise((begin, refuse) => {
    if (line.size >= MOST_WAITING) throw busy(`${line.size} queries are already waiting.`);
    const turn = () => new Promise<void>((end) => begin(end));
    const tooLate = () => busy(`The query waited ${seconds} s for its turn.`);
    (seconds ? enqueueWithin(line, turn, { waitMs: seconds * SECOND, tooLate }) : line.add(turn)).catch(refuse);
  });
}
