import { createPrivateKey } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { request as forward } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { pino } from 'pino';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createTeardown } from '../../infra/lifecycle.ts';
import { readSamplerConfig } from '../../sampler/commands/config.ts';
import { startSampler } from '../../sampler/commands/service.ts';
import { readConfig } from '../../server/wiring/config.ts';
import { openDatabase, openLog, openWarehouse } from '../../server/wiring/open-stores.ts';
import { startService } from '../../server/wiring/service.ts';
import { provisionStorage } from '../support/adapters.ts';
import { createClient } from '../support/client.ts';
import { createClock } from '../support/clock.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidates, report, send } from '../support/reports.ts';
import { ADMIN_TOKEN } from '../support/service.ts';

const { TEST_CERTIFICATES, TEST_KAFKA_SASL_BROKERS, TEST_KAFKA_MTLS_BROKERS } = process.env;
if (!TEST_CERTIFICATES) throw new Error('These tests need the TLS listeners of `.ci/servers start`.');
const PASSWORD = process.env.TEST_SERVER_PASSWORD;
const WRONG_PASSWORD = 'hunter2-is-wrong';
const file = (name) => join(TEST_CERTIFICATES, name);

const clock = createClock();
const said = [];
const logger = pino({ level: 'trace' }, { write: (line) => said.push(line) });
let storage;
let clickHouseOverTls;

/** The tests' ClickHouse has no TLS listener, so this ends TLS and checks certificates. Passwords are passed on. */
async function startTlsFront(target) {
  const [key, cert, ca] = ['server.key', 'server.crt', 'ca.crt'].map((name) => readFileSync(file(name)));
  const server = createServer({ key, cert, ca, requestCert: true, maxHeaderSize: 2 ** 20 }, (request, response) => {
    const { authorization, 'x-clickhouse-user': user, 'x-clickhouse-ssl-certificate-auth': byName } = request.headers;
    const isCertified = byName && !authorization && user === request.socket.getPeerCertificate().subject.CN;
    const headers = {
      'content-type': request.headers['content-type'] ?? 'text/plain',
      authorization: isCertified ? `Basic ${btoa(`crawlbook:${PASSWORD}`)}` : (authorization ?? 'none'),
    };
    const url = new URL(request.url, target);
    request.pipe(
      forward(url, { method: request.method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      ),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

beforeAll(async () => {
  storage = await provisionStorage();
  clickHouseOverTls = await startTlsFront(storage.config.clickhouseUrl);
});
afterAll(async () => {
  clickHouseOverTls?.close().closeAllConnections();
  await storage?.dispose();
});
afterEach(() => {
  const everything = said.splice(0).join('\n');
  for (const secret of [PASSWORD, WRONG_PASSWORD, 'PRIVATE KEY']) expect(everything).not.toContain(secret);
});

/** Opens one store as the variables say, and asks it something. */
async function reach(env, use) {
  const teardown = createTeardown();
  try {
    return await use(readConfig(env), teardown);
  } catch (error) {
    said.push(inspect(error, { depth: 5 }));
    throw error;
  } finally {
    await teardown.run();
  }
}

const postgresUrl = (user, parameters) => {
  const { host, pathname } = new URL(storage.config.databaseUrl);
  return `postgres://${user}@${host}${pathname}?${new URLSearchParams(parameters)}`;
};
const TRUSTING = { sslmode: 'verify-full', sslrootcert: file('ca.crt') };

describe('Postgres', () => {
  const IS_ENCRYPTED = 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()';
  const ask = (DATABASE_URL) =>
    reach({ DATABASE_URL }, async (config, teardown) =>
      (await openDatabase(config, logger, teardown)).query(IS_ENCRYPTED),
    );
  const signedIn = `crawlbook:${PASSWORD}`;

  test.each([
    ['a password', signedIn, TRUSTING],
    ['a certificate', 'client', { ...TRUSTING, sslcert: file('client.crt'), sslkey: file('client.key') }],
    ['no check of the server', signedIn, { sslmode: 'no-verify' }],
  ])('is reached with %s', async (_, user, parameters) => {
    expect(await ask(postgresUrl(user, parameters))).toEqual([{ ssl: true }]);
  });

  test.each([
    ['a wrong password', `crawlbook:${WRONG_PASSWORD}`, TRUSTING, /password authentication failed/],
    ['no TLS', signedIn, {}, /Check sslmode/],
    ['another authority', signedIn, { sslrootcert: file('stranger.crt') }, /Check sslrootcert/],
    // libpq would check nothing here, and the driver's next major version means to follow it.
    ['an unknown authority under sslmode=require', signedIn, { sslmode: 'require' }, /Check sslrootcert/],
    ['another name', signedIn, { ...TRUSTING, host: 'localhost' }, /host name/],
    ['a missing file', signedIn, { sslrootcert: file('absent.crt') }, /ENOENT.*absent\.crt/],
    ['no certificate', 'client', TRUSTING, /Check sslcert/],
  ])('%s is named', async (_, user, parameters, reason) => {
    const message = new RegExp(`^Cannot use Postgres at DATABASE_URL: .*${reason.source}`);
    await expect(ask(postgresUrl(user, parameters))).rejects.toThrow(message);
  });

  test('the sampler reaches it the same way', async () => {
    const config = readSamplerConfig({
      PORT: '0',
      CRAWLBOOK_DATA_DIR: storage.config.dataDir,
      DATABASE_URL: postgresUrl(signedIn, TRUSTING),
      // Never called, as no domain is submitted.
      SAMPLER_DOWNLOADER_URL: `https://127.0.0.1:${clickHouseOverTls.address().port}`,
    });
    const sampler = await startSampler(config, {}, clock, logger);
    onTestFinished(sampler.stop);
    expect(await sampler.context.db.query(IS_ENCRYPTED)).toEqual([{ ssl: true }]);
  });
});

const clickHouseUrl = (user) =>
  `https://${user}@127.0.0.1:${clickHouseOverTls.address().port}${new URL(storage.config.clickhouseUrl).pathname}`;
const CLICKHOUSE_TLS = {
  CLICKHOUSE_TLS_CA_FILE: file('ca.crt'),
  CLICKHOUSE_TLS_CERT_FILE: file('client.crt'),
  CLICKHOUSE_TLS_KEY_FILE: file('client.key'),
};

describe('ClickHouse', () => {
  const ask = (user, changes) =>
    reach({ CLICKHOUSE_URL: clickHouseUrl(user), ...CLICKHOUSE_TLS, ...changes }, async (config, teardown) =>
      String(await (await openWarehouse(config, teardown)).queryRestricted('SELECT 7', 'CSV')),
    );
  const presenting = (name) => ({
    CLICKHOUSE_TLS_CERT_FILE: name && file(`${name}.crt`),
    CLICKHOUSE_TLS_KEY_FILE: name && file(`${name}.key`),
  });

  test.each([`crawlbook:${PASSWORD}`, 'client'])('is reached by password or by certificate (%#)', async (user) => {
    expect(await ask(user)).toBe('7\n');
  });

  test('an encrypted key opens with its password only', async () => {
    const encrypted = { type: 'pkcs8', format: 'pem', cipher: 'aes-256-cbc', passphrase: PASSWORD };
    const CLICKHOUSE_TLS_KEY_FILE = join(storage.config.dataDir, 'encrypted.key');
    writeFileSync(CLICKHOUSE_TLS_KEY_FILE, createPrivateKey(readFileSync(file('client.key'))).export(encrypted));
    const askWith = (CLICKHOUSE_TLS_KEY_PASSWORD) =>
      ask('client', { CLICKHOUSE_TLS_KEY_FILE, CLICKHOUSE_TLS_KEY_PASSWORD });
    expect(await askWith(PASSWORD)).toBe('7\n');
    for (const wrong of [WRONG_PASSWORD, ''])
      await expect(askWith(wrong)).rejects.toThrow('CLICKHOUSE_TLS_KEY_PASSWORD does not open it');
  });

  test.each([
    ['a wrong password', {}, /at CLICKHOUSE_URL: crawlbook: Authentication failed/],
    ['an unknown authority', { CLICKHOUSE_TLS_CA_FILE: '' }, /Check CLICKHOUSE_TLS_CA_FILE/],
    ['no certificate', presenting(''), /CLICKHOUSE_TLS_CERT_FILE/],
    ["a stranger's certificate", presenting('stranger'), /CLICKHOUSE_TLS_CERT_FILE/],
    ['a missing file', { CLICKHOUSE_TLS_CA_FILE: file('absent.crt') }, /^Cannot read CLICKHOUSE_TLS_CA_FILE: ENOENT/],
    ['a key as authority', { CLICKHOUSE_TLS_CA_FILE: file('ca.key') }, /CA_FILE: it holds no PEM certificate/],
    ['a certificate as key', { CLICKHOUSE_TLS_KEY_FILE: file('client.crt') }, /KEY_FILE: it holds no PEM key/],
    ['the wrong key', { CLICKHOUSE_TLS_KEY_FILE: file('stranger.key') }, /^CLICKHOUSE_TLS_KEY_FILE is not the key/],
  ])('%s is named', async (_, changes, message) => {
    await expect(ask(`crawlbook:${WRONG_PASSWORD}`, changes)).rejects.toThrow(message);
  });
});

const BY_PASSWORD = {
  KAFKA_BROKERS: TEST_KAFKA_SASL_BROKERS,
  KAFKA_TLS_CA_FILE: file('ca.crt'),
  KAFKA_SASL_MECHANISM: 'SCRAM-SHA-512',
  KAFKA_SASL_USERNAME: 'crawlbook',
  KAFKA_SASL_PASSWORD: PASSWORD,
};
const WITHOUT_CERTIFICATE = { KAFKA_BROKERS: TEST_KAFKA_MTLS_BROKERS, KAFKA_TLS_CA_FILE: file('ca.crt') };

describe('Kafka', () => {
  const ask = (env) =>
    reach({ ...env, KAFKA_TOPIC: storage.config.kafkaTopic }, async (config, teardown) => {
      const db = await openDatabase(storage.config, logger, teardown);
      return (await openLog(config, db, clock, logger, teardown)).ping();
    });

  test('the whole service counts a report with every store behind TLS', async () => {
    const config = readConfig({
      PORT: '0',
      CRAWLBOOK_ADMIN_TOKEN: ADMIN_TOKEN,
      DATABASE_URL: postgresUrl(`crawlbook:${PASSWORD}`, TRUSTING),
      CLICKHOUSE_URL: clickHouseUrl('client'),
      KAFKA_TOPIC: storage.config.kafkaTopic,
      ...CLICKHOUSE_TLS,
      ...BY_PASSWORD,
    });
    const service = await startService(config, clock, logger);
    onTestFinished(service.stop);
    const client = createClient(service.url, ADMIN_TOKEN);
    const { path, sources } = await publishedPackage(client, { queries: ['dunk'] });
    await send(client, report(sources[0], clock.now(), { candidates: candidates(1, 3, 4, clock.now()) }));
    expect(await client.get(`${path}/metrics`)).toMatchObject({ candidate_count: 3, asset_write_count: 3 });
  });

  test.each([
    ['PLAIN', { ...BY_PASSWORD, KAFKA_SASL_MECHANISM: 'plain' }],
    ['SCRAM-SHA-256', { ...BY_PASSWORD, KAFKA_SASL_MECHANISM: 'SCRAM-SHA-256' }],
    [
      'a certificate',
      { ...WITHOUT_CERTIFICATE, KAFKA_TLS_CERT_FILE: file('client.crt'), KAFKA_TLS_KEY_FILE: file('client.key') },
    ],
  ])('is reached with %s', async (_, env) => {
    await expect(ask(env)).resolves.toBeUndefined();
  });

  // Side by side, since the driver retries some of these for seconds.
  test.concurrent.each([
    ['a wrong password', { ...BY_PASSWORD, KAFKA_SASL_PASSWORD: WRONG_PASSWORD }, 'KAFKA_SASL_PASSWORD'],
    [
      'a wrong PLAIN password',
      { ...BY_PASSWORD, KAFKA_SASL_MECHANISM: 'PLAIN', KAFKA_SASL_PASSWORD: WRONG_PASSWORD },
      'KAFKA_SASL_PASSWORD',
    ],
    ['no SASL', { ...WITHOUT_CERTIFICATE, KAFKA_BROKERS: TEST_KAFKA_SASL_BROKERS }, 'KAFKA_SASL_MECHANISM'],
    ['no TLS', { ...BY_PASSWORD, KAFKA_TLS_CA_FILE: '' }, 'KAFKA_TLS '],
    ['an unknown authority', { ...BY_PASSWORD, KAFKA_TLS_CA_FILE: '', KAFKA_TLS: 'on' }, 'KAFKA_TLS_CA_FILE'],
    ['no certificate', WITHOUT_CERTIFICATE, 'KAFKA_TLS_CERT_FILE'],
  ])('%s is named', async (_, env, variable) => {
    await expect(ask(env)).rejects.toThrow(new RegExp(`^Cannot use Kafka at KAFKA_BROKERS: .*Check .*${variable}`));
  });
});
