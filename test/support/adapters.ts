import { randomBytes } from 'node:crypto';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createClient } from '@clickhouse/client';
import { Kafka, logLevel } from 'kafkajs';
import pg from 'pg';

export const isOnServers = process.env.TEST_ADAPTERS === 'servers';

const temporaryFolder = () => mkdtempSync(join(tmpdir(), 'crawlbook-test-'));
const remove = (folder) => rmSync(folder, { recursive: true, force: true });

/**
 * Empty storage of the kind that this test project runs on, as the service's configuration names it. Embedded stores
 * come migrated.
 */
export async function provisionStorage({ onServers = isOnServers, isWarehouseMigrated = true } = {}) {
  const dataDir = temporaryFolder();
  if (!onServers) {
    const postgres = process.env.TEST_PGLITE_CLUSTER;
    const clickhouse = isWarehouseMigrated && process.env.TEST_EMPTY_WAREHOUSE;
    // ClickHouse links to its databases by relative paths, which must stay so to point into the copy.
    for (const [name, folder] of Object.entries({ postgres, clickhouse }))
      if (folder) cpSync(folder, join(dataDir, name), { recursive: true, verbatimSymlinks: true });
    return { config: { dataDir, kafkaTopic: 'crawlbook.run-reports' }, dispose: async () => remove(dataDir) };
  }

  const name = `crawlbook_test_${randomBytes(6).toString('hex')}`;
  const clickhouseServer = process.env.TEST_CLICKHOUSE_URL;
  await onPostgres(`CREATE DATABASE ${name}`);
  await onClickHouse(clickhouseServer, `CREATE DATABASE ${name}`);
  return {
    config: {
      dataDir,
      databaseUrl: withDatabase(process.env.TEST_DATABASE_URL, name),
      clickhouseUrl: withDatabase(clickhouseServer, name),
      kafkaBrokers: kafkaBrokers(),
      kafkaTopic: name,
    },
    async dispose() {
      await onPostgres(`DROP DATABASE ${name} WITH (FORCE)`);
      await onClickHouse(clickhouseServer, `DROP DATABASE ${name}`);
      await withKafkaAdmin(async (admin) => {
        const topics = (await admin.listTopics()).filter((topic) => topic.startsWith(name));
        if (topics.length > 0) await admin.deleteTopics({ topics });
      });
      remove(dataDir);
    },
  };
}

const kafkaBrokers = () => process.env.TEST_KAFKA_BROKERS.split(',');

/** A client of the test broker, for acting as another producer or as its administrator. */
export const testKafka = () => new Kafka({ brokers: kafkaBrokers(), logLevel: logLevel.NOTHING });

export async function withKafkaAdmin(use) {
  const admin = testKafka().admin();
  await admin.connect();
  return use(admin).finally(() => admin.disconnect());
}

const withDatabase = (url, name) => Object.assign(new URL(url), { pathname: name }).href;

async function onPostgres(sql) {
  const client = new pg.Client(process.env.TEST_DATABASE_URL);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

export async function onClickHouse(url, query) {
  const client = createClient({ url });
  await client.command({ query }).finally(() => client.close());
}
