import {
  ClickHouseLogLevel,
  createClient,
  type ClickHouseClient,
  type ClickHouseClientConfigOptions,
  type ClickHouseSettings,
} from '@clickhouse/client';
import {
  clickHouseOver,
  RESTRICTED_LIMITS,
  restrictedSettings,
  SETTINGS,
  type ClickHouse,
  type WithClient,
} from './clickhouse.ts';
import { SETTINGS_AFTER_POWER_CUT } from '../files/package-files.ts';
import { beginUnflushedWrites, endUnflushedWrites, hasLostWrites } from './power-cut.ts';
import { exitOnTornWrites } from './torn-writes.ts';

const DATABASE = 'crawlbook';
// Each running query holds one of Node's four pool threads, so one is always left for files and hashing.
const CONNECTIONS = 2;
const RESTRICTED_CONNECTIONS = 1;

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
  const clients: ClickHouseClient[] = [];

  async function openPool(size: number, settings: ClickHouseSettings): Promise<WithClient> {
    const idle: ClickHouseClient[] = [];
    while (idle.length < size) {
      // chdb types its connection by another copy of the client's declarations.
      const connection = createChdbConnection({
        path: folder,
      }) as unknown as ClickHouseClientConfigOptions['connection'];
      const client = createClient({ connection, log: { level: ClickHouseLogLevel.OFF } });
      clients.push(client);
      await client.command({ query: `CREATE DATABASE IF NOT EXISTS ${DATABASE}` });
      // Settings stick to an embedded connection, so they are sent once and never with a query.
      await client.command({ query: `USE ${DATABASE}`, clickhouse_settings: settings });
      idle.push(client);
    }
    return lenderOf(idle);
  }

  const withClient = await openPool(CONNECTIONS, SETTINGS);
  const withRestrictedClient = await openPool(RESTRICTED_CONNECTIONS, restrictedSettings(limits));
  first?.close();
  const clickhouse = clickHouseOver(withClient, withRestrictedClient, limits, async () => {
    await Promise.all(clients.map((client) => client.close()));
    await drainPending();
    await endUnflushedWrites(folder);
  });
  return exitOnTornWrites(clickhouse, folder);
}

// A connection runs one query at a time.
function lenderOf(idle: ClickHouseClient[]): WithClient {
  const waiting: ((client: ClickHouseClient) => void)[] = [];
  return async (use) => {
    const client = idle.pop() ?? (await new Promise<ClickHouseClient>((resolve) => waiting.push(resolve)));
    try {
      return await use(client);
    } catch (error) {
      // chdb keeps what a failed query had already printed, and would put it before the next one's answer.
      await client.command({ query: 'SELECT 1' }).catch(() => undefined);
      throw error;
    } finally {
      const next = waiting.shift();
      if (next) next(client);
      else idle.push(client);
    }
  };
}
