import { toBusinessTime } from '../core/business-day.ts';
import { MINUTE } from '../core/clock.ts';
import { AppError } from '../core/errors.ts';
import { keepHouse } from '../scheduler/housekeeping.ts';
import { LOG_READERS } from '../infra/log/log.ts';
import type { Stores } from '../infra/stores.ts';
import { catchUp } from '../warehouse/write/catch-up.ts';
import { refreshMirrors } from '../warehouse/write/mirror.ts';
import { reviewPackages } from '../warehouse/read/package-health.ts';
import { finishUndos } from './backfills/undo.ts';

const PATIENCE_MS = 4 * MINUTE;

/** Resolves once all that is in the log now shows in schedules and figures, and due days are sealed. */
export async function synchronize(stores: Stores): Promise<{ synced_at: string }> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  // A reader would wait out the whole of an outage, and this call with it.
  await Promise.all([stores.db.query('SELECT 1'), stores.clickhouse.query('SELECT 1')]);
  try {
    await Promise.all(LOG_READERS.map((reader) => stores.log.waitForReader(reader, signal)));
    await finishUndos(stores, signal);
    await catchUp(stores, signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new AppError(
      'unavailable',
      'SYNC_TIMED_OUT',
      'The figures did not catch up with the log in 4 minutes. Try again.',
    );
  }
  await keepHouse(stores);
  await reviewPackages(stores);
  await refreshMirrors(stores);
  return { synced_at: toBusinessTime(stores.clock.now()) };
}
