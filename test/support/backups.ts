import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { pino } from 'pino';
import { afterAll, expect } from 'vitest';
import { DAY } from '../../core/clock.ts';
import { startService } from '../../server/wiring/service.ts';
import { runCli } from './cli.ts';
import { createClient } from './client.ts';
import { createClock } from './clock.ts';
import { failedChecks } from './expect-figures.ts';
import { PASSWORD } from './people.ts';
import { candidates, ndjson, report } from './reports.ts';
import { ADMIN_TOKEN } from './service.ts';

const STORED = fileURLToPath(new URL('../fixtures/stored/', import.meta.url));

/** What released versions stored, oldest first, each with the answers that its version gave. */
export const fixturesOf = (form) =>
  readdirSync(STORED)
    .filter((file) => file.endsWith(`.${form}.json`))
    .sort()
    .map((file) => ({
      name: file.replace(/\.json$/, ''),
      path: join(STORED, file.replace(/\.json$/, form === 'folder' ? '.tar.xz' : '')),
      expected: JSON.parse(readFileSync(join(STORED, file))),
    }));

/** Gives paths in a folder that goes when the file's tests end. */
export function useScratch() {
  const folder = mkdtempSync(join(tmpdir(), 'crawlbook-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (name = '') => join(folder, name);
}

export const variablesOf = (config) => ({
  CRAWLBOOK_DATA_DIR: config.dataDir,
  DATABASE_URL: config.databaseUrl ?? '',
  CLICKHOUSE_URL: config.clickhouseUrl ?? '',
  KAFKA_BROKERS: config.kafkaBrokers?.join(',') ?? '',
  KAFKA_TOPIC: config.kafkaTopic ?? '',
});

/** Runs a command with these stores as its settings. */
export const runOn = (config, args, service = { url: '' }) => runCli(service, args, { env: variablesOf(config) });

export async function withService(config, now, use) {
  const clock = createClock(new Date(now).toISOString());
  const settings = { host: '127.0.0.1', port: 0, adminToken: ADMIN_TOKEN, webhooks: 'off', ...config };
  const { stop, ...running } = await startService(settings, clock, pino({ level: 'error' }));
  const as = (token) => createClient(running.url, token);
  return use({ ...running, ...as(ADMIN_TOKEN), as, clock, now: clock.now }).finally(stop);
}

/** A later version may add fields, audit entries and kinds of notification, but must give all that the fixture's gave. */
export async function expectAnswers(service, { pages, queries }) {
  await service.sync();
  const { '/audit-log': auditLog, '/webhooks': webhooks, ...others } = pages;
  for (const [path, answer] of Object.entries(others)) expect(await service.get(path), path).toMatchObject(answer);
  expect(await service.list('/webhooks')).toMatchObject(
    webhooks.items.map((webhook) => ({ ...webhook, kinds: expect.arrayContaining(webhook.kinds) })),
  );
  const audit = new Map((await service.list('/audit-log')).map((entry) => [entry.audit_id, entry]));
  for (const entry of auditLog.items) expect(audit.get(entry.audit_id)).toMatchObject(entry);
  for (const [query, answer] of Object.entries(queries)) {
    const { columns, rows } = await service.ok('POST', '/sql', { query });
    const named = rows.map((row) => Object.fromEntries(row.map((cell, at) => [columns[at].name, cell])));
    expect(named, query).toMatchObject(answer);
  }
  expect(await failedChecks(service)).toEqual([]);

  const written = 'SELECT DISTINCT asset_key FROM asset_attribution ORDER BY 1';
  const { rows } = await service.ok('POST', '/sql', { query: 'SELECT asset_key FROM asset ORDER BY 1' });
  expect(rows).toEqual((await service.ok('POST', '/sql', { query: written })).rows);
  expect((await service.get('/library/changes')).items.length).toBeGreaterThanOrEqual(rows.length);
}

/** The old password and token work, tasks are leased and counted, and a late report revises a sealed day. */
export async function expectWorkToGoOn(service, { sample_worker_token }) {
  await service.as().ok('POST', '/session', { username: 'sample-operator', password: PASSWORD });
  const worker = service.as(sample_worker_token);
  service.clock.advance(DAY);
  await service.sync();
  const totalOf = async () => (await service.get('/overview')).library_total;
  const [total, revisions] = [await totalOf(), await service.list('/revisions')];

  const [task] = (await worker.ok('POST', '/worker/tasks:lease', { worker_id: 'sample', limit: 1 })).items;
  const [now, before] = [service.now(), service.now() - 3 * DAY];
  const reports = [
    report(task, now, { candidates: candidates(9000, 3, 4, now) }),
    report({ ...task, run_id: 'late' }, before, { candidates: candidates(9100, 2, 4, before) }),
  ];
  await worker.ok('POST', '/worker/reports', ndjson(reports));
  await service.sync();
  expect(await totalOf()).toBe(total + 5);
  expect(await service.list('/revisions')).toHaveLength(revisions.length + 1);
  const named = await service.ok('POST', '/sql', { query: 'SELECT count() FROM day_revision' });
  expect(named.rows).toEqual([[revisions.length + 1]]);
  const [{ count }] = await service.context.db.query('SELECT count(*) FROM operation_audit');
  expect((await service.ok('POST', '/sql', { query: 'SELECT count() FROM operation_audit' })).rows).toEqual([[count]]);
}

/** A digest of every table, taken without the backup's own code. */
export async function digestsOf({ db, clickhouse }) {
  const digests = {};
  const tables = await db.query(
    "SELECT schemaname || '.' || tablename AS name FROM pg_tables WHERE schemaname IN ('public', 'sampler')",
  );
  for (const { name } of tables) {
    const sql = `SELECT count(*) AS rows, md5(string_agg(md5(t::text), '' ORDER BY md5(t::text))) FROM ${name} t`;
    [digests[name]] = await db.transaction((tx) => tx.query('SET LOCAL timezone = UTC').then(() => tx.query(sql)));
  }
  digests.sequences = await db.query('SELECT sequencename, last_value FROM pg_sequences ORDER BY 1');
  digests.checks = await db.query(
    `SELECT conname::text AS name, convalidated::text AS state FROM pg_constraint WHERE contype = 'f'
     UNION ALL SELECT tgname::text, tgenabled::text FROM pg_trigger WHERE NOT tgisinternal ORDER BY 1, 2`,
  );
  const stored = await clickhouse?.query(
    "SELECT name, engine FROM system.tables WHERE database = currentDatabase() AND engine NOT LIKE '%View' AND engine != 'Null'",
  );
  for (const { name, engine } of stored ?? []) {
    const from = engine.includes('Replacing') ? `${name} FINAL` : name;
    const sql = `SELECT count() AS rows, toString(sum(cityHash64(toString(tuple(*))))) AS hash FROM ${from}`;
    [digests[name]] = await clickhouse.query(sql);
  }
  return digests;
}

export const SAMPLER_ROW = `
  INSERT INTO sampler.ratio_history (domain, sampled_at, kind, verdict, reason_code, ratio, render_count, effect)
  VALUES ('sample.test', '2026-03-10 04:00:00.123456+00', 'first', 'csr', 'SAMPLE', 0.1::float8 + 0.2, 1, 'none');
  INSERT INTO sampler.judgement_task (domain, kind, created_at, run_at) VALUES ('sample.test', 'signal', 'epoch', 'epoch')`;
