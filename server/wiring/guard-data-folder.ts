import { join } from 'node:path';
import { diskOf, type Disk } from '../../infra/files/disk.ts';
import type { Log } from '../../infra/log/log.ts';
import { forgetLostWrites, hasLostWrites } from '../../infra/clickhouse/power-cut.ts';
import type { Stores } from '../../infra/stores.ts';
import { remakeFromReports } from '../../warehouse/maintenance/recover.ts';
import type { Config } from './config.ts';

/** Looks after the embedded stores: mends lost writes, and takes no reports that the disk has no room for. */
export async function guardDataFolder(config: Config, stores: Stores): Promise<Stores> {
  const { dataDir, databaseUrl, clickhouseUrl } = config;
  if (databaseUrl && clickhouseUrl) return stores;

  const warehouseFolder = join(dataDir, 'clickhouse');
  if (!clickhouseUrl && hasLostWrites(warehouseFolder)) {
    stores.logger.warn(
      'A power cut or a full disk has lost writes, so the figures are rebuilt from the stored reports',
    );
    await remakeFromReports(stores);
    await forgetLostWrites(warehouseFolder);
  }

  const disk = diskOf(dataDir);
  return { ...stores, disk, log: needingRoom(stores.log, disk) };
}

const needingRoom = (log: Log, disk: Disk): Log => ({
  ...log,
  async append(messages, options) {
    if (!options?.isFromReader) await disk.requireRoom();
    await log.append(messages, options);
  },
});
