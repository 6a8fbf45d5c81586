import { expireLeases } from './expire-leases.ts';
import { completePackages, startPackages } from './package-progress.ts';
import { changeSchedules, type SchedulerContext } from './schedule-lock.ts';

/** Brings everything that depends on the time alone up to date, such as leases that ran out. */
export async function keepHouse(context: SchedulerContext): Promise<void> {
  let hasMore = true;
  while (hasMore) hasMore = await changeSchedules(context, expireLeases);
  await startPackages(context, 'all');
  await completePackages(context, 'all');
}
