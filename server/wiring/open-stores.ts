import { join } from 'node:path';
import type { Logger } from 'pino';
import { alertOfLostReports } from '../../people/notifications/lost-reports.ts';
import type { Clock } from '../../core/clock.ts';
import { refuseUnknownWarehouse } from '../../infra/migrations/applied-migrations.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import type { Database } from '../../infra/postgres/database.ts';
import { openEmbeddedClickHouse } from '../../infra/clickhouse/embedded.ts';
import { lockFolder } from '../../infra/files/folder-lock.ts';
import { openKafkaLog } from '../../infra/log/kafka/kafka-log.ts';
import type { Log } from '../../infra/log/log.ts';
import { migrateClickHouse, migratePostgres } from '../../infra/migrations/migrate.ts';
import { openPGlite } from '../../infra/postgres/embedded.ts';
import { openPostgres } from '../../infra/postgres/server.ts';
import { openServerClickHouse } from '../../infra/clickhouse/server.ts';
import type { Stores } from '../../infra/stores.ts';
import { openTableLog } from '../../infra/log/table/table-log.ts';
import type { Config } from './config.ts';
import { CLICKHOUSE_ADVICE, KAFKA_ADVICE, POSTGRES_ADVICE } from './connection-advice.ts';
import { guardDataFolder } from './guard-data-folder.ts';
import { readTls } from './read-tls.ts';
import { attempt } from '../../infra/process/startup-error.ts';
import type { Teardown } from '../../infra/process/teardown.ts';
import { sql } from '../../infra/postgres/sql.ts';

const inFolder = ({ dataDir }: Config) => `in ${dataDir} (CRAWLBOOK_DATA_DIR)`;
const usePostgres = (config: Config) => `use Postgres ${config.databaseUrl ? 'at DATABASE_URL' : inFolder(config)}`;
const useClickHouse = (config: Config) =>
  `use ClickHouse ${config.clickhouseUrl ? 'at CLICKHOUSE_URL' : inFolder(config)}`;

/** Opens and migrates each store, embedded or on its server, and leaves closing it to `teardown`. */
export async function openStores(config: Config, clock: Clock, logger: Logger, teardown: Teardown): Promise<Stores> {
  // Ahead of their use, which may come after minutes of migrating.
  if (config.clickhouseTls) await readTls('CLICKHOUSE_TLS', config.clickhouseTls);
  if (config.kafkaTls) await readTls('KAFKA_TLS', config.kafkaTls);
  await holdFolder(config, teardown);
  const db = await openDatabase(config, logger, teardown);
  const clickhouse = await openWarehouse(config, teardown);
  // First, so that data which is refused is left as it was.
  await attempt(useClickHouse(config), () => refuseUnknownWarehouse(clickhouse));
  await attempt(usePostgres(config), () => migratePostgres(db));
  await attempt(useClickHouse(config), () => migrateClickHouse(db, clickhouse));
  const log = await openLog(config, db, clock, logger, teardown);
  return guardDataFolder(config, { db, clickhouse, log, clock, logger });
}

/** Only an embedded store needs the data folder. */
export async function holdFolder({ dataDir, databaseUrl, clickhouseUrl }: Config, teardown: Teardown): Promise<void> {
  if (databaseUrl && clickhouseUrl) return;
  const lock = await attempt(`use the folder ${dataDir} (CRAWLBOOK_DATA_DIR)`, () => lockFolder(dataDir));
  teardown.add(() => lock.release());
}

export function openDatabase(config: Config, logger: Logger, teardown: Teardown): Promise<Database> {
  const { dataDir, databaseUrl } = config;
  async function connect() {
    const db = databaseUrl ? openPostgres(databaseUrl, logger) : await openPGlite(join(dataDir, 'postgres'));
    teardown.add(() => db.close());
    await db.query(sql`SELECT 1`);
    return db;
  }
  return attempt(usePostgres(config), connect, POSTGRES_ADVICE);
}

export async function openWarehouse(config: Config, teardown: Teardown): Promise<ClickHouse> {
  const { dataDir, clickhouseUrl, clickhouseTls } = config;
  const tls = clickhouseTls && (await readTls('CLICKHOUSE_TLS', clickhouseTls));
  async function connect() {
    const clickhouse = clickhouseUrl
      ? openServerClickHouse(clickhouseUrl, { tls })
      : await openEmbeddedClickHouse(join(dataDir, 'clickhouse'));
    teardown.add(() => clickhouse.close());
    await clickhouse.query('SELECT 1');
    return clickhouse;
  }
  return attempt(useClickHouse(config), connect, CLICKHOUSE_ADVICE);
}

export async function openLog(
  config: Config,
  db: Database,
  clock: Clock,
  logger: Logger,
  teardown: Teardown,
): Promise<Log> {
  const { kafkaBrokers } = config;
  const log = await (kafkaBrokers
    ? openKafka(kafkaBrokers, config, { db, clock, logger })
    : openTableLog(db, clock, logger));
  teardown.add(() => log.close());
  return log;
}

async function openKafka(
  brokers: string[],
  config: Config,
  { db, clock, logger }: Pick<Stores, 'db' | 'clock' | 'logger'>,
): Promise<Log> {
  const { kafkaTopic: topic, kafkaReplication: replication, kafkaTls, kafkaSasl: sasl } = config;
  if (sasl?.mechanism === 'plain' && !kafkaTls)
    logger.warn('Without KAFKA_TLS, the mechanism PLAIN sends KAFKA_SASL_PASSWORD unencrypted');
  const ssl = kafkaTls && (await readTls('KAFKA_TLS', kafkaTls));
  const settings = { brokers, topic, replication, ...(ssl && { ssl }), ...(sasl && { sasl }) };
  const open = () => openKafkaLog(settings, logger, { db, clock, alert: alertOfLostReports });
  return attempt('use Kafka at KAFKA_BROKERS', open, KAFKA_ADVICE);
}
