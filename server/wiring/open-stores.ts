import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SecureContextOptions } from 'node:tls';
import type { Logger } from 'pino';
import type { Clock } from '../../core/clock.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { forgetLostWrites, hasLostWrites, openEmbeddedClickHouse } from '../../infra/clickhouse/embedded.ts';
import { openServerClickHouse } from '../../infra/clickhouse/server.ts';
import { diskOf, lockFolder, type Disk } from '../../infra/disk.ts';
import { attempt, StartupError, type Advice, type Teardown } from '../../infra/lifecycle.ts';
import { openKafkaLog } from '../../infra/log/kafka/kafka-log.ts';
import type { Log } from '../../infra/log/log.ts';
import { openTableLog } from '../../infra/log/table.ts';
import { migrateClickHouse, migratePostgres, refuseUnknownWarehouse } from '../../infra/migrations.ts';
import type { Database } from '../../infra/postgres/database.ts';
import { openPGlite } from '../../infra/postgres/embedded.ts';
import { openPostgres } from '../../infra/postgres/server.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { alertOfLostReports } from '../../people/notifications/inbox.ts';
import { remakeFromReports } from '../../warehouse/maintenance/rebuild.ts';
import type { Config, TlsFiles, TlsPrefix } from './config.ts';

const WRONG_NAME = /altnames/i;
const UNTRUSTED_SERVER = /self.signed certificate|unable to (verify|get)|certificate (has expired|is not yet valid)/i;
const CLIENT_REFUSED = /alert (bad certificate|certificate|unknown ca|handshake failure)|valid client certificate/i;

const POSTGRES_ADVICE: Advice = [
  [WRONG_NAME, "Use the host name that is in the server's certificate."],
  [UNTRUSTED_SERVER, 'Check sslrootcert in DATABASE_URL.'],
  [CLIENT_REFUSED, 'Check sslcert and sslkey in DATABASE_URL.'],
  [/no encryption|does not support SSL/, 'Check sslmode in DATABASE_URL.'],
];

const CLICKHOUSE_ADVICE: Advice = [
  [WRONG_NAME, "Use the host name that is in the server's certificate."],
  [UNTRUSTED_SERVER, 'Check CLICKHOUSE_TLS_CA_FILE.'],
  [CLIENT_REFUSED, 'Check CLICKHOUSE_TLS_CERT_FILE.'],
  [
    /socket hang up|ECONNRESET/,
    'Check whether the server wants https://, or a certificate in CLICKHOUSE_TLS_CERT_FILE.',
  ],
];

const KAFKA_ADVICE: Advice = [
  [WRONG_NAME, "Use the host names that are in the brokers' certificates."],
  [UNTRUSTED_SERVER, 'Check KAFKA_TLS_CA_FILE.'],
  [CLIENT_REFUSED, 'Check KAFKA_TLS_CERT_FILE.'],
  [/replication.factor/i, 'KAFKA_TOPIC_REPLICATION_FACTOR can be at most the number of brokers.'],
  [/SASL/, 'Check KAFKA_SASL_MECHANISM, KAFKA_SASL_USERNAME and KAFKA_SASL_PASSWORD.'],
  [
    /Closed connection|disconnected|ECONNRESET/,
    "Check that KAFKA_TLS and KAFKA_SASL_MECHANISM fit the brokers' listener.",
  ],
];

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

/** Looks after the embedded stores: mends lost writes, and takes no reports that the disk has no room for. */
async function guardDataFolder(config: Config, stores: Stores): Promise<Stores> {
  const { dataDir, databaseUrl, clickhouseUrl } = config;
  if (databaseUrl && clickhouseUrl) return stores;

  const warehouseFolder = join(dataDir, 'clickhouse');
  if (!clickhouseUrl && hasLostWrites(warehouseFolder)) {
    stores.logger.warn(
      'A power cut or a full disk has lost writes, so the figures are rebuilt from the stored reports',
    );
    await remakeFromReports(stores);
    await forgetLostWrites(warehouseFolder);
  }

  const disk = diskOf(dataDir);
  return { ...stores, disk, log: needingRoom(stores.log, disk) };
}

const needingRoom = (log: Log, disk: Disk): Log => ({
  ...log,
  async append(messages, options) {
    if (!options?.isFromReader) await disk.requireRoom();
    await log.append(messages, options);
  },
});

/** Reads and checks the files now. Left to the handshake, a wrong one would only show as a closed connection. */
async function readTls(prefix: TlsPrefix, files: TlsFiles): Promise<SecureContextOptions> {
  const { caFile, certFile, keyFile, keyPassword } = files;
  const authority = caFile ? { ca: await readCertificates(`${prefix}_CA_FILE`, caFile) } : {};
  if (!certFile || !keyFile) return authority;

  const cert = await readCertificates(`${prefix}_CERT_FILE`, certFile);
  const key = await attempt(`read ${prefix}_KEY_FILE`, () => {
    const pem = readFileSync(keyFile, 'utf8');
    try {
      return createPrivateKey({ key: pem, passphrase: keyPassword ?? '' });
    } catch (cause) {
      const reason = pem.includes('ENCRYPTED') ? `${prefix}_KEY_PASSWORD does not open it` : 'it holds no PEM key';
      throw new Error(`${reason}.`, { cause });
    }
  });
  if (!new X509Certificate(cert).checkPrivateKey(key))
    throw new StartupError(`${prefix}_KEY_FILE is not the key of the first certificate in ${prefix}_CERT_FILE.`);
  return { ...authority, cert, key: key.export({ type: 'pkcs8', format: 'pem' }) };
}

function readCertificates(variable: string, path: string): Promise<string> {
  return attempt(`read ${variable}`, () => {
    const pem = readFileSync(path, 'utf8');
    try {
      new X509Certificate(pem);
    } catch (cause) {
      throw new Error('it holds no PEM certificate.', { cause });
    }
    return pem;
  });
}
