import { SECOND } from '../../core/clock.ts';
import { AppError } from '../../core/errors.ts';
import type { Stores } from '../../storage/stores.ts';

const PATIENCE_MS = 30 * SECOND;
const MOST_RUNS_TO_FOLD = 50_000;

const busy = () =>
  new AppError('rate_limited', 'WAREHOUSE_BUSY', 'The warehouse is still working through earlier reports. Try again.');

/** Runs `wait` with a signal that ends it after a while, and then asks the caller to come back. */
export async function waitOrRefuse(wait: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    await wait(signal);
  } catch (error) {
    throw signal.aborted ? busy() : error;
  }
}

/** Keeps a long load one request ahead of the warehouse, so that live reports never queue behind a whole file. */
export async function keepPace({ db, log }: Pick<Stores, 'db' | 'log'>): Promise<void> {
  await waitOrRefuse((signal) => log.waitForReader('warehouse', signal));
  const beyond = await db.query('SELECT 1 FROM fold_queue OFFSET $1 LIMIT 1', [MOST_RUNS_TO_FOLD]);
  if (beyond.length > 0) throw busy();
}
