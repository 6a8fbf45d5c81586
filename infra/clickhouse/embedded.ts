import { randomUUID } from 'node:crypto';
import { existsSync, renameSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import {
  ClickHouseLogLevel,
  createClient,
  type ClickHouseClient,
  type ClickHouseClientConfigOptions,
  type ClickHouseSettings,
} from '@clickhouse/client';
import PQueue from 'p-queue';
import { SECOND } from '../../core/clock.ts';
import { flush, flushTree } from '../durable-files.ts';
import { exitWithoutClosing } from '../exit.ts';
import { SETTINGS_AFTER_POWER_CUT } from '../package-files.ts';
import {
  clickHouseOver,
  RESTRICTED_LIMITS,
  restrictedSettings,
  ResultTooLargeError,
  SETTINGS,
  STREAM_SETTINGS,
  withValuesInPlace,
  type ClickHouse,
  type QueryParameters,
  type StreamRequest,
  type WithClient,
  type WithRestrictedClient,
} from './clickhouse.ts';
import { literal } from './quoting.ts';
import { streamThroughPipe } from './stream-through-pipe.ts';

const DATABASE = 'crawlbook';
// For a fold, an insert of reports and a page. Each running query holds one of Node's four pool threads, as do streams.
const CONNECTIONS = 3;
const RESTRICTED_CONNECTIONS = 1;
const KEPT_STAND_INS = 8;
// With the restricted connection, these never take the last thread, which stopping one of them needs.
const STREAMS = 2;
const SPILL_WATCH_MS = SECOND;

const LEAN_INSERTS: ClickHouseSettings = {
  // No table here drops repeated inserts, yet the engine would hash every block for it.
  insert_deduplicate: 0,
  // Readers cope with repeats across parts, so those within one need not be merged away first.
  optimize_on_insert: 0,
  // The process's other work has the other cores.
  input_format_parallel_parsing: 0,
};

/** The ClickHouse engine inside this process. A process can have only one folder open at a time. */
export async function openEmbeddedClickHouse(folder: string, limits = RESTRICTED_LIMITS): Promise<ClickHouse> {
  // Loaded on demand: the engine is large, and is not built for every platform that can talk to a server.
  const { createChdbConnection } = await import('chdb/connection');
  const { Session, drainPending } = await import('chdb');
  await beginUnflushedWrites(folder);
  // The first connection sets the engine up, and only a session can name a file of settings.
  const first = hasLostWrites(folder)
    ? new Session(folder, { connectionArgs: [`--config-file=${SETTINGS_AFTER_POWER_CUT}`] })
    : undefined;
  const clients = new Set<ClickHouseClient>();

  async function connect(settings: ClickHouseSettings): Promise<ClickHouseClient> {
    const connection = createChdbConnection({ path: folder });
    const client = createClient({
      // chdb types its connection by another copy of the client's declarations.
      connection: connection as unknown as ClickHouseClientConfigOptions['connection'],
      log: { level: ClickHouseLogLevel.OFF },
    });
    clients.add(client);
    try {
      await client.command({ query: `CREATE DATABASE IF NOT EXISTS ${DATABASE}` });
      await client.command({ query: `USE ${DATABASE}` });
      // Settings stick to an embedded connection, so they are sent once and never with a query.
      await client.command({ query: setStatement(settings) });
      return client;
    } catch (error) {
      await disconnect(client);
      throw error;
    }
  }
  const disconnect = async (client: ClickHouseClient) => clients.delete(client) && client.close();

  async function openPool(size: number, settings: ClickHouseSettings): Promise<WithClient> {
    const idle: ClickHouseClient[] = [];
    while (idle.length < size) idle.push(await connect(settings));
    return poolOf(idle);
  }

  const withClient = await openPool(CONNECTIONS, { ...SETTINGS, ...LEAN_INSERTS });
  const withUsualRestrictedClient = await openPool(RESTRICTED_CONNECTIONS, restrictedSettings(limits));
  // A read-only connection takes no other settings, so one that has them stands in for it, in its turn.
  // These are kept: chdb frees a closed connection only when every statement that was running has ended, an export too.
  const standIns = new Map<string, ClickHouseClient>();
  const withRestrictedClient: WithRestrictedClient = (use, settings) =>
    withUsualRestrictedClient(async (usual) => {
      if (Object.keys(settings).length === 0) return use(usual);
      const key = JSON.stringify(settings);
      const client = standIns.get(key) ?? (await connect({ ...restrictedSettings(limits), ...settings }));
      standIns.set(key, client);
      for (const [oldKey, old] of [...standIns].slice(0, -KEPT_STAND_INS)) {
        standIns.delete(oldKey);
        await disconnect(old);
      }
      return poolOf([client])(use);
    });
  first?.close();
  const streams = new PQueue({ concurrency: STREAMS });
  const stopsOfStreams = new Set<AbortController>();
  async function closeAll(): Promise<void> {
    for (const stop of stopsOfStreams) stop.abort();
    await streams.onIdle();
    await Promise.all([...clients].map((client) => client.close()));
    await drainPending();
    await endUnflushedWrites(folder);
  }
  const engine = clickHouseOver(withClient, withRestrictedClient, limits, closeAll, {
    insertLines: await insertingThroughFiles(join(folder, 'inserts')),
  });
  const clickhouse = takingTurnsToBind(engine);

  async function* stream(sql: string, { format, parameters = {}, settings, signal }: StreamRequest) {
    // chdb runs statements with parameters one at a time, so all others would wait for this one.
    const statement = Object.keys(parameters).length > 0 ? await withValuesInPlace(clickhouse, sql, parameters) : sql;
    const closing = new AbortController();
    const stopped = AbortSignal.any([signal, closing.signal]);
    // chdb takes this setting, but does not keep to it.
    const mostSpilled = Number(settings?.max_temporary_data_on_disk_size_for_query);
    async function limitSpill(path: string): Promise<void> {
      const over = await clickhouse.query(`
        SELECT 1 FROM system.processes
        WHERE ${writesTo(path)} AND ProfileEvents['ExternalProcessingCompressedBytesTotal'] > ${mostSpilled}`);
      if (over.length > 0) closing.abort(new ResultTooLargeError(`Its temporary files are over ${mostSpilled} bytes`));
    }
    const write = (path: string) =>
      streams.add(async () => {
        stopped.throwIfAborted();
        const client = await connect({ ...STREAM_SETTINGS, ...settings });
        const query = `${statement}\nINTO OUTFILE ${literal(path)} APPEND FORMAT ${format}`;
        const watch = mostSpilled
          ? setInterval(() => void limitSpill(path).catch(() => {}), SPILL_WATCH_MS)
          : undefined;
        await client.command({ query }).finally(() => {
          clearInterval(watch);
          return disconnect(client);
        });
      });
    const stop = (path: string) => clickhouse.command(`KILL QUERY WHERE ${writesTo(path)} ASYNC`);
    stopsOfStreams.add(closing);
    try {
      yield* streamThroughPipe({ write, stop }, stopped);
    } finally {
      stopsOfStreams.delete(closing);
    }
  }

  const queryRestricted: ClickHouse['queryRestricted'] = async (sql, format, request) => {
    const answer = await clickhouse.queryRestricted(sql, format, request);
    return JSON_WITH_TOTALS.test(format) ? withHeadFirst(answer) : answer;
  };
  return exitOnTornWrites({ ...clickhouse, stream, queryRestricted }, folder);
}

// In hex, so that a statement with this condition does not find itself.
const writesTo = (path: string) => `position(query, unhex('${Buffer.from(path).toString('hex')}')) > 0`;

/** Rows that come inside a statement are copied and scanned several times, which makes a large insert a third slower. */
async function insertingThroughFiles(folder: string) {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder);
  return async (client: ClickHouseClient, table: string, jsonLines: Buffer): Promise<void> => {
    const path = join(folder, randomUUID());
    // The engine reads a path as a pattern, and one that matches nothing inserts nothing.
    const pattern = path.replace(/[{}\\]/g, '?');
    try {
      writeFileSync(path, jsonLines);
      await client.command({ query: `INSERT INTO ${table} FROM INFILE ${literal(pattern)} FORMAT JSONEachRow` });
    } finally {
      rmSync(path, { force: true });
    }
  };
}

const INSERT = /^(\s|--.*\n)*INSERT /;
const PLACEHOLDER = /\{(\w+): *([^{}]+)\}/g;

/** Binds as the engine would, if every value is a whole number or a truth value, which need no quoting. */
function withNumbersInPlace(sql: string, parameters: QueryParameters): string | undefined {
  const isPlain = (value: unknown) => typeof value === 'boolean' || Number.isSafeInteger(value);
  const arePlain = [...sql.matchAll(PLACEHOLDER)].every(
    ([, name = '', type = '']) => isPlain(parameters[name]) && /^(U?Int\d+|Bool)$/.test(type),
  );
  if (!arePlain) return undefined;
  return sql.replace(PLACEHOLDER, (_, name: string, type: string) => `_CAST('${String(parameters[name])}', '${type}')`);
}

/**
 * chdb runs statements with parameters one at a time. So they wait for their turn without holding a connection, and the
 * long inserts of the fold and the library, whose parameters are numbers, run beside them.
 */
function takingTurnsToBind(engine: Omit<ClickHouse, 'stream'>): Omit<ClickHouse, 'stream'> {
  const turns = new PQueue({ concurrency: 1 });
  const inTurn = <Result>(parameters: QueryParameters, run: () => Promise<Result>) =>
    Object.keys(parameters).length > 0 ? turns.add(run) : run();
  return {
    ...engine,
    query: (sql, parameters = {}) => inTurn(parameters, () => engine.query(sql, parameters)),
    queryBinary: (sql, parameters = {}) => inTurn(parameters, () => engine.queryBinary(sql, parameters)),
    command(sql, parameters = {}) {
      const unbound = INSERT.test(sql) && withNumbersInPlace(sql, parameters);
      return unbound ? engine.command(unbound) : inTurn(parameters, () => engine.command(sql, parameters));
    },
  };
}

const JSON_WITH_TOTALS = /^JSON((Compact)?(Strings)?|ColumnsWithMetadata)$/;

/** Where there are totals but no rows, chdb prints the head of the document after the totals. */
function withHeadFirst(document: Buffer): Buffer {
  const head = document.indexOf('{\n\t"meta"');
  if (head <= 0) return document;
  const tail = document.indexOf(',\n\n\t"rows"', head);
  return Buffer.concat([document.subarray(head, tail), document.subarray(0, head), document.subarray(tail)]);
}

const setStatement = (settings: ClickHouseSettings) =>
  `SET ${Object.entries(settings)
    .map(([name, value]) => `${name} = ${literal(String(value))}`)
    .join(', ')}`;

/** Lends each client to one query at a time, which is all that an embedded connection can run. */
function poolOf(idle: ClickHouseClient[]): WithClient {
  const queue = new PQueue({ concurrency: idle.length });
  return (use) =>
    queue.add(async () => {
      const client = idle.pop() as ClickHouseClient;
      try {
        return await use(client);
      } catch (error) {
        // chdb keeps what a failed query had already printed, and would put it before the next one's answer.
        await client.command({ query: 'SELECT 1' }).catch(() => undefined);
        throw error;
      } finally {
        idle.push(client);
      }
    });
}

const FAILED_WRITES = "SELECT value FROM system.events WHERE event = 'WriteBufferFromFileDescriptorWriteFailed'";
// A merge fails in the background. This finds that well before `old_parts_lifetime` removes the parts that it read.
const CHECK_EVERY_MS = 2 * SECOND;

/**
 * When a write to a file fails, as on a full disk, chdb only counts it: the insert or merge succeeds, and leaves a part
 * that cannot be read. Only a start sets such a part aside, so the process ends before anything relies on it.
 */
function exitOnTornWrites(clickhouse: ClickHouse, folder: string): ClickHouse {
  async function check(): Promise<void> {
    if ((await clickhouse.query(FAILED_WRITES)).length === 0) return;
    try {
      // Renaming works on a full disk, where writing a new file would not.
      renameSync(join(folder, UNFLUSHED), join(folder, LOST));
      writeSync(
        2,
        `crawlbook: The embedded ClickHouse cannot go on: a write to ${folder} failed, as on a full disk. Mend that and start again.\n`,
      );
    } finally {
      exitWithoutClosing();
    }
  }

  let checking: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    checking ??= Promise.allSettled([check()]).then(() => (checking = undefined));
  }, CHECK_EVERY_MS).unref();

  return {
    ...clickhouse,
    async command(sql, parameters, { isFollowed = false } = {}) {
      const running = clickhouse.command(sql, parameters);
      await (isFollowed ? running.catch(() => running.finally(check)) : running.finally(check));
    },
    insert: (table, jsonRows) => clickhouse.insert(table, jsonRows).finally(check),
    async close() {
      clearInterval(timer);
      await Promise.allSettled([checking, check()]);
      await clickhouse.close();
    },
  };
}

/**
 * This file holds the machine's boot id while the engine runs. Finding another boot's id in it means a power cut, which
 * loses unflushed writes. Finding the same id means that only the process was killed, which loses none.
 */
const UNFLUSHED = 'unflushed-in-boot';
/** This file stays until the lost writes have been repaired, however many starts that takes. */
const LOST = 'lost-writes';
const BOOT_ID = '/proc/sys/kernel/random/boot_id';

/** Call it before writing to the folder. Where boots have no id, as on macOS, any unclean stop counts as a power cut. */
async function beginUnflushedWrites(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  const marker = join(folder, UNFLUSHED);
  const boot = existsSync(BOOT_ID) ? await readFile(BOOT_ID, 'utf8') : null;
  if (existsSync(marker)) {
    if ((await readFile(marker, 'utf8')) === boot) return;
    await rename(marker, join(folder, LOST));
  }
  await writeFile(marker, boot ?? '');
  for (const path of [marker, folder, dirname(folder)]) await flush(path);
}

async function endUnflushedWrites(folder: string): Promise<void> {
  await flushTree(folder);
  await rm(join(folder, UNFLUSHED), { force: true });
  await flush(folder);
}

export const hasLostWrites = (folder: string): boolean => existsSync(join(folder, LOST));

export const forgetLostWrites = (folder: string): Promise<void> => rm(join(folder, LOST));
