import { randomUUID } from 'node:crypto';
import PQueue from 'p-queue';
import pg from 'pg';
import type { Logger } from 'pino';
import { SECOND } from '../../core/clock.ts';
import { createNamedMutex, enqueue } from '../queues.ts';
import { StoreDownError, watchForSilence, type SilenceWatch } from '../outage.ts';
import { COLUMN_PARSERS, type Database, type Queryable, type Transaction, type Statement } from './database.ts';
import {
  BusyError,
  callers,
  impatientCaller,
  LOCK_WAIT_MS,
  retryWhileBusy,
  runAsBackground,
  withLockTimeout,
} from './locks.ts';
import { raw, sql } from './sql.ts';

// Postgres ends a session that is silent for this long, so a holder that is frozen or cut off loses its locks.
const LOCK_LEASE_MS = 30 * SECOND;
const RENEWALS_IN_A_LEASE = 6;

// Operators' changes get six of the pool's ten connections. The rest stay free for crawlers, readers, probes and pages.
const CONNECTIONS_FOR_CHANGES = 6;
// The fold, the readers and the other background jobs have ten locks between them. Requests can name any number.
const LOCK_CONNECTIONS = { all: 14, forRequests: 4 };
const END_LOCK_WAIT_EVERY_MS = 200;
const LOCK_NOT_AVAILABLE = '55P03';
const CANCELLED = '57014';

type Work<Result> = (tx: Transaction) => Promise<Result>;

export function openPostgres(url: string, logger: Logger, lockLeaseMs = LOCK_LEASE_MS): Database {
  const types = new pg.TypeOverrides();
  for (const [typeId, parse] of Object.entries(COLUMN_PARSERS)) types.setTypeParser(Number(typeId), parse);
  const config = { connectionString: url, types };

  const watch = watchForSilence('postgres', () => isAnswering(config));
  const pool = createPool(config, watch, logger);
  // Locks wait on connections of their own, so that they can never use up those that their holders need.
  const lockPool = createPool({ ...config, max: LOCK_CONNECTIONS.all }, watch, logger);
  const oneWaiterAtATime = createNamedMutex();
  const changes = new PQueue({ concurrency: CONNECTIONS_FOR_CHANGES });
  const lockRequests = new PQueue({ concurrency: LOCK_CONNECTIONS.forRequests });
  const busyLocks = createNamedMutex();
  const renewals = new Map<string, () => Promise<unknown>>();

  async function holding<Result>(connection: Connection, name: string, work: () => Promise<Result>): Promise<Result> {
    // The lease is set through pg_settings, since Postgres 13 has no such setting.
    await connection.query(sql`
      SELECT pg_advisory_lock(hashtextextended(${name}, 0)),
        (SELECT set_config(name, ${String(lockLeaseMs)}, false) FROM pg_settings WHERE name = 'idle_session_timeout')`);
    const statements = new PQueue({ concurrency: 1 });
    const renew = () => statements.add(() => connection.query(sql`SELECT`));
    const renewing = setInterval(() => void renew().catch(() => undefined), lockLeaseMs / RENEWALS_IN_A_LEASE);
    renewals.set(name, renew);
    try {
      return await work();
    } finally {
      renewals.delete(name);
      clearInterval(renewing);
      await statements
        .add(() => connection.query(sql`SELECT pg_advisory_unlock_all(); RESET ALL`))
        .catch(connection.discard);
    }
  }

  const transact = <Result>(work: Work<Result>, settings = '') =>
    pool.lend(async ({ query, discard }) => {
      try {
        // SET takes no bound values.
        await query(raw(`BEGIN; SET LOCAL idle_in_transaction_session_timeout = ${lockLeaseMs}; ${settings}`));
        const result = await work({ query, runScript: async (script) => void (await query(raw(script))) });
        await query(sql`COMMIT`);
        return result;
      } catch (error) {
        await query(sql`ROLLBACK`).catch(discard);
        throw error;
      }
    });

  /** Each of its waits for a lock is short, and ends when the caller leaves. Work that is not waiting goes on. */
  async function transactBriefly<Result>(work: Work<Result>, left: AbortSignal): Promise<Result> {
    // Unlike a process id, the name cannot pass to the connection's next user.
    const name = `crawlbook ${randomUUID()}`;
    const endLockWait = sql`
      SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE application_name = ${name} AND wait_event_type = 'Lock'`;
    const watching = setInterval(() => {
      if (left.aborted) pool.lend(({ query }) => query(endLockWait)).catch(() => undefined);
    }, END_LOCK_WAIT_EVERY_MS);
    try {
      return await transact(work, `SET LOCAL lock_timeout = ${LOCK_WAIT_MS}; SET LOCAL application_name = '${name}'`);
    } catch (error) {
      const code = error instanceof pg.DatabaseError && error.code;
      if (code === CANCELLED) left.throwIfAborted();
      throw code === LOCK_NOT_AVAILABLE ? new BusyError() : error;
    } finally {
      clearInterval(watching);
    }
  }

  function transaction<Result>(work: Work<Result>): Promise<Result> {
    const caller = impatientCaller();
    return retryWhileBusy(busyLocks, () =>
      caller
        ? withLockTimeout((giveUp) => enqueue(changes, () => transactBriefly(work, caller.left), giveUp))
        : transact(work),
    );
  }

  const query: Database['query'] = (statement) =>
    // A lone statement can wait for a lock too.
    impatientCaller() ? transaction((tx) => tx.query(statement)) : pool.lend(({ query }) => query(statement));

  function exclusive<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const left = callers.getStore()?.left;
    // Work under such a lock goes on if its client leaves, since others depend on it.
    const hold = () => lockPool.lend((connection) => holding(connection, name, () => runAsBackground(work)));
    const inTurn = () => oneWaiterAtATime(name, hold, left);
    return left ? enqueue(lockRequests, inTurn, left) : inTurn();
  }

  return {
    query,
    transaction,
    exclusive,
    ping: async () => void (await query(sql`SELECT`)),
    async confirmLock(name) {
      const renew = renewals.get(name);
      if (!renew) throw new Error(`The lock ${name} is not held`);
      await renew();
    },
    close: async () => void (await Promise.all([pool.end(), lockPool.end()]).finally(watch.stop)),
  };
}

const CONNECT_TIMEOUT_MS = 10 * SECOND;
const KEEPALIVE_MS = 10 * SECOND;
// A broken connection, too many of them, a shutdown, an idle session's end, and a primary that has become a standby.
const OUTAGE_STATE = /^(08(?!P01)|53300|57P|25006)/;

interface Connection {
  query: Queryable['query'];
  /** Closes the connection instead of returning it to the pool, which ends its transaction and frees its locks. */
  discard: () => void;
}

/** Connections that report the loss of the server as a `StoreDownError`, in whichever way it shows. */
function createPool(config: pg.PoolConfig, watch: SilenceWatch, logger: Logger) {
  const pool = new pg.Pool({
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEPALIVE_MS,
    ...config,
  });
  const broken = new WeakSet<pg.PoolClient>();
  pool.on('error', (err) => logger.warn({ reason: err.message }, 'An idle Postgres connection broke'));
  pool.on('connect', (client) => client.on('error', () => broken.add(client)));

  async function connect(): Promise<pg.PoolClient> {
    let connecting: Promise<pg.PoolClient> | undefined;
    try {
      return await watch.guard(() => (connecting = pool.connect()));
    } catch (error) {
      // It may still come, after the wait for it was given up.
      void connecting?.then((client) => client.release()).catch(() => undefined);
      throw error instanceof StoreDownError ? error : new StoreDownError('postgres', error);
    }
  }

  const connectionOf = (client: pg.PoolClient): Connection => ({
    async query<Row>(statement: Statement) {
      const { text, values } = typeof statement === 'string' ? { text: statement, values: [] } : statement;
      try {
        if (broken.has(client)) throw new Error('The connection to Postgres was lost');
        return (await watch.guard(() => client.query(text, values))).rows as Row[];
      } catch (error) {
        const isOutage =
          error instanceof pg.DatabaseError
            ? OUTAGE_STATE.test(error.code ?? '')
            : error instanceof StoreDownError || broken.has(client);
        if (!isOutage) throw error;
        broken.add(client);
        throw error instanceof StoreDownError ? error : new StoreDownError('postgres', error);
      }
    },
    discard: () => void broken.add(client),
  });

  return {
    async lend<Result>(use: (connection: Connection) => Promise<Result>): Promise<Result> {
      const client = await connect();
      try {
        return await use(connectionOf(client));
      } finally {
        client.release(broken.has(client));
      }
    },
    end: () => pool.end(),
  };
}

/** Opens a connection of its own, since the pool's may all be busy. A server that refuses it is still answering. */
async function isAnswering(config: pg.ClientConfig): Promise<boolean> {
  const client = new pg.Client({ connectionTimeoutMillis: CONNECT_TIMEOUT_MS, ...config });
  client.on('error', () => undefined);
  try {
    await client.connect();
    return true;
  } catch (error) {
    return error instanceof pg.DatabaseError;
  } finally {
    void client.end();
  }
}
