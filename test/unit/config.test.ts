import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { readConfig } from '../../src/cli/config.ts';
import { attempt } from '../../src/cli/startup-error.ts';
import { createTeardown } from '../../src/cli/teardown.ts';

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
  ['CRAWLBOOK_PUBLIC_URL', 'https://crawlbook.test/sub'],
  ['CRAWLBOOK_TRUSTED_PROXIES', 'true'],
  ['LOG_LEVEL', 'loud'],
])('%s=%s is refused by name, without its value', (name, value) => {
  expect(() => readConfig({ [name]: value })).toThrow(new RegExp(`^${name} must be (?!.*hunter2)`));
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
