import { once } from 'node:events';
import { existsSync, writeSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { PGlite, type Transaction as PGliteTransaction } from '@electric-sql/pglite';
import { COLUMN_PARSERS, type Database, type Queryable } from './database.ts';
import type { Sql } from './sql.ts';
import { flush, flushTree } from '../files/flush.ts';
import { callers, seeThrough } from './lock-waits.ts';
import { createNamedMutex } from '../named-mutex.ts';
import { realFsync, START_WITH_FSYNC } from './pglite-fsync.ts';
import { keepUp } from './pglite-upkeep.ts';

const CREATE_CLUSTER = `
  const { parentPort, workerData: { library, folder } } = require('node:worker_threads');
  require(library).PGlite.create(folder).then((pglite) => pglite.close()).then(() => parentPort.postMessage('done'));`;
// The operating system caches the files anyway, and what WebAssembly has taken it never returns.
const START_PARAMETERS = [...START_WITH_FSYNC, '-c', 'shared_buffers=32MB'];

// By default V8 optimizes much of Postgres that only runs at a start, which costs more CPU than the start itself.
const OPTIMIZE_ONLY_HOT_CODE = '--wasm-tiering-budget=100000000';
const UPKEEP_EVERY_MS = 2000;

/** Postgres inside this process. The caller holds the lock on the folder: PGlite takes none. */
export async function openPGlite(folder: string): Promise<Database> {
  setFlagsFromString(OPTIMIZE_ONLY_HOT_CODE);
  if (!existsSync(folder)) await createCluster(folder);
  const pglite = await PGlite.create(folder, {
    parsers: COLUMN_PARSERS,
    startParams: START_PARAMETERS,
    extensions: { realFsync },
    onStderr: exitIfBroken,
  });
  const db = queryableOf(pglite);

  let upkeep: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    // What fails it, such as a full disk, also fails the writes, which report it. The next round tries again.
    upkeep ??= Promise.allSettled([keepUp(db)]).then(() => (upkeep = undefined));
  }, UPKEEP_EVERY_MS).unref();

  // PGlite has a queue of its own, but nobody can leave that one.
  const inTurn = createNamedMutex();
  const oneHolderAtATime = createNamedMutex();
  let transactions = 0;

  return {
    ...db,
    transaction(work) {
      const transact = () =>
        pglite.transaction((tx) => work({ ...queryableOf(tx), runScript: async (sql) => void (await tx.exec(sql)) }));
      transactions++;
      return inTurn('', transact, callers.getStore()?.left).finally(() => transactions--);
    },
    exclusive: (name, work) => oneHolderAtATime(name, () => seeThrough(work), callers.getStore()?.left),
    async ping() {
      // A query would wait for the end of a long import.
      if (transactions === 0) await db.query('SELECT');
    },
    async close() {
      clearInterval(timer);
      await upkeep;
      await pglite.close();
    },
  };
}

// Where a server would restart and replay its WAL, PGlite goes on with broken memory, or spins for ever.
function exitIfBroken(logLine: string): boolean {
  const reason = /^[\d :.-]+ \w+ \[\d+\] (?:PANIC|FATAL): +(.*)/.exec(logLine)?.[1];
  if (reason === undefined) return false;
  writeSync(2, `crawlbook: The embedded Postgres cannot go on: ${reason}. Mend that and start again.\n`);
  process.exit(1);
}

function queryableOf(connection: Pick<PGliteTransaction, 'query'>): Queryable {
  return {
    async query<Row>(statement: Sql | string, parameters: unknown[] = []) {
      const { text, values } = typeof statement === 'string' ? { text: statement, values: parameters } : statement;
      // PGlite answers without I/O, so a loop of queries would otherwise starve every socket and timer.
      await yieldToEventLoop();
      return (await connection.query<Row>(text, values)).rows;
    },
  };
}

// A start that is killed halfway must not leave a folder that looks finished.
async function createCluster(folder: string): Promise<void> {
  const unfinished = `${folder}.creating`;
  await rm(unfinished, { recursive: true, force: true });
  // In a thread, because only its end gives the memory back: about 170 MB.
  const workerData = { library: createRequire(import.meta.url).resolve('@electric-sql/pglite'), folder: unfinished };
  const thread = new Worker(CREATE_CLUSTER, { eval: true, execArgv: [], workerData });
  await once(thread, 'message');
  await thread.terminate();
  await flushTree(unfinished);
  await rename(unfinished, folder);
  await flush(dirname(folder));
}
