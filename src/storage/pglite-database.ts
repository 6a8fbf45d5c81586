import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { PGlite, type Transaction as PGliteTransaction } from '@electric-sql/pglite';
import { COLUMN_PARSERS, type Database, type Queryable } from './database.ts';
import { createNamedMutex } from './named-mutex.ts';

/** Postgres inside this process. The caller holds the lock on the folder: PGlite takes none. */
export async function openPGlite(folder: string): Promise<Database> {
  if (!existsSync(folder)) await createCluster(folder);
  const pglite = await PGlite.create(folder, { parsers: COLUMN_PARSERS });
  return {
    ...queryableOf(pglite),
    transaction: (work) =>
      pglite.transaction((tx) => work({ ...queryableOf(tx), runScript: async (sql) => void (await tx.exec(sql)) })),
    exclusive: createNamedMutex(),
    close: () => pglite.close(),
  };
}

function queryableOf(connection: Pick<PGliteTransaction, 'query'>): Queryable {
  return {
    async query<Row>(sql: string, parameters: unknown[] = []) {
      // PGlite answers without I/O, so a loop of queries would otherwise starve every socket and timer.
      await yieldToEventLoop();
      return (await connection.query<Row>(sql, parameters)).rows;
    },
  };
}

// A start that is killed halfway must not leave a folder that looks finished.
async function createCluster(folder: string): Promise<void> {
  const unfinished = `${folder}.creating`;
  await rm(unfinished, { recursive: true, force: true });
  await (await PGlite.create(unfinished)).close();
  await rename(unfinished, folder);
}
