import { DAY, SECOND } from '../core/clock.ts';
import { expireLeases } from './expire-leases.ts';
import { completePackages, startPackages } from './package-progress.ts';
import { findReadHorizon, type LeaseContext } from './read-horizon.ts';
import { changeSchedules } from './schedule-lock.ts';

const PATIENCE_MS = 10 * SECOND;
const WORKERS_FORGOTTEN_AFTER = 30 * DAY;

/** Brings everything that depends on the time alone up to date, such as leases that ran out. */
export async function keepHouse(context: LeaseContext, patience: number | AbortSignal = PATIENCE_MS): Promise<void> {
  await startPackages(context, 'all');
  await completePackages(context, 'all');
  await changeSchedules(context, (tx, now) =>
    tx.query('DELETE FROM worker_lane WHERE last_seen_at < $1', [new Date(now.getTime() - WORKERS_FORGOTTEN_AFTER)]),
  );
  const horizon = await findReadHorizon(context, patience);
  if (horizon) while (await changeSchedules(context, (tx) => expireLeases(tx, horizon)));
}
