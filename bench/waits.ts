// How long a crawler waits while an operator changes 100,000 sources. One crawler leases a task and reports it, over and
// over, and a supervisor asks /readyz. They go on until the warehouse has its copies, since that belongs to the action.
import { setTimeout as sleep } from 'node:timers/promises';
import { provisionStorage } from '../test/support/adapters.ts';
import { draftPackage, publishedPackage, QUERY_HEADER, upload } from '../test/support/packages.ts';
import { ndjson, report } from '../test/support/reports.ts';
import { deliver } from './support/deliver.ts';
import { median, timed } from './support/measure.ts';
import { startServer } from './support/server.ts';

const SOURCES = 100_000;
const CRAWLED_SOURCES = 3000;
const PAUSE_MS = 25;
const IDLE_MS = 2000;
const COUNTS = { candidate_count: 40, business_pass_count: 10, asset_write_count: 2 };

const USUAL_ACTIONS = ['bulk', 'rules'];

/** --only takes `embedded` or `servers`, and words of the actions to follow the import and its publish, such as `package`. */
export async function measure({ scale = 1, only = [] } = {}) {
  const count = Math.max(1, Math.round(SOURCES * scale));
  const places = only.filter((word) => ['embedded', 'servers'].includes(word));
  const words = only.filter((word) => !places.includes(word));
  const rows = [];
  for (const place of places.length > 0
    ? places
    : ['embedded', ...(process.env.TEST_DATABASE_URL ? ['servers'] : [])]) {
    const storage = place === 'servers' ? await provisionStorage({ onServers: true }) : undefined;
    const server = await startServer(storage && variablesOf(storage.config));
    try {
      rows.push(...(await measureActions(server, place, count, words.length > 0 ? words : USUAL_ACTIONS)));
    } finally {
      await server.stop();
      await storage?.dispose();
    }
  }
  return rows;
}

const variablesOf = (config) => ({
  DATABASE_URL: config.databaseUrl,
  KAFKA_BROKERS: config.kafkaBrokers.join(','),
  KAFKA_TOPIC: config.kafkaTopic,
  CLICKHOUSE_URL: config.clickhouseUrl,
});

async function measureActions(server, place, count, words) {
  const queries = Array.from({ length: CRAWLED_SOURCES }, (_, index) => ({ text: `due ${index}`, priority: 'high' }));
  await publishedPackage(server, { queries });
  const pack = await draftPackage(server);
  const lines = Array.from({ length: count }, (_, index) => `扣篮 best dunks ${index},youtube,normal,7,体育,球类,篮球`);
  const file = upload([QUERY_HEADER, ...lines].join('\n'));
  const { batch_id } = await server.ok('POST', `${pack.path}/queries:validate-import`, file);
  const publish = () => server.ok('POST', `${pack.path}/publish`, { confirm: true });
  const bulk = { filter: { package_id: pack.id }, changes: { schedule_period: 14 }, confirm: true };
  async function pauseIfRunning() {
    if ((await server.get(pack.path)).status !== 'paused')
      await server.ok('POST', `${pack.path}/pause`, { confirm: true });
    await server.sync();
  }
  const later = [
    { name: 'bulk change', act: () => server.ok('POST', '/sources:bulk-update', bulk) },
    {
      name: 'publish new rules',
      prepare: () => server.ok('PATCH', pack.path, { rules: { low_yield_threshold: 1 } }),
      act: publish,
    },
    { name: 'package pause', act: () => server.ok('POST', `${pack.path}/pause`, { confirm: true }) },
    {
      name: 'package resume',
      prepare: pauseIfRunning,
      act: () => server.ok('POST', `${pack.path}/resume`, { confirm: true }),
    },
    { name: 'package deletion', prepare: pauseIfRunning, act: () => server.ok('DELETE', `${pack.path}?confirm=true`) },
  ];
  const actions = [
    { name: 'import commit', act: () => server.ok('POST', `${pack.path}/queries:import`, { batch_id }) },
    { name: 'publish', act: publish },
    ...later.filter(({ name }) => words.some((word) => name.includes(word))),
  ];

  await whileCrawling(server, () => server.sync());
  console.log(`${place}, idle: ${summaryOf(await whileCrawling(server, () => sleep(IDLE_MS)))}`);
  const rows = [];
  for (const { name, prepare, act } of actions) {
    await prepare?.();
    const during = await whileCrawling(server, act);
    const copying = await whileCrawling(server, () => server.sync());
    console.log(`${place}, ${name}: ${summaryOf(during)}\n  then copying: ${summaryOf(copying)}`);
    const worst = Math.max(...during.waits, ...copying.waits);
    rows.push({
      work: `${place}: worst call against the ${name} of ${count.toLocaleString('en')}`,
      ours: worst,
      baseline: during.ms,
      unit: 'ms',
      ratio: during.ms / worst,
      target: '≥ 30×',
    });
  }
  return rows;
}

const summaryOf = ({ ms, waits, unready }) =>
  `${Math.round(ms)} ms. ${waits.length} calls, median ${Math.round(median(waits))} ms, ` +
  `worst ${Math.round(Math.max(...waits))} ms. /readyz ${unready === 0 ? 'stayed 200' : `failed ${unready} times`}.`;

async function whileCrawling(server, work) {
  const seen = { ms: undefined, waits: [], unready: 0 };
  async function repeat(step) {
    for (; seen.ms === undefined; await sleep(PAUSE_MS)) await step();
  }
  async function crawl() {
    let tasks;
    const lease = async () =>
      ({ items: tasks } = await server.ok('POST', '/worker/tasks:lease', { worker_id: 'w', limit: 1 }));
    seen.waits.push(await timed(lease));
    const reports = tasks.map((task) => report(task, Date.now(), { counts: COUNTS }));
    if (reports.length > 0) seen.waits.push(await timed(() => deliver(server, ndjson(reports))));
  }
  async function probe() {
    const reply = await fetch(`${server.url}/readyz`);
    await reply.arrayBuffer();
    if (reply.status !== 200) seen.unready++;
    await sleep(10 * PAUSE_MS);
  }
  const start = performance.now();
  await Promise.all([repeat(crawl), repeat(probe), work().finally(() => (seen.ms = performance.now() - start))]);
  return seen;
}
