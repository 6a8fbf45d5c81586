import { createReadStream, existsSync } from 'node:fs';
import { mkdir, readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { systemClock } from '../../core/clock.ts';
import { AppError } from '../../core/errors.ts';
import { hasLostWrites } from '../../infra/clickhouse/embedded.ts';
import { lockFolder } from '../../infra/disk.ts';
import { attempt, createTeardown, StartupError, type Teardown } from '../../infra/lifecycle.ts';
import { topicsRead } from '../../infra/log/kafka/offsets.ts';
import { createLogger } from '../../infra/logger.ts';
import { appliedInPostgres, LEDGERS } from '../../infra/migrations.ts';
import type { Database } from '../../infra/postgres/database.ts';
import { openPGlite } from '../../infra/postgres/embedded.ts';
import { samplerFolderOf } from '../../sampler/commands/config.ts';
import {
  checkBackup,
  newHeader,
  readBackup,
  STORES,
  writeBackup,
  type BackupWriter,
  type Block,
  type Contents,
  type WriteBlock,
} from '../backup/format.ts';
import { restoreBackup, type RestoreTarget } from '../backup/restore-backup.ts';
import { backUpSampler, backUpStores } from '../backup/take-backup.ts';
import { readConfig, type Config, type Flags } from '../wiring/config.ts';
import { holdFolder, openDatabase, openLog, openWarehouse } from '../wiring/open-stores.ts';
import { connect, received, type RemoteFlags } from './remote.ts';
import { writeWholeFile } from './whole-file.ts';

export type BackupFlags = Flags & RemoteFlags & { overwrite?: boolean; withoutSampler?: boolean };

const OWNER_ONLY = 0o600;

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
      writeWholeFile(file, OWNER_ONLY, (send) =>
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
    const kafka = config.kafkaBrokers && (await openLog(config, db, systemClock, logger, teardown));
    target.main = { db, clickhouse, kafka, clock: systemClock, logger };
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

const TITLES = { postgres: 'Postgres', clickhouse: 'ClickHouse', sampler: 'Sampler' };

const countLine = (title: string, count: number, what: string) =>
  `  ${title.padEnd(10)} ${count.toLocaleString('en').padStart(13)} ${what}`;

function describeContents({ crawlbook_version, created_at, stores, messages }: Contents): string {
  return [
    `Made at ${created_at} by crawlbook ${crawlbook_version}:`,
    ...STORES.flatMap((name) => {
      const store = stores[name];
      return store ? countLine(TITLES[name], store.rows, `rows, at migration ${store.migrations.at(-1)}`) : [];
    }),
    ...(messages > 0 ? [countLine('Kafka', messages, 'unread messages')] : []),
  ].join('\n');
}

/** `instance-id` is not among them: it names one running sampler, and the original may go on running. */
const SAMPLER_FILES = ['admin-token', 'calibration.json'];

const hasEmbeddedSampler = (config: Config): boolean =>
  !config.databaseUrl && existsSync(join(samplerFolderOf(config), 'postgres'));

function openEmbeddedSampler(config: Config, teardown: Teardown): Promise<Database> {
  const folder = samplerFolderOf(config);
  return attempt(`use the sampler's folder ${folder} (stop the sampler, or give --without-sampler)`, async () => {
    const lock = lockFolder(folder);
    teardown.add(() => lock.release());
    const db = await openPGlite(join(folder, 'postgres'));
    teardown.add(() => db.close());
    return db;
  });
}

async function backUpSamplerFiles(config: Config, write: WriteBlock): Promise<void> {
  const folder = samplerFolderOf(config);
  for (const name of existsSync(folder) ? await readdir(folder) : []) {
    if (SAMPLER_FILES.includes(name))
      await write({ kind: 'sampler_file', name, body: await readFile(join(folder, name)) });
  }
}

/** A file that is there already is kept. */
async function restoreSamplerFile(config: Config, { name, body }: Block<'sampler_file'>): Promise<void> {
  const folder = samplerFolderOf(config);
  const path = join(folder, name);
  if (!body || !SAMPLER_FILES.includes(name) || existsSync(path)) return;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeWholeFile(path, OWNER_ONLY, (send) => send(body));
}
