import { afterAll, beforeAll, expect, test } from 'vitest';
import { createLoad } from '../support/faults/load.ts';
import { serviceProcess } from '../support/faults/service-process.ts';
import { startOwnServers } from '../support/outages/own-servers.ts';
import { ndjson } from '../support/reports.ts';

const PATIENCE = { timeout: 90_000, interval: 200 };
const CODES = { postgres: 'DATABASE_UNAVAILABLE', log: 'LOG_UNAVAILABLE', clickhouse: 'WAREHOUSE_UNAVAILABLE' };

let servers, service, load;

beforeAll(async () => {
  servers = await startOwnServers();
  service = serviceProcess({ config: servers.config });
  await service.start();
  load = await createLoad(service);
}, 240_000);
afterAll(async () => {
  await service?.kill();
  await servers?.dispose();
});

const storesDown = async () => (await (await fetch(`${service.url}/readyz`)).json()).error?.details.down ?? [];
const reportAgain = () => service.call('POST', '/worker/reports', ndjson(load.acknowledged.slice(0, 1)));
const listPlatforms = () => service.call('GET', '/platforms');
const readOverview = () => service.call('GET', '/overview');
const runSql = () => service.call('POST', '/sql', { query: 'SELECT count() FROM task_run' });
const openPage = () =>
  fetch(`${service.url}/inbox`, { headers: { authorization: 'Bearer unknown' }, redirect: 'manual' });
const sync = () => service.call('POST', '/system/sync');

function expectRefusal({ status, headers, body }, store) {
  expect([status, headers?.get('retry-after'), body?.error?.code]).toEqual([503, '5', CODES[store]]);
  expect(JSON.stringify(body)).not.toContain('127.0.0.1');
}

async function moreAreAcknowledged() {
  const before = load.acknowledged.length;
  await expect.poll(() => load.acknowledged.length, PATIENCE).toBeGreaterThan(before);
}

async function underLoad(trouble) {
  load.refusals.length = 0;
  const stopSending = load.keepSending(service, 500);
  try {
    await moreAreAcknowledged();
    await trouble();
    await expect.poll(storesDown, PATIENCE).toEqual([]);
    await moreAreAcknowledged();
  } finally {
    await stopSending();
  }
  expect(load.refusals.filter(({ status }) => status !== 503)).toEqual([]);
  // A sync would do the background loops' work for them.
  await expect
    .poll(async () => (await service.call('GET', '/monitoring')).body, PATIENCE)
    .toMatchObject({ log_lag: { scheduler: 0, warehouse: 0 }, waiting_run_count: 0, log_gap_count: 0 });
  await load.expectExact();
}

test('ends the wait for servers that freeze, and goes on when they thaw', { timeout: 240_000 }, () =>
  underLoad(async () => {
    const { postgres, log, clickhouse } = servers.stores;
    try {
      await Promise.all([log.signal('SIGSTOP'), clickhouse.signal('SIGSTOP')]);
      // These two need Postgres first, so it freezes only after their answers.
      const [reported, overview] = await Promise.all([reportAgain(), readOverview()]);
      expectRefusal(reported, 'log');
      expectRefusal(overview, 'clickhouse');
      await expect.poll(storesDown, PATIENCE).toEqual(['log', 'clickhouse']);
      await postgres.signal('SIGSTOP');
      expectRefusal(await listPlatforms(), 'postgres');
      expect(await storesDown()).toEqual(['postgres', 'log', 'clickhouse']);
    } finally {
      await Promise.all([postgres, log, clickhouse].map((server) => server.signal('SIGCONT')));
    }
  }),
);

test.for([
  { store: 'postgres', refused: [reportAgain, listPlatforms, readOverview, sync], served: [openPage] },
  { store: 'clickhouse', refused: [readOverview, runSql, sync], served: [reportAgain, listPlatforms] },
  { store: 'log', refused: [reportAgain, sync], served: [listPlatforms, readOverview] },
])(
  'names $store while it is stopped, and recovers when it starts',
  { timeout: 240_000 },
  ({ store, refused, served }) =>
    underLoad(async () => {
      await servers.stores[store].stop();
      try {
        await expect.poll(storesDown, PATIENCE).toEqual([store]);
        for (const reply of await Promise.all(refused.map((ask) => ask()))) expectRefusal(reply, store);
        for (const ask of served) expect((await ask()).status).toBeLessThan(300);
        expect((await fetch(`${service.url}/healthz`)).status).toBe(200);
      } finally {
        await servers.stores[store].start();
      }
    }),
);
