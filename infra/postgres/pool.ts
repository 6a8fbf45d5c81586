import pg from 'pg';
import type { Logger } from 'pino';
import { SECOND } from '../../core/clock.ts';
import type { Queryable } from './database.ts';
import type { Sql } from './sql.ts';
import { StoreDownError, type SilenceWatch } from '../outage.ts';

const CONNECT_TIMEOUT_MS = 10 * SECOND;
const KEEPALIVE_MS = 10 * SECOND;
// A broken connection, too many of them, a shutdown, an idle session's end, and a primary that has become a standby.
const OUTAGE_STATE = /^(08(?!P01)|53300|57P|25006)/;

export interface Connection {
  query: Queryable['query'];
  /** Has it closed rather than used again, which ends its transaction and frees its locks. */
  discard: () => void;
}

interface Pool {
  lend<Result>(use: (connection: Connection) => Promise<Result>): Promise<Result>;
  end(): Promise<void>;
}

/** Connections that report the loss of the server as a `StoreDownError`, in whichever way it shows. */
export function createPool(config: pg.PoolConfig, watch: SilenceWatch, logger: Logger): Pool {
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
    async query<Row>(statement: Sql | string, parameters?: unknown[]) {
      const { text, values } = typeof statement === 'string' ? { text: statement, values: parameters } : statement;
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
    async lend(use) {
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

/** On a connection of its own, since the pool's may all be busy. A refusal is an answer too. */
export async function isAnswering(config: pg.ClientConfig): Promise<boolean> {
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
