import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { checkBackup, type Contents } from '../../backup/contents.ts';
import { readBackup } from '../../backup/reader.ts';
import { restoreBackup, type RestoreTarget } from '../../backup/restore-backup.ts';
import { systemClock as clock } from '../../../core/clock.ts';
import { readConfig, type Config } from '../../wiring/config.ts';
import { createLogger } from '../../../infra/process/logger.ts';
import { holdFolder, openDatabase, openLog, openWarehouse } from '../../wiring/open-stores.ts';
import { attempt, StartupError } from '../../../infra/process/startup-error.ts';
import { createTeardown, type Teardown } from '../../../infra/process/teardown.ts';
import type { Flags } from '../../wiring/config.ts';
import { describeContents } from './describe.ts';
import { openEmbeddedSampler, restoreSamplerFile } from './sampler-folder.ts';

export type RestoreFlags = Flags & { check?: boolean; withoutSampler?: boolean };

export async function restore(file: string, flags: RestoreFlags): Promise<void> {
  const config = readConfig(process.env, flags);
  const contents = await attempt(`use ${file}`, async () => {
    if (!(await stat(file)).isFile()) throw new Error('it must be a regular file, because it is read twice.');
    return checkBackup(createReadStream(file));
  });
  console.log(describeContents(contents));
  if (flags.check) return console.log('The backup is whole, and this version can restore it.');

  const teardown = createTeardown();
  try {
    const target = await openTarget(config, contents, flags, teardown);
    const leftOut = await attempt(`restore ${file}`, async () =>
      restoreBackup(contents, await readBackup(createReadStream(file)), target),
    );
    if (leftOut.length > 0) console.error(`Left out, since no migration makes them: ${leftOut.join(', ')}.`);
  } finally {
    await teardown.run();
  }
  console.log('Restored. Start the server with the same settings.');
}

async function openTarget(config: Config, { stores }: Contents, flags: RestoreFlags, teardown: Teardown) {
  const logger = createLogger('error');
  const target: RestoreTarget = {};
  if (stores.postgres) {
    await holdFolder(config, teardown);
    const db = await openDatabase(config, logger, teardown);
    const clickhouse = await openWarehouse(config, teardown);
    const kafka = config.kafkaBrokers && (await openLog(config, db, clock, logger, teardown));
    target.main = { db, clickhouse, kafka, clock, logger };
  }
  if (stores.sampler && !flags.withoutSampler) {
    const db = config.databaseUrl
      ? (target.main?.db ?? (await openDatabase(config, logger, teardown)))
      : await openEmbeddedSampler(config, teardown);
    target.sampler = { db, saveFile: (file) => restoreSamplerFile(config, file) };
  }
  if (!target.main && !target.sampler) throw new StartupError("The backup holds only the sampler's data.");
  return target;
}
