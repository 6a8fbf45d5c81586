import { once } from 'node:events';
import { existsSync, fsyncSync, writeSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { setImmediate as yieldToEventLoop, setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { PGlite, types, type Extension, type Transaction as PGliteTransaction } from '@electric-sql/pglite';
import PQueue from 'p-queue';
import { flush, flushTree } from '../durable-files.ts';
import { exitWithoutClosing } from '../exit.ts';
import { createNamedMutex, enqueue } from '../queues.ts';
import { COLUMN_PARSERS, onlyRow, type Database, type Queryable, type Statement } from './database.ts';
import { callers, retryWhileBusy, runAsBackground } from './locks.ts';
import { sql } from './sql.ts';

/** The part of Emscripten's bridge to Node's files that is used here. */
interface WithNodeFiles {
  NODEFS: {
    stream_ops: { fsync?: (stream: { nfd: number }) => number };
    tryFSOperation(operation: () => void): void;
  };
}

/** PGlite's defaults, without the `-F` that turns fsync off. Emscripten ignores `fdatasync`, Postgres's choice for its WAL. */
const START_WITH_FSYNC = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
  ...['-c', 'wal_sync_method=fsync'],
];

/** Emscripten hands `fsync` to the file system, whose bridge to Node has none. This gives it one. */
const realFsync: Extension = {
  name: 'fsync',
  setup: async (_, options: { preRun: unknown[] }) => ({
    emscriptenOpts: { ...options, preRun: [...options.preRun, addFsync] },
  }),
};

function addFsync({ NODEFS }: WithNodeFiles): void {
  NODEFS.stream_ops.fsync = ({ nfd }) => {
    NODEFS.tryFSOperation(() => fsyncSync(nfd));
    return 0;
  };
}

const CREATE_CLUSTER = `
  const { parentPort, workerData: { library, folder } } = require('node:worker_threads');
  require(library).PGlite.create(folder).then((pglite) => pglite.close()).then(() => parentPort.postMessage('done'));`;
// The operating system caches the files anyway, and what WebAssembly has taken it never returns.
const START_PARAMETERS = [...START_WITH_FSYNC, '-c', 'shared_buffers=32MB'];

/** PGlite would spell bytes out in hex, one by one. Its protocol layer sends them in binary, as node-postgres does. */
const BYTES_AS_THEY_ARE = { [types.BYTEA]: (bytes: unknown) => bytes as string };

// By default V8 optimizes much of Postgres that only runs at a start, which costs more CPU than the start itself.
const OPTIMIZE_ONLY_HOT_CODE = '--wasm-tiering-budget=100000000';
const UPKEEP_EVERY_MS = 2000;
const LONGEST_GIVING_WAY_MS = 30;

/** Postgres inside this process. The caller holds the lock on the folder: PGlite takes none. */
export async function openPGlite(folder: string): Promise<Database> {
  setFlagsFromString(OPTIMIZE_ONLY_HOT_CODE);
  if (!existsSync(folder)) await createCluster(folder);
  const pglite = await PGlite.create(folder, {
    parsers: COLUMN_PARSERS,
    serializers: BYTES_AS_THEY_ARE,
    startParams: START_PARAMETERS,
    extensions: { realFsync },
    onStderr: exitIfBroken,
  });
  let statementCount = 0;
  const queryableOf = (connection: Pick<PGliteTransaction, 'query'>): Queryable => ({
    async query<Row>(statement: Statement) {
      const { text, values } = typeof statement === 'string' ? { text: statement, values: [] } : statement;
      // PGlite answers without I/O, so a loop of queries would otherwise starve every socket and timer.
      await yieldToEventLoop();
      statementCount++;
      return (await connection.query<Row>(text, values)).rows;
    },
  });
  const db = queryableOf(pglite);

  async function giveWay(): Promise<void> {
    const end = performance.now() + LONGEST_GIVING_WAY_MS;
    for (let seen = -1; seen !== statementCount && performance.now() < end; await sleep(1)) seen = statementCount;
  }

  let upkeep: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    // An error is ignored: its cause, such as a full disk, also fails the writes, which report it. The next round tries again.
    upkeep ??= Promise.allSettled([vacuumAndCheckpoint(db, giveWay)]).then(() => (upkeep = undefined));
  }, UPKEEP_EVERY_MS).unref();

  // PGlite has a queue of its own, but a request whose client has left cannot be taken out of that one.
  const transactions = new PQueue({ concurrency: 1 });
  const locks = createNamedMutex();
  const busyPackages = createNamedMutex();

  return {
    ...db,
    transaction(work) {
      const transact = () =>
        pglite.transaction((tx) =>
          work({ ...queryableOf(tx), runScript: async (script) => void (await tx.exec(script)) }),
        );
      const left = callers.getStore()?.left;
      // A wait for a package has no time limit here, like the wait for the connection.
      return retryWhileBusy(
        busyPackages,
        () => enqueue(transactions, transact, left),
        (wait) => wait(left),
      );
    },
    giveWay,
    exclusive: (name, work) => locks(name, () => runAsBackground(work), callers.getStore()?.left),
    async ping() {
      // A query would wait for the end of a long import.
      if (transactions.pending === 0) await db.query(sql`SELECT`);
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
  exitWithoutClosing();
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

const WAL_BYTES_BETWEEN_ROUNDS = 64 * 1024 ** 2;
const WAL_SINCE_CHECKPOINT = sql`SELECT pg_current_wal_insert_lsn() - redo_lsn AS bytes FROM pg_control_checkpoint()`;
const TABLES = sql`SELECT oid::regclass::text AS name FROM pg_class WHERE relkind = 'r' AND relpersistence <> 't'`;

/**
 * PGlite has neither a checkpointer nor autovacuum. Without this its WAL and its dead rows would grow until the disk is
 * full, and a start after a crash would replay all since the last clean stop.
 */
async function vacuumAndCheckpoint(db: Queryable, giveWay: () => Promise<void>): Promise<void> {
  const { bytes } = onlyRow(await db.query<{ bytes: number }>(WAL_SINCE_CHECKPOINT));
  if (bytes < WAL_BYTES_BETWEEN_ROUNDS) return;
  // First, so that the checkpoint need not flush the pages that this frees.
  for (const { name } of await db.query<{ name: string }>(TABLES)) {
    await db.query(`VACUUM ${name}`);
    await giveWay();
  }
  await db.query(sql`CHECKPOINT`);
}
