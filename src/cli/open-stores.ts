import { join } from 'node:path';
import type { Logger } from 'pino';
import type { Clock } from '../core/clock.ts';
import { openEmbeddedClickHouse } from '../storage/embedded-clickhouse.ts';
import { lockFolder } from '../storage/folder-lock.ts';
import { openKafkaLog } from '../storage/kafka-log.ts';
import { migrateClickHouse, migratePostgres } from '../storage/migrate.ts';
import { openPGlite } from '../storage/pglite-database.ts';
import { openPostgres } from '../storage/postgres-database.ts';
import { openServerClickHouse } from '../storage/server-clickhouse.ts';
import type { Stores } from '../storage/stores.ts';
import { openTableLog } from '../storage/table-log.ts';
import type { Config } from './config.ts';
import { attempt } from './startup-error.ts';
import type { Teardown } from './teardown.ts';

/** Opens and migrates each store, embedded or on its server, and leaves closing it to `teardown`. */
export async function openStores(config: Config, clock: Clock, logger: Logger, teardown: Teardown): Promise<Stores> {
  const { dataDir, databaseUrl, clickhouseUrl, kafkaBrokers, kafkaTopic } = config;
  const inFolder = `in ${dataDir} (CRAWLBOOK_DATA_DIR)`;

  const lock = await attempt(`use the folder ${dataDir} (CRAWLBOOK_DATA_DIR)`, () => lockFolder(dataDir));
  teardown.add(() => lock.release());

  const db = await attempt(`use Postgres ${databaseUrl ? 'at DATABASE_URL' : inFolder}`, async () => {
    const opened = databaseUrl ? openPostgres(databaseUrl, logger) : await openPGlite(join(dataDir, 'postgres'));
    teardown.add(() => opened.close());
    await migratePostgres(opened);
    return opened;
  });

  const clickhouse = await attempt(`use ClickHouse ${clickhouseUrl ? 'at CLICKHOUSE_URL' : inFolder}`, async () => {
    const opened = clickhouseUrl
      ? openServerClickHouse(clickhouseUrl)
      : await openEmbeddedClickHouse(join(dataDir, 'clickhouse'));
    teardown.add(() => opened.close());
    await migrateClickHouse(db, opened);
    return opened;
  });

  const log = kafkaBrokers
    ? await attempt('use Kafka at KAFKA_BROKERS', () =>
        openKafkaLog({ brokers: kafkaBrokers, topic: kafkaTopic }, logger),
      )
    : await openTableLog(db, clock, logger);
  teardown.add(() => log.close());

  return { db, clickhouse, log, clock, logger };
}
