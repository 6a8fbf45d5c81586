import { SECOND } from '../core/clock.ts';
import { startLoop } from '../infra/background-loop.ts';
import type { Subscription } from '../infra/log/log.ts';
import type { Stores } from '../infra/stores.ts';
import { applyReports } from './apply-reports.ts';
import { keepHouse } from './housekeeping.ts';

// A lease call ends expired leases itself, unless the reader of the log is behind: this waits for it however long.
const HOUSEKEEPING_INTERVAL_MS = 30 * SECOND;

export async function startScheduler(stores: Stores): Promise<Subscription> {
  const reader = await stores.log.subscribe('scheduler', (records) => applyReports(stores, records));
  const housekeeping = startLoop(
    { name: 'housekeeping', idleMs: HOUSEKEEPING_INTERVAL_MS, logger: stores.logger },
    async (stopping) => {
      await keepHouse(stores, stopping);
      return false;
    },
  );
  return { stop: async () => void (await Promise.all([reader.stop(), housekeeping.stop()])) };
}
