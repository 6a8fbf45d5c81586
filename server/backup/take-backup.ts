import { PassThrough, type Readable } from 'node:stream';
import type { Log } from '../../infra/log/log.ts';
import { appliedInClickHouse, refuseUnknownMigrations } from '../../infra/migrations.ts';
import type { Database } from '../../infra/postgres/database.ts';
import { WRITER_LOCKS } from '../../infra/postgres/locks.ts';
import { migrationsOf } from '../../infra/sql-files.ts';
import type { Stores } from '../../infra/stores.ts';
import { clickHouseTables, dropCopies, dumpCopy, fillCopies, prepareCopies } from './clickhouse.ts';
import { newHeader, writeBackup, type BackupWriter } from './format.ts';
import { dumpMessages } from './messages.ts';
import { dumpPostgres } from './postgres.ts';

/** A log that is a table needs no opening: it is copied with the others. */
type Source = Pick<Stores, 'db' | 'clickhouse'> & { log?: Pick<Log, 'markUnread'> | undefined };

// The fold may wait for the reader and the mirror, so its lock is taken before theirs.
const WRITERS = [WRITER_LOCKS.migrate, WRITER_LOCKS.fold, WRITER_LOCKS.ofReader('warehouse'), WRITER_LOCKS.mirror];

const withLocks = <Result>(db: Database, [name, ...others]: string[], work: () => Promise<Result>): Promise<Result> =>
  name === undefined ? work() : db.exclusive(name, () => withLocks(db, others, work));

/**
 * Writes the main service's stores, which may be in use. The warehouse's writers pause while Postgres is read.
 * Kafka's readers cannot be paused, so all that they may have handled meanwhile is written too, to be handled again.
 */
export function backUpStores({ db, clickhouse, log }: Source, writer: BackupWriter): Promise<void> {
  return db.exclusive('backup', async () => {
    const migrations = await appliedInClickHouse(clickhouse);
    refuseUnknownMigrations('ClickHouse', migrationsOf('clickhouse'), migrations);
    if (migrations.length === 0) throw new Error('ClickHouse holds no crawlbook data, though Postgres does.');
    const tables = await clickHouseTables(clickhouse);
    // Left by a backup that was killed.
    await dropCopies(clickhouse);
    try {
      await prepareCopies(clickhouse, tables);
      const readUnread = await writer.withoutWaiting(() =>
        withLocks(db, WRITERS, async () => {
          if ((await appliedInClickHouse(clickhouse)).length > migrations.length) {
            throw new Error('The data was upgraded meanwhile. Try again.');
          }
          const bookmark = await log?.markUnread?.();
          await fillCopies(clickhouse, tables);
          await dumpPostgres(db, 'postgres', writer.write);
          return bookmark?.untilNow();
        }),
      );
      await writer.write({ kind: 'store', store: 'clickhouse', migrations });
      for (const table of tables) await dumpCopy(clickhouse, table, writer.write);
      await readUnread?.((records) => dumpMessages(records, writer.write));
    } finally {
      await dropCopies(clickhouse);
    }
  });
}

/** Writes nothing if the sampler keeps no tables in this database. */
export const backUpSampler = (db: Database, writer: BackupWriter): Promise<void> =>
  writer.withoutWaiting(() => dumpPostgres(db, 'sampler', writer.write));

/** A backup of the running service, made as fast as it is read. It stops if the stream is destroyed. */
export function streamBackup(stores: Stores): Readable {
  const stream = new PassThrough();
  const send = (bytes: Buffer) =>
    new Promise<void>((resolve, reject) => {
      const abandon = () => reject(new Error('The receiver has gone'));
      if (stream.destroyed) return abandon();
      stream.once('close', abandon).write(bytes, (error) => {
        stream.off('close', abandon);
        if (error) reject(error);
        else resolve();
      });
    });
  writeBackup(newHeader(stores.clock.now()), send, async (writer) => {
    await backUpStores(stores, writer);
    await backUpSampler(stores.db, writer);
  }).then(
    () => stream.end(),
    (err: Error) => {
      stores.logger[stream.destroyed ? 'warn' : 'error']({ err }, 'A backup was not completed');
      stream.destroy(err);
    },
  );
  return stream;
}
