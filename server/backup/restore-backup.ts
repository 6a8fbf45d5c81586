import { AppError } from '../../core/errors.ts';
import { LOG_READERS, type Log } from '../../infra/log/log.ts';
import { openTableLog } from '../../infra/log/table.ts';
import { UNFINISHED_RESTORE } from '../../infra/migrations.ts';
import type { Database } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { migrationsOf, type Migration } from '../../infra/sql-files.ts';
import type { Stores } from '../../infra/stores.ts';
import { markBatchUndone } from '../../warehouse/write/undo-batch.ts';
import { clickHouseDestination } from './clickhouse.ts';
import type { Destination, Loader } from './destination.ts';
import type { BackupReader, Block, Contents, StoreName } from './format.ts';
import { messagesOf, moveMessages } from './messages.ts';
import { postgresDestination } from './postgres.ts';

/** Not yet migrated. Without `kafka`, the log is a table. */
type MainStores = Omit<Stores, 'log'> & { kafka?: Log | undefined };

export interface RestoreTarget {
  main?: MainStores | undefined;
  sampler?: { db: Database; saveFile(file: Block<'sampler_file'>): Promise<void> } | undefined;
}

/** A restore records its progress as migrations that do nothing. */
const markerOf = (name: string): Migration => ({ name, sql: 'SELECT 1' });
const notEmpty = (message: string) => new AppError('conflict', 'NOT_EMPTY', `${message} Nothing was changed.`);

/**
 * Loads a backup that `checkBackup` has passed. Until the end each store is marked as unfinished, which keeps
 * servers out of it and lets the next restore clear it. Gives the tables that were left out for not being crawlbook's.
 */
export async function restoreBackup(
  contents: Contents,
  reader: BackupReader,
  target: RestoreTarget,
): Promise<string[]> {
  const { main, sampler } = target;
  const destinations = [
    ...(main ? [postgresDestination(main.db, 'postgres'), clickHouseDestination(main)] : []),
    ...(sampler ? [postgresDestination(sampler.db, 'sampler')] : []),
  ];
  const [first] = destinations;
  const db = (main ?? sampler)?.db;
  if (!first || !db) throw new Error('There is nothing to restore.');
  const started = markerOf(`${UNFINISHED_RESTORE}_${contents.checksum.slice(0, 16)}`);
  const loaded = markerOf(`${started.name}_loaded`);

  return db.exclusive('restore', async () => {
    const earlier = await first.applied();
    let leftOut: string[] = [];
    // Once the data is loaded, the other stores may have had their markers removed, and would be refused as not empty.
    const isLoaded = earlier.includes(loaded.name) && (await areAllMigrated(destinations));
    if (!isLoaded) {
      for (const destination of destinations) await refuseUsed(destination);
      if (main?.kafka && !earlier.includes(started.name)) await refuseUnread(main.kafka);
      for (const destination of destinations) {
        await destination.clear();
        await destination.migrate([started]);
      }
      leftOut = await load(contents, reader, target, destinations, started);
      await first.migrate([started, ...migrationsOf(first.store), loaded]);
    }
    for (const destination of destinations.toReversed()) await destination.removeMarkers();
    return leftOut;
  });
}

const areAllMigrated = async (destinations: Destination[]) =>
  (await Promise.all(destinations.map((destination) => destination.applied()))).every(({ length }) => length > 0);

async function refuseUsed({ title, applied, objects }: Destination): Promise<void> {
  if ((await applied()).some((name) => name.startsWith(UNFINISHED_RESTORE))) return;
  const [name] = await objects();
  if (name) throw notEmpty(`${title} is not empty: it holds ${name}. Restore into a new data folder or database.`);
}

async function refuseUnread(kafka: Log): Promise<void> {
  const lags = await Promise.all(LOG_READERS.map((reader) => kafka.lag(reader)));
  if (lags.some((lag) => lag > 0)) throw notEmpty('The Kafka topic holds unread reports. Name a new KAFKA_TOPIC.');
}

async function load(
  contents: Contents,
  { blocks, checksum }: BackupReader,
  { main, sampler }: RestoreTarget,
  destinations: Destination[],
  marker: Migration,
): Promise<string[]> {
  const loading = new Map<StoreName, { destination: Destination; loader: Loader }>();
  const leftOut = new Set<string>();
  let log: Log | undefined;

  // Rows go into the schema that they came from, and the later migrations then treat them as an upgrade would.
  async function begin(destination: Destination, names: string[]): Promise<void> {
    await destination.migrate([marker, ...migrationsOf(destination.store).filter(({ name }) => names.includes(name))]);
    loading.set(destination.store, { destination, loader: await destination.startLoading() });
  }
  async function finishLoading(): Promise<void> {
    for (const { destination, loader } of loading.values()) {
      await loader.finish();
      await destination.migrate([marker, ...migrationsOf(destination.store)]);
    }
    loading.clear();
  }

  try {
    for await (const block of blocks) {
      if (block.kind === 'sampler_file') await sampler?.saveFile(block);
      else if (block.kind === 'messages') {
        await finishLoading();
        if (main) await (log ??= await resumeLog(main)).append(messagesOf(block));
      } else {
        const destination = destinations.find(({ store }) => store === block.store);
        if (!destination) continue;
        if (block.kind === 'store') await begin(destination, block.migrations);
        else if (!(await loading.get(block.store)?.loader.load(block)) && block.kind === 'rows')
          leftOut.add(block.table);
      }
    }
    if (checksum() !== contents.checksum) throw new Error('The file changed while it was read.');
    await finishLoading();
    if (main) {
      log ??= await resumeLog(main);
      await repeatUndos(main);
    }
    return [...leftOut];
  } finally {
    if (log !== main?.kafka) await log?.close();
  }
}

/** The log that the servers will use, holding what the backup's table of messages held. */
async function resumeLog({ db, clock, logger, kafka }: MainStores): Promise<Log> {
  const table = await openTableLog(db, clock, logger);
  if (!kafka) return table;
  await moveMessages(table, kafka).finally(() => table.close());
  return kafka;
}

// A whole undo can fall between a backup's copy of ClickHouse and its snapshot of Postgres.
async function repeatUndos({ db, clickhouse }: MainStores): Promise<void> {
  const undone = await db.query<{ batch_id: string }>(sql`SELECT batch_id FROM backfill_batch WHERE status = 'undone'`);
  const marked = await clickhouse.query<{ batch_id: string }>('SELECT batch_id FROM undone_batch');
  const known = new Set(marked.map(({ batch_id }) => batch_id));
  for (const { batch_id } of undone) if (!known.has(batch_id)) await markBatchUndone(clickhouse, batch_id);
}
