// Pairs of data folders with the same packages and the same recent days, one with ten times the history of the other.
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { businessDayOf } from '../../core/calendar.ts';
import { MINUTE, systemClock } from '../../core/clock.ts';
import { createTeardown } from '../../infra/lifecycle.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { readConfig } from '../../server/wiring/config.ts';
import { openStores } from '../../server/wiring/open-stores.ts';
import { publishedPackage } from '../../test/support/packages.ts';
import { advanceWatermark, recomputeRuns } from '../../warehouse/write/fold.ts';
import { forgetFinishedWork } from '../../warehouse/write/library.ts';
import { sealOpenHistory } from '../../warehouse/write/seal.ts';
import { openHistory, readState } from '../../warehouse/write/state.ts';
import { startServer } from '../support/server.ts';

const REPORTS = readFileSync(new URL('reports.sql', import.meta.url), 'utf8');
/**
 * Each `tenfold` holds 50 million fact rows. Only a page that finds the same rows in both folders shows what the older
 * history costs it, so one that reads up to 180 days takes the pair that spreads its runs over more days.
 */
export const HISTORIES = {
  busy: { runsADay: 2000, days: { usual: 10, tenfold: 100 } },
  long: { runsADay: 111, days: { usual: 180, tenfold: 1800 } },
};
const RUNS_AT_ONCE = 10_000;
const SOURCES_IN_A_PACKAGE = 1000;
const SPORTS = ['篮球', '足球', '网球', '游泳', '滑雪'];

/** Each history needs stores of its own, so they are always the embedded ones. */
export const serve = (folder) =>
  startServer({ CRAWLBOOK_DATA_DIR: folder, DATABASE_URL: '', CLICKHOUSE_URL: '', KAFKA_BROKERS: '' });

export async function withServer(folder, use) {
  const server = await serve(folder);
  try {
    return await use(server);
  } finally {
    await server.stop();
  }
}

/** Opens the stores of a stopped server in this process. */
export async function withStores(folder, use) {
  const teardown = createTeardown();
  try {
    const config = readConfig({ CRAWLBOOK_DATA_DIR: folder });
    return await use(await openStores(config, systemClock, pino({ level: 'error' }), teardown));
  } finally {
    await teardown.run();
  }
}

export const publishPackages = (folder, scale) =>
  publishPackagesOf(folder, SPORTS.length, Math.ceil(SOURCES_IN_A_PACKAGE * scale) + 4);

async function publishPackagesOf(folder, count, size) {
  const server = await serve(folder);
  try {
    const packages = [];
    for (let index = 0; index < count; index++) {
      const sport = SPORTS[index % SPORTS.length];
      const sources = Array.from({ length: size }, (_, number) => ({
        text: `${sport} ${number}`,
        url: `https://www.youtube.com/@channel${index}x${number}`,
        categories: [`类目 ${number % 3}`, sport, `${sport} ${number % 7}`],
      }));
      const accounts = sources.splice(0, sources.length / 5);
      packages.push((await publishedPackage(server, { name: `${sport} ${index}`, queries: sources, accounts })).id);
    }
    await server.sync();
    return packages;
  } finally {
    await server.stop();
  }
}

/** The reports are made inside the engine, for speed. The product's own views, fold and seal derive all else. */
export async function loadRuns(stores, { packages, newest_ms, runs_a_day }, days) {
  const { db, clickhouse, clock } = stores;
  await openHistory(db, packages);
  for (let left = days * runs_a_day; left > 0; left -= RUNS_AT_ONCE) {
    const count = Math.min(left, RUNS_AT_ONCE);
    await clickhouse.command(REPORTS, { newest_ms, runs_a_day, first: left - count, count });
  }
  const runIds = (await clickhouse.query('SELECT run_id FROM report')).map((row) => row.run_id);
  const { watermark } = await readState(db);
  const version = await recomputeRuns(stores, runIds, watermark);
  await db.transaction((tx) => advanceWatermark(tx, watermark, version, clock.now()));
  await sealOpenHistory(stores);
  // No page here reads the library, and filling it would take minutes. It follows only the reports that come later.
  await db.query(sql`UPDATE library_state SET needs_sweep = false, mark = (SELECT mark FROM warehouse_state)`);
  await forgetFinishedWork(stores);
  await waitForMerges(clickhouse);
}

export async function waitForMerges(clickhouse) {
  do await sleep(1000);
  while ((await clickhouse.query('SELECT 1 FROM system.merges')).length > 0);
}

/** Kept folders serve again on the business day that they were made, since pages count back from today. */
export async function prepareHistories(parent, name, scale) {
  const root = join(parent, name);
  const folders = { usual: join(root, 'usual'), tenfold: join(root, 'tenfold') };
  const note = join(root, 'loaded.json');
  const kept = existsSync(note) && JSON.parse(readFileSync(note, 'utf8'));
  if (kept?.scale === scale && businessDayOf(kept.newest_ms) === businessDayOf(Date.now())) return folders;

  for (const path of [note, ...Object.values(folders)]) rmSync(path, { recursive: true, force: true });
  const packages = await publishPackages(folders.usual, scale);
  cpSync(folders.usual, folders.tenfold, { recursive: true, verbatimSymlinks: true });
  const plan = {
    scale,
    packages,
    newest_ms: Date.now() - MINUTE,
    runs_a_day: Math.ceil(HISTORIES[name].runsADay * scale),
  };
  for (const [size, days] of Object.entries(HISTORIES[name].days)) {
    await withStores(folders[size], (stores) => loadRuns(stores, plan, days));
  }
  writeFileSync(note, JSON.stringify(plan));
  return folders;
}

/** Has `fill` make the folder, unless it did so on this business day. Gives what `fill` gave. */
export async function keepForToday(folder, fill) {
  const [note, day] = [join(folder, 'loaded.json'), businessDayOf(Date.now())];
  const kept = existsSync(note) && JSON.parse(readFileSync(note, 'utf8'));
  if (kept.day === day) return kept.result;

  rmSync(folder, { recursive: true, force: true });
  const result = await fill();
  writeFileSync(note, JSON.stringify({ day, result }));
  return result;
}

/** One folder, in which every package has so many sources and so many runs a day. */
export async function prepareFolder(parent, { packages: count, sources, runsADay, days }) {
  const folder = join(parent, [count, sources, runsADay, days].join('-'));
  await keepForToday(folder, async () => {
    const packages = await publishPackagesOf(folder, count, sources);
    const plan = { packages, newest_ms: Date.now() - MINUTE, runs_a_day: count * runsADay };
    await withStores(folder, (stores) => loadRuns(stores, plan, days));
  });
  return folder;
}
