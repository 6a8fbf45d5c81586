import pg from 'pg';
import type { Logger } from 'pino';
import { COLUMN_PARSERS, type Database, type Queryable } from './database.ts';
import { createNamedMutex } from './named-mutex.ts';

const CONNECT_TIMEOUT_MS = 10_000;

export function openPostgres(url: string, logger: Logger): Database {
  const types = new pg.TypeOverrides();
  for (const [typeId, parse] of Object.entries(COLUMN_PARSERS)) types.setTypeParser(Number(typeId), parse);

  function createPool(): pg.Pool {
    const pool = new pg.Pool({ connectionString: url, types, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
    pool.on('error', (err) => logger.warn({ err }, 'An idle Postgres connection broke'));
    // A connection in use reports its failure through the running query; unheard, the event would end the process.
    pool.on('connect', (client) => client.on('error', () => undefined));
    return pool;
  }
  const pool = createPool();
  // Locks wait on connections of their own, so that they can never use up those that their holders need.
  const lockPool = createPool();
  const oneWaiterAtATime = createNamedMutex();

  return {
    ...queryableOf(pool),
    transaction: (work) =>
      bracket(pool, { enter: 'BEGIN', leave: 'COMMIT', abandon: 'ROLLBACK' }, (client) =>
        work({ ...queryableOf(client), runScript: async (sql) => void (await client.query(sql)) }),
      ),
    exclusive(name, work) {
      const enter = { text: 'SELECT pg_advisory_lock(hashtextextended($1, 0))', values: [name] };
      const leave = 'SELECT pg_advisory_unlock_all()';
      return oneWaiterAtATime(name, () => bracket(lockPool, { enter, leave, abandon: leave }, work));
    },
    close: async () => void (await Promise.all([pool.end(), lockPool.end()])),
  };
}

function queryableOf(connection: pg.Pool | pg.PoolClient): Queryable {
  return { query: async <Row>(sql: string, values?: unknown[]) => (await connection.query(sql, values)).rows as Row[] };
}

async function bracket<Result>(
  pool: pg.Pool,
  { enter, leave, abandon }: { enter: string | pg.QueryConfig; leave: string; abandon: string },
  work: (client: pg.PoolClient) => Promise<Result>,
): Promise<Result> {
  const client = await pool.connect();
  let isBroken = false;
  try {
    await client.query(enter);
    const result = await work(client);
    await client.query(leave);
    return result;
  } catch (error) {
    await client.query(abandon).catch(() => (isBroken = true));
    throw error;
  } finally {
    client.release(isBroken);
  }
}
