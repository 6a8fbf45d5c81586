import { DAY, SECOND } from '../core/clock.ts';
import { startLoop } from '../infra/background-loop.ts';
import type { Subscription } from '../infra/log/log.ts';
import { sql } from '../infra/postgres/sql.ts';
import type { Stores } from '../infra/stores.ts';
import { applyReports } from './apply-reports.ts';
import { expireLeases, findWatermark, type LeaseContext } from './lease-expiry.ts';
import { completePackages, startPackages } from './package-progress.ts';
import { changeSchedules } from './schedule-lock.ts';

// A lease call expires leases itself, unless the log's reader is behind. Housekeeping waits for the reader to catch up.
const HOUSEKEEPING_INTERVAL_MS = 30 * SECOND;
const READER_WAIT_MS = 10 * SECOND;
const WORKERS_FORGOTTEN_AFTER = 30 * DAY;

export async function startScheduler(stores: Stores): Promise<Subscription> {
  const reader = await stores.log.subscribe('scheduler', (records) => applyReports(stores, records));
  const housekeeping = startLoop(
    { name: 'housekeeping', idleMs: HOUSEKEEPING_INTERVAL_MS, logger: stores.logger },
    async (stopping) => {
      await runHousekeeping(stores, stopping);
      return false;
    },
  );
  return { stop: async () => void (await Promise.all([reader.stop(), housekeeping.stop()])) };
}

/** Brings everything that depends on the time alone up to date, such as leases that ran out. */
export async function runHousekeeping(
  context: LeaseContext,
  timeout: number | AbortSignal = READER_WAIT_MS,
): Promise<void> {
  await startPackages(context, 'all');
  await completePackages(context, 'all');
  await changeSchedules(context, (tx, now) =>
    tx.query(sql`DELETE FROM worker_lane WHERE last_seen_at < ${new Date(now.getTime() - WORKERS_FORGOTTEN_AFTER)}`),
  );
  const watermark = await findWatermark(context, timeout);
  if (watermark) while (await changeSchedules(context, (tx) => expireLeases(tx, watermark)));
}
