import { toBusinessTime } from '../core/calendar.ts';
import { MINUTE } from '../core/clock.ts';
import type { Piece } from '../core/contracts/maintenance.ts';
import { AppError } from '../core/errors.ts';
import { LOG_READERS } from '../infra/log/log.ts';
import { sql } from '../infra/postgres/sql.ts';
import type { Stores } from '../infra/stores.ts';
import { runHousekeeping } from '../scheduler/start-scheduler.ts';
import { planVerification, refuseDuringRebuild } from '../warehouse/maintenance/verify.ts';
import { reviewPackages } from '../warehouse/read/package-health.ts';
import { catchUp } from '../warehouse/write/catch-up.ts';
import { catchUpLibrary } from '../warehouse/write/library.ts';
import { refreshAuditMirror, refreshMirrors } from '../warehouse/write/mirror.ts';
import { finishUndos } from './backfills/batches.ts';

const TIMEOUT_MS = 4 * MINUTE;

/** Resolves once all that is in the log now shows in schedules, figures and the library, and due days are sealed. */
export async function synchronize(stores: Stores): Promise<{ synced_at: string }> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  // Fails at once if a store is down. The readers would retry until it is back, and this call would wait for them.
  await Promise.all([stores.db.query(sql`SELECT 1`), stores.clickhouse.query('SELECT 1')]);
  try {
    await Promise.all(LOG_READERS.map((reader) => stores.log.waitForReader(reader, signal)));
    await finishUndos(stores, signal);
    await catchUp(stores, signal);
    await catchUpLibrary(stores, signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new AppError(
      'unavailable',
      'SYNC_TIMED_OUT',
      'The figures did not catch up with the log in 4 minutes. Try again.',
    );
  }
  await runHousekeeping(stores);
  await reviewPackages(stores);
  await refreshMirrors(stores);
  await refreshAuditMirror(stores);
  return { synced_at: toBusinessTime(stores.clock.now()) };
}

/** The pieces to verify, once all that was accepted so far is in the figures. */
export async function prepareVerification(stores: Stores): Promise<Piece[]> {
  // First, since synchronizing would wait for the rebuild's end.
  await refuseDuringRebuild(stores.db);
  await synchronize(stores);
  return planVerification(stores);
}
