// How long do the budget routes take for a package of 10,000 sources and a million writes?
// Usage: tsx bench/budget-routes.ts [sources] [--keep FOLDER]
// Loading takes many minutes. With --keep the data stays in FOLDER, and a run in the next few days starts from it.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { pino } from 'pino';
import { addDays, businessDayOf } from '../core/calendar.ts';
import { DAY } from '../core/clock.ts';
import { LADDER } from '../core/vocabulary.ts';
import { openPGlite } from '../infra/postgres/embedded.ts';
import { openPostgres } from '../infra/postgres/server.ts';
import { publishedPackage } from '../test/support/packages.ts';
import { candidate, ndjson, report } from '../test/support/reports.ts';
import { machine, median, timed } from './support/measure.ts';
import { givePastMonth } from './support/past-month.ts';
import { cpuTimeOf } from './support/process-use.ts';
import { startServer } from './support/server.ts';

const { values, positionals } = parseArgs({ options: { keep: { type: 'string' } }, allowPositionals: true });
const SOURCES = Number(positionals[0] ?? 10_000);
const RUNS = 5;
const DAYS_BETWEEN_RUNS = 5;
const WRITES_IN_A_RUN = 20;
const RUNS_IN_A_REQUEST = 1000;
const REPEATS = 7;
const NAME = `Benchmark of ${SOURCES} sources`;

let seed = 1;
const randomBelow = (limit) => (seed = (seed * 48271) % 2147483647) % limit;

/** Of ten sources, one repeats its neighbour. The others write a viral video, some popular ones and their own. */
function videosOfRun(source, run, previous) {
  if (source % 10 === 9) return previous;
  const popular = SOURCES * 10;
  const own = 2 * popular + (source * RUNS + run) * WRITES_IN_A_RUN;
  const videos = new Set([run * 3 + randomBelow(3)]);
  while (videos.size < WRITES_IN_A_RUN / 2) videos.add(popular + randomBelow(popular));
  while (videos.size < WRITES_IN_A_RUN) videos.add(own + videos.size);
  return [...videos];
}

async function sync(server) {
  // A sync gives up waiting when the machine is busy.
  while ((await server.call('POST', '/system/sync')).status === 503);
}

async function load(server) {
  const queries = Array.from({ length: SOURCES }, (_, index) => ({
    text: `query ${index}`,
    period: LADDER[index % LADDER.length],
  }));
  const pack = await publishedPackage(server, { name: NAME, queries });
  let videos = [];
  for (let run = 0; run < RUNS; run++) {
    const at = Date.now() - (RUNS - 1 - run) * DAYS_BETWEEN_RUNS * DAY;
    for (let first = 0; first < SOURCES; first += RUNS_IN_A_REQUEST) {
      const reports = pack.sources.slice(first, first + RUNS_IN_A_REQUEST).map((source, index) => {
        videos = videosOfRun(first + index, run, videos);
        return report(source, at, { candidates: videos.map((video) => candidate(video, 4, at)) });
      });
      await server.ok('POST', '/worker/reports', ndjson(reports));
      await sync(server);
    }
    console.error(`Loaded run ${run + 1} of ${RUNS}`);
  }
}

async function measure(server, path, { tasks, periodChanges }) {
  await sync(server);
  const month = `from=${addDays(businessDayOf(Date.now()), -29)}`;
  const { asset_write_count: writes } = await server.get(`${path}/metrics?${month}`);
  if (writes !== SOURCES * RUNS * WRITES_IN_A_RUN) {
    throw new Error(`The last 30 days hold ${writes} writes. The kept folder is old or half loaded: delete it.`);
  }
  const { measured } = await server.get(`${path}/savings`);
  if (measured.task_count < tasks / 2) throw new Error(`Savings count only ${measured.task_count} of ${tasks} tasks.`);

  const routes = {
    overlap: () => server.get(`${path}/overlap?${month}`),
    suggestions: () => server.get(`${path}/suggestions`),
    forecast: () => server.get(`${path}/forecast`),
    'forecast of all platforms': () => server.get('/platforms/forecast'),
    savings: () => server.get(`${path}/savings`),
    'what-if': () => server.get(`${path}/what-if?low_yield_threshold=10&high_yield_threshold=15`),
  };
  const rows = [];
  for (const [route, ask] of Object.entries(routes)) {
    const [times, cpuTimes] = [[], []];
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      const before = cpuTimeOf(server.pid);
      times.push(await timed(ask));
      cpuTimes.push(cpuTimeOf(server.pid) - before);
    }
    rows.push({
      route,
      ms: Math.round(median(times)),
      'slowest, ms': Math.round(Math.max(...times)),
      'server CPU, ms': median(cpuTimes),
    });
  }
  console.log(`${SOURCES} sources, ${writes} writes, ${tasks} tasks, ${periodChanges} period changes`);
  console.log(`Medians of ${REPEATS} (${machine()})`);
  console.table(rows);
}

const dataDir = values.keep ? resolve(values.keep) : mkdtempSync(join(tmpdir(), 'crawlbook-bench-'));

async function withServer(use) {
  const server = await startServer({ CRAWLBOOK_DATA_DIR: dataDir });
  return use(server).finally(server.stop);
}

async function withDatabase(use) {
  const url = process.env.DATABASE_URL;
  const db = url ? openPostgres(url, pino()) : await openPGlite(join(dataDir, 'postgres'));
  return use(db).finally(() => db.close());
}

try {
  const { package_id } = await withServer(async (server) => {
    const find = async () => (await server.list('/strategy-packages')).find((pack) => pack.name === NAME);
    if (!(await find())) await load(server);
    return find();
  });
  const past = await withDatabase((db) => givePastMonth(db, package_id));
  await withServer((server) => measure(server, `/strategy-packages/${package_id}`, past));
} finally {
  if (!values.keep) rmSync(dataDir, { recursive: true, force: true });
}
