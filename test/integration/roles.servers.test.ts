import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { MINUTE } from '../../core/clock.ts';
import { diskOf } from '../../infra/disk.ts';
import { notify } from '../../people/notifications/inbox.ts';
import { buildApp } from '../../server/api/app.ts';
import { requestRemoval } from '../../server/demo/state.ts';
import { startService } from '../../server/wiring/service.ts';
import { provisionStorage } from '../support/adapters.ts';
import { runCli } from '../support/cli.ts';
import { createClient } from '../support/client.ts';
import { createClock } from '../support/clock.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidates, ndjson, report } from '../support/reports.ts';
import { ADMIN_TOKEN } from '../support/service.ts';
import { logger } from '../support/storage.ts';

const clock = createClock();
const running = [];
let storage, config, postgres, api, scheduler, ingest, pack;

/** A way to Postgres that this file can cut without stopping the server, which others share. */
async function startRelay(databaseUrl) {
  const { hostname, port } = new URL(databaseUrl);
  const sockets = new Set();
  let isCut = false;
  const server = createTcpServer((near) => {
    if (isCut) return near.destroy();
    const far = connect(port, hostname);
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${server.address().port}` }).href,
    cut() {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    mend: () => void (isCut = false),
    close: () => server.close(),
  };
}

async function start(role, changes) {
  const service = await startService({ ...config, roles: [role], ...changes }, clock, logger);
  running.push(service);
  return { ...service, ...createClient(service.url, ADMIN_TOKEN) };
}
const stopAll = () => Promise.all(running.splice(0).map((service) => service.stop()));
const eventually = (read) => expect.poll(read, { timeout: 90_000, interval: 500 });
const ask = ({ url }, path, token = ADMIN_TOKEN) =>
  fetch(url + path, { headers: { authorization: `Bearer ${token}` } });

/** Each sample's value, under its name and labels as they are printed. */
async function scrape(service, token) {
  const reply = await ask(service, '/metrics', token);
  expect(reply.status).toBe(200);
  const samples = [...(await reply.text()).matchAll(/^(\w.*) (\S+)$/gm)];
  return Object.fromEntries(samples.map(([, series, value]) => [series, Number(value)]));
}
const lagOf = (reader) => `crawlbook_log_lag_messages{reader="${reader}"}`;
const ofQueries = (name) => `crawlbook_${name}{platform="youtube",source_type="query"}`;

beforeAll(async () => {
  storage = await provisionStorage();
  postgres = await startRelay(storage.config.databaseUrl);
  const dataDir = join(storage.config.dataDir, 'never-made');
  config = {
    ...storage.config,
    host: '127.0.0.1',
    port: 0,
    adminToken: ADMIN_TOKEN,
    databaseUrl: postgres.url,
    dataDir,
  };
  api = await start('api');
});
afterAll(async () => {
  await stopAll();
  postgres?.close();
  await storage?.dispose();
});

describe('each role in a service of its own', () => {
  test('api leases and accepts, and leaves the log unread', async () => {
    pack = await publishedPackage(api, { queries: ['dunk', 'layup', 'rebound'] });
    clock.advance(MINUTE);
    expect(await scrape(api)).toMatchObject({ [ofQueries('unserved_sources')]: 3 });
    const { items } = await api.ok('POST', '/worker/tasks:lease', { worker_id: 'w', limit: 2 });
    const reports = items.map((task, index) =>
      report(task, clock.now(), { candidates: candidates(index * 3, 3, 4, clock.now()) }),
    );
    await api.ok('POST', '/worker/reports', ndjson(reports));
    await api.call('POST', '/worker/reports', '{}');
    expect(await scrape(api)).toMatchObject({
      [lagOf('scheduler')]: 2,
      [lagOf('warehouse')]: 2,
      [ofQueries('running_tasks')]: 2,
      [ofQueries('due_tasks')]: 1,
      [ofQueries('due_task_age_seconds')]: 60,
      [ofQueries('unserved_sources')]: 0,
      'crawlbook_reports_accepted_total{origin="live"}': 2,
      'crawlbook_report_requests_refused_total{origin="live",status="400"}': 1,
      'crawlbook_report_requests_refused_total{origin="live",status="429"}': 0,
    });
  });

  test('scheduler closes the tasks and sends to webhooks', async () => {
    const receiver = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
    onTestFinished(() => receiver.close().closeAllConnections());
    await once(receiver, 'listening');
    const url = `http://127.0.0.1:${receiver.address().port}`;
    const { webhook_id } = await api.ok('POST', '/webhooks', { name: 'Chat', format: 'generic', url });
    const alert = { kind: 'quality_alert', data: { count: 2, reason_code: 'COUNTS_GROW', run_id: 'r' } };
    await api.context.db.transaction((tx) => notify(tx, { at: clock.now(), package_id: null, ...alert }));

    clock.advance(MINUTE);
    const delivered = once(receiver, 'request');
    scheduler = await start('scheduler');
    await delivered;
    await api.ok('DELETE', `/webhooks/${webhook_id}`);
    await eventually(() => scrape(api)).toMatchObject({
      [lagOf('scheduler')]: 0,
      [lagOf('warehouse')]: 2,
      [ofQueries('running_tasks')]: 0,
    });
  });

  test('ingest brings the figures, and carries out a rebuild that api was asked for', async () => {
    const figures = () => api.get(`${pack.path}/metrics`);
    ingest = await start('ingest');
    await eventually(figures).toMatchObject({ candidate_count: 6, asset_write_count: 6 });

    await api.ok('POST', '/system/rebuild', { confirm: true });
    await eventually(() => api.get('/system/rebuild')).toMatchObject({ rebuild: null });
    await api.ok(
      'POST',
      '/worker/reports',
      report(pack.sources[0], clock.now(), { candidates: candidates(9, 1, 4, clock.now()) }),
    );
    await api.sync();
    expect(await figures()).toMatchObject({ candidate_count: 7, asset_write_count: 7 });
  });

  test('all answer probes, only api serves the rest, and none makes a data folder', async () => {
    const paths = ['/healthz', '/readyz', '/metrics', '/api/v1/session', '/sign-in'];
    for (const service of [scheduler, ingest]) {
      const statuses = await Promise.all(paths.map(async (path) => (await ask(service, path)).status));
      expect([service.setupUrl, ...statuses]).toEqual([null, 200, 200, 200, 404, 404]);
      expect((await fetch(`${service.url}/metrics`)).status).toBe(401);
    }
    expect(existsSync(config.dataDir)).toBe(false);
    const admin = { username: 'admin', password: 'correct horse', token: api.setupUrl.split('=')[1] };
    expect((await createClient(api.url).call('POST', '/setup', admin)).status).toBe(201);
  });
});

describe('metrics', () => {
  test('requests are counted by pattern, so that no caller can add a series', async () => {
    for (const id of ['made-up-1', 'made-up-2']) {
      await api.call('GET', `/strategy-packages/${id}`);
      await api.call('PUT', `/${id}`);
    }
    const samples = await scrape(api);
    expect(Object.keys(samples).filter((series) => series.includes('made-up'))).toEqual([]);
    expect(samples).toMatchObject({
      'crawlbook_http_requests_total{method="GET",route="/api/v1/strategy-packages/:package_id",status="404"}': 2,
      'crawlbook_http_requests_total{method="other",route="unknown",status="404"}': 2,
      'crawlbook_http_request_duration_seconds_count{method="POST",route="/api/v1/worker/tasks:lease"}': 1,
    });
  });

  test('without Postgres, a token in steady use still scrapes, and sees what is down', async () => {
    const issue = (name) => api.ok('POST', '/tokens', { name, role: 'viewer' });
    const [steady, idle, revoked] = [await issue('steady'), await issue('idle'), await issue('revoked')];
    await scrape(api, idle.token);
    clock.advance(11 * MINUTE);
    await Promise.all([scrape(api, steady.token), scrape(ingest, steady.token), scrape(api, revoked.token)]);
    await api.ok('DELETE', `/tokens/${revoked.token_id}`);
    expect((await ask(api, '/metrics', revoked.token)).status).toBe(401);

    postgres.cut();
    onTestFinished(postgres.mend);
    const samples = await scrape(api, steady.token);
    expect(samples).toMatchObject({
      'crawlbook_store_up{store="postgres"}': 0,
      'crawlbook_store_up{store="clickhouse"}': 1,
    });
    expect(samples).not.toHaveProperty('crawlbook_fold_backlog_runs');
    await eventually(() => scrape(ingest, steady.token)).toHaveProperty(['crawlbook_loop_failures_total{loop="fold"}']);
    for (const { token } of [idle, revoked]) expect((await ask(api, '/metrics', token)).status).toBe(503);
    expect((await ask(api, '/api/v1/session', steady.token)).status).toBe(503);
  });

  test('the alerts and the manual name the metrics that are exported', async () => {
    const withDisk = await buildApp({ ...api.context, disk: diskOf(storage.config.dataDir) }, config);
    const { body } = await withDisk.inject({ url: '/metrics', headers: { authorization: `Bearer ${ADMIN_TOKEN}` } });
    const namesIn = (text) =>
      [...new Set(text.match(/\bcrawlbook_\w+/g).map((name) => name.replace(/_bucket$/, '')))].sort();
    const namesInFile = (path) => namesIn(readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8'));
    const exported = namesIn(body.match(/^# TYPE .*/gm).join('\n'));
    expect(exported).toEqual(expect.arrayContaining(namesInFile('examples/prometheus/alerts.yml')));
    expect(namesInFile('docs/admins/monitoring.md')).toEqual(exported);
    expect(body).toMatch(/^process_resident_memory_bytes \d+$/m);
  });
});

describe('with the log in Postgres', () => {
  test('--demo does not wait for the other roles, and they take up what it began', async () => {
    await stopAll();
    config.kafkaBrokers = undefined;
    api = await start('api', { demo: true });
    expect(await api.get('/demo')).toMatchObject({ status: 'loading', total_days: 30 });
    // A removal takes the same way as a load, at a fraction of the cost.
    await requestRemoval(api.context, 'tester');
    await api.ok(
      'POST',
      '/worker/reports',
      report(pack.sources[0], clock.now(), { candidates: candidates(20, 1, 4, clock.now()) }),
    );
    await Promise.all([start('scheduler'), start('ingest')]);
    await eventually(() => api.get('/demo')).toMatchObject({ status: 'absent' });
    await eventually(() => api.get(`${pack.path}/metrics`)).toMatchObject({ candidate_count: 8 });
  });
});

test('--worker is refused where the flag leaves out api', async () => {
  const env = { DATABASE_URL: config.databaseUrl, CLICKHOUSE_URL: config.clickhouseUrl, CRAWLBOOK_ROLES: 'api' };
  const { code, stderr } = await runCli({}, ['serve', '--roles', 'scheduler', '--worker'], { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining('--worker needs the role api')]);
});
