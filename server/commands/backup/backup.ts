import { createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { checkBackup } from '../../backup/contents.ts';
import { readBackup } from '../../backup/reader.ts';
import { backUpSampler, backUpStores } from '../../backup/take-backup.ts';
import { newHeader, writeBackup, type BackupWriter } from '../../backup/writer.ts';
import { systemClock } from '../../../core/clock.ts';
import { AppError, messageOf } from '../../../core/errors.ts';
import { appliedInPostgres, LEDGERS } from '../../../infra/migrations/applied-migrations.ts';
import type { Database } from '../../../infra/postgres/database.ts';
import { topicsRead } from '../../../infra/log/kafka/places.ts';
import { hasLostWrites } from '../../../infra/clickhouse/power-cut.ts';
import { readConfig, type Config } from '../../wiring/config.ts';
import { createLogger } from '../../../infra/process/logger.ts';
import { holdFolder, openDatabase, openLog, openWarehouse } from '../../wiring/open-stores.ts';
import { connect } from '../remote.ts';
import { attempt, StartupError } from '../../../infra/process/startup-error.ts';
import { createTeardown, type Teardown } from '../../../infra/process/teardown.ts';
import type { Flags } from '../../wiring/config.ts';
import type { RemoteFlags } from '../remote.ts';
import { describeContents } from './describe.ts';
import { backUpSamplerFiles, hasEmbeddedSampler, openEmbeddedSampler } from './sampler-folder.ts';
import { writeWholeFile } from './write-whole-file.ts';

export type BackupFlags = Flags & RemoteFlags & { overwrite?: boolean; withoutSampler?: boolean };

interface Source {
  title: string;
  /** Says whether it has written the sampler's tables. */
  write(writer: BackupWriter): Promise<boolean>;
}

export async function backup(file: string, flags: BackupFlags): Promise<void> {
  const config = readConfig(process.env, flags);
  if (existsSync(file) && !flags.overwrite) throw new StartupError(`${file} exists. Give --overwrite to replace it.`);
  // A server that is named may be on another machine, where this one's data folder means nothing.
  const isFolderMeant = !flags.withoutSampler && (!flags.url || flags.dataDir !== undefined);
  const teardown = createTeardown();
  try {
    const sampler = isFolderMeant && hasEmbeddedSampler(config) && (await openEmbeddedSampler(config, teardown));
    const source = flags.url ? fromServer(flags) : await findSource(config, flags, teardown);
    if (!source && !sampler) {
      const where = config.databaseUrl ? 'at DATABASE_URL' : `in ${config.dataDir} (CRAWLBOOK_DATA_DIR)`;
      throw new StartupError(`There is no crawlbook data ${where}. Give the server's settings, or its --url.`);
    }
    await attempt(`write the backup ${file}`, () =>
      writeWholeFile(file, (send) =>
        writeBackup(newHeader(systemClock.now()), send, async (writer) => {
          const hasSampler = await source?.write(writer);
          if (sampler && !hasSampler) await backUpSampler(sampler, writer);
          if (isFolderMeant) await backUpSamplerFiles(config, writer.write);
        }),
      ),
    );
    await teardown.run();
    const contents = await attempt(`read ${file} back`, () => checkBackup(createReadStream(file)));
    console.log(`Wrote ${file} from ${source?.title ?? config.dataDir}.\n${describeContents(contents)}`);
  } finally {
    await teardown.run();
  }
}

async function findSource(config: Config, flags: BackupFlags, teardown: Teardown): Promise<Source | undefined> {
  // Opening a mistyped folder would make it a new, empty installation.
  if (!config.databaseUrl && !existsSync(join(config.dataDir, 'postgres'))) {
    return process.env.CRAWLBOOK_URL && flags.dataDir === undefined ? fromServer(flags) : undefined;
  }
  try {
    await holdFolder(config, teardown);
  } catch (error) {
    const { cause } = error as Error;
    if (!(cause instanceof AppError && cause.code === 'FOLDER_IN_USE')) throw error;
    console.error(`${config.dataDir} is in use, so the backup goes through its server, as an admin.`);
    return fromServer(flags);
  }
  return fromStores(config, flags, teardown);
}

/** Migrates nothing, so that a backup before an upgrade leaves the data to the old version. */
async function fromStores(config: Config, flags: BackupFlags, teardown: Teardown): Promise<Source | undefined> {
  const { databaseUrl, clickhouseUrl, kafkaBrokers, dataDir } = config;
  const logger = createLogger('error');
  const db = await openDatabase(config, logger, teardown);
  const hasMain = (await appliedInPostgres(db)).length > 0;
  const hasSampler = !flags.withoutSampler && (await appliedInPostgres(db, LEDGERS.sampler)).length > 0;
  if (!hasMain && !hasSampler) return undefined;
  const clickhouse = hasMain && (await openWarehouse(config, teardown));
  if (hasMain && !clickhouseUrl && hasLostWrites(join(dataDir, 'clickhouse'))) {
    throw new StartupError(
      `A power cut or a full disk has lost writes to ${dataDir}. Start the server, which mends it, first.`,
    );
  }
  if (hasMain && kafkaBrokers) await requireOwnTopic(db, config.kafkaTopic);
  const log = hasMain && kafkaBrokers ? await openLog(config, db, systemClock, logger, teardown) : undefined;
  const places = [databaseUrl ? 'DATABASE_URL' : dataDir, clickhouse && (clickhouseUrl ? 'CLICKHOUSE_URL' : dataDir)];
  return {
    title: [...new Set([...places, log && 'KAFKA_BROKERS'])].filter(Boolean).join(', '),
    async write(writer) {
      if (clickhouse) await backUpStores({ db, clickhouse, log }, writer);
      if (hasSampler) await backUpSampler(db, writer);
      return hasSampler;
    },
  };
}

/** Opening another topic would create it, and the backup would lack the reports that wait in the real one. */
async function requireOwnTopic(db: Database, topic: string): Promise<void> {
  const read = await topicsRead(db);
  if (read.length > 0 && !read.includes(topic)) {
    throw new StartupError(`This data was read from the topic ${read.join(', ')}, not ${topic}. Set KAFKA_TOPIC.`);
  }
}

function fromServer(flags: BackupFlags): Source {
  const server = connect(flags);
  const source: Source = {
    title: 'the server',
    async write({ write }) {
      const { url, body } = await server.request('POST', '/system/backup', {});
      source.title = new URL(url).origin;
      let hasSampler = false;
      for await (const block of (await readBackup(Readable.from(received(body)))).blocks) {
        const isSamplers = 'store' in block && block.store === 'sampler';
        if (isSamplers && flags.withoutSampler) continue;
        hasSampler ||= isSamplers;
        await write(block);
      }
      return hasSampler;
    },
  };
  return source;
}

async function* received(body: Response['body']): AsyncGenerator<Uint8Array> {
  try {
    if (body) yield* body;
  } catch (cause) {
    throw new Error(`the server broke off (${messageOf(cause)}). Its log says why.`, { cause });
  }
}
