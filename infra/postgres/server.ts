import { randomUUID } from 'node:crypto';
import pg from 'pg';
import type { Logger } from 'pino';
import { SECOND } from '../../core/clock.ts';
import { COLUMN_PARSERS, type Database, type Transaction } from './database.ts';
import {
  BusyError,
  callers,
  impatientCaller,
  LOCK_WAIT_MS,
  retryWhileBusy,
  seeThrough,
  withinPatience,
} from './lock-waits.ts';
import { createNamedMutex } from '../named-mutex.ts';
import { watchForSilence } from '../outage.ts';
import { createPool, isAnswering, type Connection } from './pool.ts';

// Postgres ends a session that is silent for this long, so a holder that is frozen or cut off loses its locks.
const LOCK_LEASE_MS = 30 * SECOND;
const RENEWALS_IN_A_LEASE = 6;
// Through pg_settings, since Postgres 13 has no such setting.
const LOCK = `
  SELECT pg_advisory_lock(hashtextextended($1, 0)),
    (SELECT set_config(name, $2, false) FROM pg_settings WHERE name = 'idle_session_timeout')`;
const UNLOCK = 'SELECT pg_advisory_unlock_all(); RESET ALL';

// Of the pool's ten. The rest stay for crawlers, the log's readers, probes and pages, whatever these wait for.
const CONNECTIONS_FOR_CHANGES = 6;
// The fold, the readers and the other background jobs have nine locks between them. Requests can name any number.
const LOCK_CONNECTIONS = { all: 13, forRequests: 4 };
const END_LOCK_WAIT = `
  SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE application_name = $1 AND wait_event_type = 'Lock'`;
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
  const amongChanges = createNamedMutex(CONNECTIONS_FOR_CHANGES);
  const amongRequests = createNamedMutex(LOCK_CONNECTIONS.forRequests);
  const busyLocks = createNamedMutex();
  const renewals = new Map<string, () => Promise<unknown>>();

  async function holding<Result>(connection: Connection, name: string, work: () => Promise<Result>): Promise<Result> {
    await connection.query(LOCK, [name, String(lockLeaseMs)]);
    const inTurn = createNamedMutex();
    const renew = () => inTurn(name, () => connection.query('SELECT'));
    const renewing = setInterval(() => void renew().catch(() => undefined), lockLeaseMs / RENEWALS_IN_A_LEASE);
    renewals.set(name, renew);
    try {
      return await work();
    } finally {
      renewals.delete(name);
      clearInterval(renewing);
      await inTurn(name, () => connection.query(UNLOCK)).catch(connection.discard);
    }
  }

  const transact = <Result>(work: Work<Result>, settings = '') =>
    pool.lend(async ({ query, discard }) => {
      try {
        await query(`BEGIN; SET LOCAL idle_in_transaction_session_timeout = ${lockLeaseMs}; ${settings}`);
        const result = await work({ query, runScript: async (sql) => void (await query(sql)) });
        await query('COMMIT');
        return result;
      } catch (error) {
        await query('ROLLBACK').catch(discard);
        throw error;
      }
    });

  /** Each of its waits for a lock is short, and ends when the caller leaves. Work that is not waiting goes on. */
  async function transactBriefly<Result>(work: Work<Result>, left: AbortSignal): Promise<Result> {
    // Unlike a process id, the name cannot pass to the connection's next user.
    const name = `crawlbook ${randomUUID()}`;
    const watching = setInterval(() => {
      if (left.aborted) pool.lend(({ query }) => query(END_LOCK_WAIT, [name])).catch(() => undefined);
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
        ? withinPatience((giveUp) => amongChanges('', () => transactBriefly(work, caller.left), giveUp))
        : transact(work),
    );
  }

  const query: Database['query'] = (sql, values) =>
    // A lone statement can wait for a lock too.
    impatientCaller() ? transaction((tx) => tx.query(sql, values)) : pool.lend(({ query }) => query(sql, values));

  function exclusive<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const left = callers.getStore()?.left;
    // What holds such a lock is seen through, since others depend on it.
    const hold = () => lockPool.lend((connection) => holding(connection, name, () => seeThrough(work)));
    const inTurn = () => oneWaiterAtATime(name, hold, left);
    return left ? amongRequests('', inTurn, left) : inTurn();
  }

  return {
    query,
    transaction,
    exclusive,
    ping: async () => void (await query('SELECT')),
    async confirmLock(name) {
      const renew = renewals.get(name);
      if (!renew) throw new Error(`The lock ${name} is not held`);
      await renew();
    },
    close: async () => void (await Promise.all([pool.end(), lockPool.end()]).finally(watch.stop)),
  };
}
