import { resolve } from 'node:path';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { attempt, createTeardown, startOrClose, StartupError } from '../../infra/lifecycle.ts';
import { readConfig, requireSharedStores } from '../../server/wiring/config.ts';

test('an empty variable is unset, and the defaults stay on this machine', () => {
  expect(readConfig({ PORT: '', DATABASE_URL: ' ', KAFKA_BROKERS: '', CRAWLBOOK_ADMIN_TOKEN: '' })).toEqual({
    host: '127.0.0.1',
    port: 3000,
    dataDir: resolve('data'),
    kafkaTopic: 'crawlbook.run-reports',
    logLevel: 'info',
  });
});

test('values are read as people write them, and a flag wins over its variable', () => {
  const env = {
    HOST: '::1',
    PORT: '1',
    KAFKA_BROKERS: 'one:9092, two:9093',
    DATABASE_URL: 'postgres://ops@/crawlbook?host=/run/postgresql',
    CRAWLBOOK_PUBLIC_URL: 'https://Crawlbook.test/',
    CRAWLBOOK_TRUSTED_PROXIES: '10.0.0.0/8,::1',
    LOG_LEVEL: 'DEBUG',
  };
  expect(readConfig(env, { port: '2' })).toMatchObject({
    host: '::1',
    port: 2,
    kafkaBrokers: ['one:9092', 'two:9093'],
    databaseUrl: env.DATABASE_URL,
    publicUrl: 'https://crawlbook.test',
    trustedProxies: ['10.0.0.0/8', '::1'],
    logLevel: 'debug',
  });
  expect(() => readConfig({}, { port: 'x' })).toThrow('--port (PORT) must be');
});

test.each([
  ['HOST', 'localhost:3000'],
  ['PORT', '65536'],
  ['PORT', '1e3'],
  ['DATABASE_URL', 'mysql://ops:hunter2@db/x'],
  ['DATABASE_URL', 'postgres://ops:hunter2@db:port/x'],
  ['CLICKHOUSE_URL', 'tcp://ops:hunter2@db:9000'],
  ['KAFKA_BROKERS', 'one:9092,two'],
  ['KAFKA_TOPIC', 'a b'],
  ['KAFKA_TOPIC_REPLICATION_FACTOR', '0'],
  ['KAFKA_TOPIC_MIN_INSYNC_REPLICAS', 'all'],
  ['CRAWLBOOK_PUBLIC_URL', 'https://crawlbook.test/sub'],
  ['CRAWLBOOK_TRUSTED_PROXIES', 'true'],
  ['LOG_LEVEL', 'loud'],
  ['CRAWLBOOK_ROLES', 'api,worker'],
  ['CRAWLBOOK_STEP_RETENTION_DAYS', '0'],
  ['CRAWLBOOK_TASK_RETENTION_DAYS', '0'],
  ['CRAWLBOOK_HELD_RETENTION_DAYS', '1.5'],
  ['CRAWLBOOK_SQL_PORT', '65536'],
  ['KAFKA_TLS', 'true'],
  ['KAFKA_SASL_MECHANISM', 'GSSAPI'],
])('%s=%s is refused by name, without its value', (name, value) => {
  expect(() => readConfig({ [name]: value })).toThrow(new RegExp(`^${name} must be (?!.*hunter2)`));
});

test("the topic's replication is read, and refused if no report could be confirmed", () => {
  const env = { KAFKA_TOPIC_REPLICATION_FACTOR: '3', KAFKA_TOPIC_MIN_INSYNC_REPLICAS: '2' };
  expect(readConfig(env).kafkaReplication).toEqual({ factor: 3, minInSync: 2 });
  expect(() => readConfig({ ...env, KAFKA_TOPIC_MIN_INSYNC_REPLICAS: '4' })).toThrow('at least as large');
});

const KAFKA_BROKERS = 'one:9092';
test.each([
  [{ KAFKA_TLS: 'on' }, 'KAFKA_TLS needs KAFKA_BROKERS.'],
  [{ KAFKA_BROKERS, KAFKA_TLS: 'off', KAFKA_TLS_CA_FILE: 'a' }, 'KAFKA_TLS_CA_FILE needs KAFKA_TLS to be on or unset.'],
  [{ KAFKA_BROKERS, KAFKA_TLS_CERT_FILE: 'a' }, 'KAFKA_TLS_CERT_FILE needs KAFKA_TLS_KEY_FILE.'],
  [{ KAFKA_BROKERS, KAFKA_TLS_KEY_FILE: 'a' }, 'KAFKA_TLS_KEY_FILE needs KAFKA_TLS_CERT_FILE.'],
  [
    { KAFKA_BROKERS, KAFKA_SASL_PASSWORD: 'hunter2' },
    'KAFKA_SASL_PASSWORD needs KAFKA_SASL_MECHANISM and KAFKA_SASL_USERNAME.',
  ],
  [
    { CLICKHOUSE_URL: 'http://db', CLICKHOUSE_TLS_CA_FILE: 'a' },
    'CLICKHOUSE_TLS_CA_FILE needs an https:// address in CLICKHOUSE_URL.',
  ],
])('a security setting that would have no effect is refused: %j', (env, message) => {
  expect(() => readConfig(env)).toThrow(new StartupError(message));
});

test('a password that happens to be "off" is still a setting', () => {
  expect(() => readConfig({ KAFKA_BROKERS, KAFKA_SASL_PASSWORD: 'off' })).toThrow('needs KAFKA_SASL_MECHANISM');
});

test.each([
  [{}, 'Set DATABASE_URL and CLICKHOUSE_URL,'],
  [{ DATABASE_URL: 'postgres://db/x', KAFKA_BROKERS }, 'Set CLICKHOUSE_URL,'],
  [{ CLICKHOUSE_URL: 'http://db' }, 'Set DATABASE_URL,'],
])('only all roles together may use an embedded store: %j', (env, message) => {
  const check = (roles) => requireSharedStores(readConfig({ ...env, CRAWLBOOK_ROLES: 'ingest' }, { roles }));
  expect(() => check('api, api,scheduler')).toThrow(message);
  expect(() => check('ingest,api,scheduler')).not.toThrow();
});

test("a driver's failure is told in full, but for credentials", async () => {
  const causes = [new Error('refused http://ops:p@ss@db/x'), new Error('timed out')];
  await expect(attempt('connect', () => Promise.reject(new AggregateError(causes)))).rejects.toThrow(
    'Cannot connect: refused http://***@db/x; timed out',
  );
});

test('a teardown closes everything once, newest first, even past a failure', async () => {
  const closed = [];
  const teardown = createTeardown();
  teardown.add(() => closed.push('first'));
  teardown.add(() => Promise.reject(new Error('stuck')));
  teardown.add(() => closed.push('last'));
  await expect(teardown.run()).rejects.toThrow('Not everything closed');
  await expect(teardown.run()).rejects.toThrow('Not everything closed');
  expect(closed).toEqual(['last', 'first']);
});

test('a failed start closes what it opened, and gives its own reason even when closing fails too', async () => {
  const closed = [];
  const starting = startOrClose(pino({ level: 'silent' }), async (teardown) => {
    teardown.add(() => closed.push('first'));
    teardown.add(() => Promise.reject(new Error('Cannot close')));
    throw new Error('The port is taken');
  });
  await expect(starting).rejects.toThrow('The port is taken');
  expect(closed).toEqual(['first']);
});
