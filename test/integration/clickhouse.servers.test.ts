// What only a ClickHouse server has: users with grants, a limit on dropping, replicas and log tables.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { openServerClickHouse } from '../../infra/clickhouse/server.ts';
import { createTeardown } from '../../infra/lifecycle.ts';
import { eraseFigures } from '../../warehouse/maintenance/erase-figures.ts';
import { remakeFromReports } from '../../warehouse/maintenance/rebuild.ts';
import { deleteExpiredSteps } from '../../warehouse/maintenance/step-retention.ts';
import { asLeader } from '../../warehouse/write/fold.ts';
import { provisionStorage } from '../support/adapters.ts';
import { runOn, useScratch, withService } from '../support/backups.ts';
import { ADMIN_TOKEN } from '../support/client.ts';
import { failedChecks } from '../support/expect-figures.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidates, report, send } from '../support/reports.ts';

const NOW = '2026-03-10T12:00:00+08:00';
const OLD = '2026-03-01T12:00:00+08:00';
const PATIENCE = { timeout: 60_000, interval: 200 };
const pathOf = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const textOf = (path) => readFileSync(pathOf(path), 'utf8');

const scratch = useScratch();
const cleanup = createTeardown();
afterAll(cleanup.run);

async function emptyServers() {
  const { config, dispose } = await provisionStorage();
  cleanup.add(dispose);
  return config;
}

/** As a user of `.ci/clickhouse.xml`, to whom every table with a row is too large to drop. */
function signedIn(config, username) {
  const parts = { username, password: process.env.TEST_SERVER_PASSWORD, search: 'ch_max_table_size_to_drop=1' };
  return { ...config, clickhouseUrl: Object.assign(new URL(config.clickhouseUrl), parts).href };
}

let servers, admin, pack;
const as = (username, use, settings) => withService({ ...signedIn(servers, username), ...settings }, NOW, use);
const ingestedOf = async (service) =>
  (await service.get(`${pack.path}/metrics?from=2026-03-01&to=2026-03-10`)).ingested_count;

beforeAll(async () => {
  servers = await emptyServers();
  admin = openServerClickHouse(servers.clickhouseUrl);
  cleanup.add(admin.close);
});

const RUNAWAY = 'SELECT sum(sipHash64(number)) FROM numbers(10000000000000)';
const runaways = () =>
  admin.query(
    "SELECT 1 FROM system.processes WHERE current_database = currentDatabase() AND startsWith(query, '/* sql')",
  );

async function abandonQuery(service) {
  const leaving = new AbortController();
  const asked = fetch(`${service.url}/api/v1/sql`, {
    method: 'POST',
    headers: { authorization: `Bearer ${ADMIN_TOKEN}`, 'content-type': 'application/json' },
    body: JSON.stringify({ query: RUNAWAY }),
    signal: leaving.signal,
  });
  await expect.poll(runaways, PATIENCE).toHaveLength(1);
  leaving.abort();
  await expect(asked).rejects.toThrow();
}

test('the manual lists the grants that these tests run with', () => {
  const [user] = /<crawlbook>.*<\/crawlbook>/s.exec(textOf('.ci/clickhouse.xml'));
  const granted = user
    .match(/GRANT [^<]+/g)
    .map((grant) => `${grant.replace('crawlbook*', 'crawlbook')} TO crawlbook;`);
  expect(textOf('docs/admins/deployment.md').match(/^GRANT .*/gm)).toEqual(granted);
});

test('those grants are enough to count, rebuild and verify, however large the tables', () =>
  as('crawlbook', async (service) => {
    pack = await publishedPackage(service, { queries: ['dunk'] });
    await send(service, report(pack.sources[0], OLD, { candidates: candidates(1, 3, 4, OLD) }));
    const truncating = service.context.clickhouse.command('TRUNCATE TABLE write_fact');
    await expect(truncating).rejects.toMatchObject({ type: 'TABLE_SIZE_EXCEEDS_MAX_DROP_SIZE_LIMIT' });

    await service.ok('POST', '/sql', { query: 'SELECT * FROM source' });
    await remakeFromReports(service.context);
    await service.sync();
    expect(await service.get('/system/rebuild')).toEqual({ rebuild: null });
    expect([await ingestedOf(service), await failedChecks(service)]).toEqual([3, []]);
  }));

test('and to stop a query whose client has left', () =>
  as('crawlbook', async (service) => {
    await abandonQuery(service);
    const latest = "SELECT after_value ->> 'message' AS message FROM operation_audit WHERE action = 'sql.query'";
    await expect
      .poll(() => service.context.db.query(latest), PATIENCE)
      .toContainEqual({ message: expect.stringContaining('its client left') });
  }));

test('without the grants on system tables, monitoring and the log say which one is missing', () =>
  as(
    'underprivileged',
    async (service) => {
      vi.spyOn(service.context.logger, 'error').mockReturnValue();
      const warn = vi.spyOn(service.context.logger, 'warn');
      await expect
        .poll(async () => (await service.get('/monitoring')).retention_failure?.message, PATIENCE)
        .toMatch(/grant SELECT.* ON system\.mutations/);

      await abandonQuery(service);
      await expect.poll(() => warn.mock.calls[0]?.[0].err.message, PATIENCE).toMatch(/ON system\.processes/);
      await admin.command("KILL QUERY WHERE current_database = currentDatabase() AND startsWith(query, '/* sql') SYNC");
      expect(warn).toHaveBeenCalledTimes(1);
    },
    { stepRetentionDays: 3 },
  ));

test('with them, retention goes on and its failure is forgotten', () =>
  as('crawlbook', async (service) => {
    await expect.poll(async () => (await service.get('/monitoring')).retention_failure, PATIENCE).toBeNull();
    await expect.poll(() => deleteExpiredSteps(service.context.clickhouse), PATIENCE).toBe(true);
    expect(await admin.query('SELECT 1 FROM step_fact')).toEqual([]);
  }));

test('they are enough to back up, restore and erase too', async () => {
  const restored = signedIn(await emptyServers(), 'crawlbook');
  expect(await runOn(signedIn(servers, 'crawlbook'), ['backup', scratch('backup')])).toMatchObject({ code: 0 });
  expect(await runOn(restored, ['restore', scratch('backup')])).toMatchObject({ code: 0, stderr: '' });
  await withService(restored, NOW, async (service) => {
    expect(await ingestedOf(service)).toBe(3);
    await asLeader(service.context, () => eraseFigures(service.context, [pack.id]));
    expect(await ingestedOf(service)).toBe(0);
  });
});

test('every statement asks to see what other replicas have written', async () => {
  const sql = `SELECT value FROM system.settings
    WHERE name IN ('alter_sync', 'lightweight_deletes_sync', 'select_sequential_consistency') ORDER BY name`;
  expect(await admin.query(sql)).toEqual([{ value: '3' }, { value: '3' }, { value: '1' }]);
  expect(String(await admin.queryRestricted(sql, 'TSV'))).toBe('3\n3\n1\n');
});

test('a table that drops repeated inserts, as replicated ones do, drops none of ours', async () => {
  await admin.command(
    'CREATE TABLE repeated (n Int8) ENGINE MergeTree ORDER BY n SETTINGS non_replicated_deduplication_window = 100',
  );
  onTestFinished(() => admin.command('DROP TABLE repeated'));
  for (let round = 0; round < 2; round++) {
    await admin.insert('repeated', ['{"n":1}']);
    await admin.command('INSERT INTO repeated VALUES (1)');
  }
  expect(await admin.query('SELECT count() AS rows FROM repeated')).toEqual([{ rows: 4 }]);
});

test("Compose's ClickHouse keeps no log table that grows with every statement for over a week", async () => {
  const mount = /\.\/(\S+):\/etc\/clickhouse-server\/(config\.d\/\S+):ro/.exec(textOf('docker-compose.yml'));
  cpSync(pathOf(mount[1]), scratch(mount[2]));
  // Those that the image's own config.xml turns on.
  const logs = `query part error text trace metric asynchronous_metric query_metric query_thread query_views
    processors_profile opentelemetry_span background_schedule_pool`.split(/\s+/);
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  const settings = `<path>${scratch('data')}</path><listen_host>127.0.0.1</listen_host><http_port>${port}</http_port>`;
  writeFileSync(
    scratch('config.xml'),
    `<clickhouse>${settings}${logs.map((name) => `<${name}_log/>`).join('')}</clickhouse>`,
  );

  const [platform] = readdirSync(pathOf('node_modules/@chdb'));
  const words = [pathOf(`node_modules/@chdb/${platform}/libchdb.so`), scratch('config.xml')];
  const engine = spawn(pathOf('.ci/clickhouse-http'), words, { stdio: 'ignore' });
  const ended = once(engine, 'exit');
  const clickhouse = openServerClickHouse(`http://127.0.0.1:${port}`);
  onTestFinished(() => Promise.all([clickhouse.close(), engine.kill('SIGKILL'), ended]));
  await vi.waitFor(() => clickhouse.command('SYSTEM FLUSH LOGS'), PATIENCE);
  const sql = `SELECT name, extract(engine_full, 'TTL (.*) SETTINGS') AS ttl FROM system.tables
    WHERE database = 'system' AND engine = 'MergeTree' ORDER BY name`;
  expect(await clickhouse.query(sql)).toEqual(
    ['error_log', 'part_log', 'query_log'].map((name) => ({ name, ttl: 'event_date + toIntervalDay(7)' })),
  );
});

test('sources are sorted by their last run across 3,000 packages', () =>
  as('crawlbook', async (service) => {
    const copy = (table, ids) =>
      service.context.db.query(
        `INSERT INTO ${table} SELECT copy.* FROM ${table} original, generate_series(1, 3000) n,
           jsonb_populate_record(original, jsonb_build_object(${ids.map((id) => `'${id}', original.${id} || n`)})) copy`,
      );
    await copy('strategy_package', ['package_id', 'name']);
    await copy('crawl_query', ['package_id', 'query_id']);
    await copy('schedule_policy', ['schedule_policy_id', 'package_id', 'source_id']);
    const { items, next_page_token } = await service.get('/sources?sort=last_run&page_size=2');
    const { source_id } = pack.sources[0];
    expect(items.map((source) => source.source_id)).toEqual([source_id, `${source_id}1`]);
    const next = await service.get(`/sources?sort=last_run&page_size=1&page_token=${next_page_token}`);
    expect(next.items).toMatchObject([{ source_id: `${source_id}10` }]);
  }));
