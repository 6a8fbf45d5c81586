import pg from 'pg';
import type { Logger } from 'pino';
import { SECOND } from '../core/clock.ts';
import { COLUMN_PARSERS, type Database } from './database.ts';
import { createNamedMutex } from './named-mutex.ts';
import { watchForSilence } from './outage.ts';
import { createPool, isAnswering, type Connection } from './postgres-pool.ts';

// Postgres ends a session that is silent for this long, so a holder that is frozen or cut off loses its locks.
const LOCK_LEASE_MS = 30 * SECOND;
const RENEWALS_IN_A_LEASE = 6;
// Through pg_settings, since Postgres 13 has no such setting.
const LOCK = `
  SELECT pg_advisory_lock(hashtextextended($1, 0)),
    (SELECT set_config(name, $2, false) FROM pg_settings WHERE name = 'idle_session_timeout')`;
const UNLOCK = 'SELECT pg_advisory_unlock_all(); RESET ALL';

export function openPostgres(url: string, logger: Logger, lockLeaseMs = LOCK_LEASE_MS): Database {
  const types = new pg.TypeOverrides();
  for (const [typeId, parse] of Object.entries(COLUMN_PARSERS)) types.setTypeParser(Number(typeId), parse);
  const config = { connectionString: url, types };

  const watch = watchForSilence('postgres', () => isAnswering(config));
  const pool = createPool(config, watch, logger);
  // Locks wait on connections of their own, so that they can never use up those that their holders need.
  const lockPool = createPool(config, watch, logger);
  const oneWaiterAtATime = createNamedMutex();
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

  return {
    query: (sql, values) => pool.lend((connection) => connection.query(sql, values)),
    transaction: (work) =>
      pool.lend(async ({ query, discard }) => {
        try {
          await query(`BEGIN; SET LOCAL idle_in_transaction_session_timeout = ${lockLeaseMs}`);
          const result = await work({ query, runScript: async (sql) => void (await query(sql)) });
          await query('COMMIT');
          return result;
        } catch (error) {
          await query('ROLLBACK').catch(discard);
          throw error;
        }
      }),
    exclusive: (name, work) =>
      oneWaiterAtATime(name, () => lockPool.lend((connection) => holding(connection, name, work))),
    async confirmLock(name) {
      const renew = renewals.get(name);
      if (!renew) throw new Error(`The lock ${name} is not held`);
      await renew();
    },
    close: async () => void (await Promise.all([pool.end(), lockPool.end()]).finally(watch.stop)),
  };
}
