import { SECOND } from '../../core/clock.ts';
import { seeThrough } from '../../infra/postgres/lock-waits.ts';
import type { Stores } from '../../infra/stores.ts';
import { warehouseBusy } from '../backlog.ts';

const PATIENCE_MS = 30 * SECOND;
const MOST_RUNS_TO_FOLD = 50_000;

/** Runs `wait` with a signal that ends it after a while, and says whether it finished before then. */
export async function waitAWhile(wait: (signal: AbortSignal) => Promise<void>): Promise<boolean> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    await seeThrough(() => wait(signal));
    return true;
  } catch (error) {
    if (!signal.aborted) throw error;
    return false;
  }
}

/** Asks the caller to come back when the wait is too long. */
export async function waitOrRefuse(wait: (signal: AbortSignal) => Promise<void>): Promise<void> {
  if (!(await waitAWhile(wait))) throw warehouseBusy();
}

/** Keeps a long load one request ahead of the warehouse, so that live reports never queue behind a whole file. */
export async function keepPace({ db, log }: Pick<Stores, 'db' | 'log'>): Promise<void> {
  await waitOrRefuse((signal) => log.waitForReader('warehouse', signal));
  const beyond = await db.query('SELECT 1 FROM fold_queue OFFSET $1 LIMIT 1', [MOST_RUNS_TO_FOLD]);
  if (beyond.length > 0) throw warehouseBusy();
}
