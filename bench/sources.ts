// A package's Sources page in each order, at 100,000 sources beside 10,000. It runs embedded, and also on servers when
// the TEST_ variables are set. --only takes `embedded` or `servers`, and --keep keeps the embedded stores.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pino } from 'pino';
import { MINUTE, systemClock } from '../core/clock.ts';
import { FIGURE_SORTS } from '../core/contracts/lists.ts';
import { createTeardown } from '../infra/lifecycle.ts';
import { readConfig } from '../server/wiring/config.ts';
import { openStores } from '../server/wiring/open-stores.ts';
import { provisionStorage } from '../test/support/adapters.ts';
import { publishedPackage } from '../test/support/packages.ts';
import { report, send } from '../test/support/reports.ts';
import { nextVersion } from '../warehouse/write/state.ts';
import { keepForToday } from './pages/histories.ts';
import { COPY_QUERY, COPY_SCHEDULE } from './support/due-sources.ts';
import { median, timed } from './support/measure.ts';
import { startServer } from './support/server.ts';

const SOURCES = [10_000, 100_000];
const WARM_UPS = 2;
const REPEATS = 11;
const FOLDS = 5;
const TABS = 20;

// Two runs in the last 14 days for each source but every twentieth. No list reads a report, so only totals are made.
const RUN_TOTALS = `
  INSERT INTO run_total (package_id, business_day, started_at, run_id, report_id, source_type, source_id, platform,
    status, received_at, run_count, candidate_count, ingested_count, version)
  SELECT {package_id: String}, toDate(at), at, concat('run_', toString(number)), number + 1, 'query',
    concat({stem: String}, leftPad(lower(hex(n)), 8, '0')), 'youtube', 'succeeded', at, 1,
    20 + draw % 61, intDiv(draw, 61) % 20, {version: UInt64}
  FROM (
    SELECT number, 1 + intDiv(number, 2) AS n, cityHash64(number) AS draw,
      fromUnixTimestamp64Milli({newest: Int64} - toInt64(cityHash64('at', number) % (14 * 86400000))) AS at
    FROM numbers(2 * {copies: UInt64}) WHERE n % 20 > 0
  )`;
const ROLL_UP = `
  INSERT INTO touched_bucket (package_id, business_day, bucket, source_id, version)
  SELECT DISTINCT package_id, business_day, toStartOfFifteenMinutes(started_at), source_id, version FROM run_total`;

async function loadSources(env, { package_id, source_id }, copies) {
  const teardown = createTeardown();
  try {
    const stores = await openStores(readConfig(env), systemClock, pino({ level: 'error' }), teardown);
    const { db, clickhouse } = stores;
    for (const text of [COPY_QUERY, COPY_SCHEDULE]) await db.query({ text, values: [source_id, copies] });
    await db.query('DELETE FROM mirror_queue');
    const version = await nextVersion(stores);
    const stem = source_id.slice(0, -8);
    await clickhouse.command(RUN_TOTALS, { package_id, stem, copies, version, newest: Date.now() - MINUTE });
    await clickhouse.command(ROLL_UP);
    await db.query('UPDATE warehouse_state SET mark = version');
  } finally {
    await teardown.run();
  }
}

async function startWith(count, onServers, keep, teardown) {
  const { config, dispose } = await provisionStorage({ onServers });
  teardown.push(dispose);
  const folder = keep && !onServers ? join(keep, `sources-${count}`) : config.dataDir;
  const env = {
    CRAWLBOOK_DATA_DIR: folder,
    DATABASE_URL: config.databaseUrl ?? '',
    CLICKHOUSE_URL: config.clickhouseUrl ?? '',
    KAFKA_BROKERS: '',
  };
  const pack = await keepForToday(folder, async () => {
    const first = await startServer(env);
    const made = await publishedPackage(first, { queries: ['扣篮 best dunks'] }).finally(first.stop);
    await loadSources(env, made.sources[0], count - 1);
    return made;
  });
  const server = await startServer(env);
  teardown.push(server.stop);
  return { server, pack };
}

async function readLists({ server, pack }, query) {
  const listOf = (type) => server.get(`/sources?package_id=${pack.id}&source_type=${type}&page_size=50&${query}`);
  const [queries] = await Promise.all(['query', 'account'].map(listOf));
  assert.equal(queries.items.length, 50);
  return queries;
}

/** The two sizes take turns, so that a slow moment of the machine hits both. */
async function compare(work, sizes, timeOnce, { warmUps = WARM_UPS, repeats = REPEATS, target = '≤ 1.5×' } = {}) {
  const times = sizes.map(() => []);
  for (let turn = 0; turn < warmUps + repeats; turn++) {
    for (const [index, size] of sizes.entries()) times[index].push(await timeOnce(size));
  }
  const [baseline, ours] = times.map((all) => median(all.slice(warmUps)));
  return { work, ours, baseline, unit: 'ms', ratio: ours / baseline, target };
}

async function measureSizes(sizes) {
  const listed = (query) => (size) => timed(() => readLists(size, query));
  const once = { warmUps: 0, repeats: 1, target: '' };
  const rows = [await compare('the first after a start', sizes, listed('sort=last_run'), once)];
  for (const query of [...FIGURE_SORTS.map((sort) => `sort=${sort}`), 'sort=ingested_count_7d&order=asc']) {
    rows.push(await compare(query, sizes, listed(query)));
  }
  const secondPage = async (size) => {
    const { next_page_token } = await readLists(size, 'sort=ingested_count_7d');
    return listed(`sort=ingested_count_7d&page_token=${next_page_token}`)(size);
  };
  const afterFold = (query) => async (size) => {
    await send(size.server, report(size.pack.sources[0], Date.now()));
    return listed(query)(size);
  };
  const fruitless = 'sort=last_run&max_ingested_count=0';
  const packages = ({ server }) => timed(() => server.get('/strategy-packages?sort=attention'));
  const counted = ({ server, pack }) => timed(() => server.get(`/sources/state-counts?package_id=${pack.id}`));
  // A refusal fails the benchmark.
  const inTabs = (size) =>
    timed(() => Promise.all(Array.from({ length: TABS }, () => readLists(size, 'sort=last_run'))));
  const folds = { warmUps: 0, repeats: FOLDS };
  return [
    ...rows,
    await compare('the second page', sizes, secondPage),
    await compare('just after a fold', sizes, afterFold('sort=ingested_count_7d'), folds),
    await compare(`${TABS} tabs at once`, sizes, inTabs, { warmUps: 0, repeats: 5, target: '' }),
    await compare('no video in 7 days, when first asked', sizes, listed(fruitless), once),
    await compare('no video in 7 days', sizes, listed(fruitless)),
    await compare('no video in 7 days, just after a fold', sizes, afterFold(fruitless), folds),
    await compare('the counts by state', sizes, counted),
    await compare('the list of packages', sizes, packages),
  ];
}

export async function measure({ scale, keep, only }) {
  const kinds =
    process.env.TEST_DATABASE_URL && process.env.TEST_CLICKHOUSE_URL ? ['embedded', 'servers'] : ['embedded'];
  const rows = [];
  for (const kind of kinds.filter((name) => !only || only.includes(name))) {
    const teardown = [];
    try {
      const sizes = [];
      for (const count of SOURCES)
        sizes.push(await startWith(Math.ceil(count * scale), kind === 'servers', keep, teardown));
      rows.push(...(await measureSizes(sizes)).map((row) => ({ ...row, work: `${kind}: ${row.work}` })));
    } finally {
      for (const step of teardown.reverse()) await step();
    }
  }
  return rows;
}
