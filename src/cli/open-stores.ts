import { join } from 'node:path';
import type { Logger } from 'pino';
import type { Clock } from '../core/clock.ts';
import { openEmbeddedClickHouse } from '../storage/embedded-clickhouse.ts';
import { lockFolder } from '../storage/folder-lock.ts';
import type { KafkaConnection } from '../storage/kafka-client.ts';
import { openKafkaLog } from '../storage/kafka-log.ts';
import { migrateClickHouse, migratePostgres } from '../storage/migrate.ts';
import { openPGlite } from '../storage/pglite-database.ts';
import { openPostgres } from '../storage/postgres-database.ts';
import { openServerClickHouse } from '../storage/server-clickhouse.ts';
import type { Stores } from '../storage/stores.ts';
import { openTableLog } from '../storage/table-log.ts';
import type { Config } from './config.ts';
import { CLICKHOUSE_ADVICE, KAFKA_ADVICE, POSTGRES_ADVICE } from './connection-advice.ts';
import { readTls } from './read-tls.ts';
import { attempt } from './startup-error.ts';
import type { Teardown } from './teardown.ts';

/** Opens and migrates each store, embedded or on its server, and leaves closing it to `teardown`. */
export async function openStores(config: Config, clock: Clock, logger: Logger, teardown: Teardown): Promise<Stores> {
  const { dataDir, databaseUrl, clickhouseUrl, kafkaTopic } = config;
  const clickhouseTls = config.clickhouseTls && (await readTls('CLICKHOUSE_TLS', config.clickhouseTls));
  const kafka = await kafkaConnectionOf(config, logger);
  const inFolder = `in ${dataDir} (CRAWLBOOK_DATA_DIR)`;

  if (!databaseUrl || !clickhouseUrl) {
    const lock = await attempt(`use the folder ${dataDir} (CRAWLBOOK_DATA_DIR)`, () => lockFolder(dataDir));
    teardown.add(() => lock.release());
  }

  const db = await attempt(
    `use Postgres ${databaseUrl ? 'at DATABASE_URL' : inFolder}`,
    async () => {
      const opened = databaseUrl ? openPostgres(databaseUrl, logger) : await openPGlite(join(dataDir, 'postgres'));
      teardown.add(() => opened.close());
      await migratePostgres(opened);
      return opened;
    },
    POSTGRES_ADVICE,
  );

  const clickhouse = await attempt(
    `use ClickHouse ${clickhouseUrl ? 'at CLICKHOUSE_URL' : inFolder}`,
    async () => {
      const opened = clickhouseUrl
        ? openServerClickHouse(clickhouseUrl, { tls: clickhouseTls })
        : await openEmbeddedClickHouse(join(dataDir, 'clickhouse'));
      teardown.add(() => opened.close());
      await migrateClickHouse(db, opened);
      return opened;
    },
    CLICKHOUSE_ADVICE,
  );

  const log = kafka
    ? await attempt(
        'use Kafka at KAFKA_BROKERS',
        () => openKafkaLog({ ...kafka, topic: kafkaTopic }, logger),
        KAFKA_ADVICE,
      )
    : await openTableLog(db, clock, logger);
  teardown.add(() => log.close());

  return { db, clickhouse, log, clock, logger };
}

async function kafkaConnectionOf(config: Config, logger: Logger): Promise<KafkaConnection | undefined> {
  const { kafkaBrokers: brokers, kafkaTls, kafkaSasl: sasl } = config;
  if (sasl?.mechanism === 'plain' && !kafkaTls)
    logger.warn('Without KAFKA_TLS, the mechanism PLAIN sends KAFKA_SASL_PASSWORD unencrypted');
  const ssl = kafkaTls && (await readTls('KAFKA_TLS', kafkaTls));
  return brokers && { brokers, ...(ssl && { ssl }), ...(sasl && { sasl }) };
}
