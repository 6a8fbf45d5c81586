import { eraseSamplePackages, listSamplePackages, lockSamplePackages } from '../../catalog/packages/sample-packages.ts';
import { eraseHeldReports } from '../../ingest/held-reports.ts';
import { eraseSchedules } from '../../scheduler/erase-schedules.ts';
import { LOG_READERS } from '../../infra/log/log.ts';
import type { Stores } from '../../infra/stores.ts';
import { eraseFigures, eraseSeals } from '../../warehouse/maintenance/erase-figures.ts';
import { asLeader } from '../../warehouse/write/fold.ts';
import { refreshMirrors } from '../../warehouse/write/mirror.ts';
import { openHistory } from '../../warehouse/write/open-history.ts';

/** Leaves nothing of the sample packages. Safe to repeat: they go last, so what is left stays marked and can be found. */
export async function eraseSamples(stores: Stores, signal: AbortSignal): Promise<void> {
  const { db, log } = stores;
  const packageIds = await listSamplePackages(db);
  if (packageIds.length > 0) {
    await openHistory(db, packageIds);
    // A report still in the log would otherwise land in the unassigned queue.
    await Promise.all(LOG_READERS.map((reader) => log.waitForReader(reader, signal)));
    await asLeader(stores, async () => {
      await eraseFigures(stores, packageIds);
      await db.transaction(async (tx) => {
        await lockSamplePackages(tx);
        await eraseSchedules(tx, packageIds);
        await eraseSeals(tx, packageIds);
        await eraseHeldReports(tx, packageIds);
        await eraseSamplePackages(tx, packageIds);
      });
    });
  }
  await refreshMirrors(stores);
}
