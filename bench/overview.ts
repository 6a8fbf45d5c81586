// What grows with a team: the overview with ten times the packages, twenty open tabs against one, and a package's
// Videos page with ten times the runs.
import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { addDays, businessDayOf } from '../core/calendar.ts';
import { SECOND } from '../core/clock.ts';
import { createClient } from '../test/support/client.ts';
import { candidates, ndjson, report } from '../test/support/reports.ts';
import { prepareFolder, withServer } from './pages/histories.ts';
import { ask, inTurns } from './pages/requests.ts';
import { timed } from './support/measure.ts';
import { cpuTimeOf } from './support/process-use.ts';

const TABS = 20;
const WINDOW_MS = 10 * SECOND;
const SETTLING_MS = 2.5 * SECOND;

const withPackages = (count) => ({ packages: Math.ceil(count), sources: 20, runsADay: 1, days: 8 });
const withRuns = (count) => ({ packages: 1, sources: 200, runsADay: Math.ceil(count / 30), days: 30 });
const daysAgo = (days) => addDays(businessDayOf(Date.now()), -days);

/** What an admin's overview asks for, by the milliseconds between its polls. */
async function overviewOf(server) {
  const list = '/strategy-packages?page_size=50&sort=attention&with_totals=true';
  const weeks = {
    measures: ['ingested_count'],
    dimensions: ['package_id'],
    filters: { package_id: (await server.get(list)).items.map((pack) => pack.package_id) },
    from: daysAgo(6),
    to: daysAgo(0),
    compare: { from: daysAgo(13), to: daysAgo(7) },
  };
  const trend = '/overview/trend?interval=day&by=package&top=50&top_by=candidate_count';
  return {
    2000: ['/overview', trend, list, ['/explore', weeks], '/overview/categories?page_size=50', '/demo'],
    5000: ['/overview/distribution', '/monitoring'],
    10_000: [`/events?from=${daysAgo(6)}&to=${daysAgo(0)}`],
    15_000: ['/inbox/unread-count'],
  };
}

async function videosOf(server) {
  const path = `/strategy-packages/${(await server.get('/strategy-packages')).items[0].package_id}`;
  return [path, `${path}/videos?status=ingested&with_counts=true&page_size=50&from=${daysAgo(29)}&to=${daysAgo(0)}`];
}

/** Each server is asked for all of a page at once, with no shared answer. */
async function besideTenfold(work, root, [few, many], requestsOf) {
  const folders = [await prepareFolder(root, few), await prepareFolder(root, many)];
  const { usual, tenfold } = await withServer(folders[0], (small) =>
    withServer(folders[1], async (large) => {
      const pages = [];
      for (const server of [small, large]) {
        await server.sync();
        pages.push({ server, requests: await requestsOf(server) });
      }
      return inTurns(pages, ({ server, requests }) => timed(() => ask(server, requests)));
    }),
  );
  return [{ work, ours: tenfold, baseline: usual, unit: 'ms', ratio: tenfold / usual, target: '≤ 1.5×' }];
}

/** As the dashboard's `Resource` does. */
async function poll({ client, cookie }, request, everyMs, closed) {
  const [method, path, body] = Array.isArray(request) ? ['POST', ...request] : ['GET', request];
  for (let maxAge = {}; !closed.aborted; maxAge = { 'cache-control': `max-age=${everyMs / SECOND}` }) {
    const reply = await client.call(method, path, body, { cookie, ...maxAge });
    assert.equal(reply.status, 200, path);
    await sleep(Math.max(0, everyMs - reply.headers.get('answer-age-ms')), null, { signal: closed }).catch(() => {});
  }
}

/** Each has a session of its own. They open one after the other, so they begin out of step. */
async function cpuWithTabs(server, tabs, polls) {
  const closing = new AbortController();
  setMaxListeners(Infinity, closing.signal);
  const open = tabs.map(async (tab, index) => {
    await sleep((2 * SECOND * index) / tabs.length);
    const loops = Object.entries(polls).flatMap(([ms, requests]) =>
      requests.map((request) => poll(tab, request, Number(ms), closing.signal)),
    );
    await Promise.all(loops);
  });
  const measuring = async () => {
    await sleep(tabs.length > 1 ? 2 * SETTLING_MS : SETTLING_MS);
    const before = cpuTimeOf(server.pid);
    await sleep(WINDOW_MS);
    closing.abort();
    return ((cpuTimeOf(server.pid) - before) * SECOND) / WINDOW_MS;
  };
  return (await Promise.all([measuring(), ...open]))[0];
}

async function signIn(server) {
  const account = { username: `reader${randomInt(1e9)}`, password: 'a long enough password' };
  await server.ok('POST', '/users', { ...account, role: 'admin' });
  const [client, tabs] = [createClient(server.url), []];
  while (tabs.length < TABS) {
    const { headers } = await client.call('POST', '/session', account);
    const cookies = headers.getSetCookie().map((cookie) => cookie.split(';')[0]);
    tabs.push({ client, cookie: cookies.join('; ') });
  }
  return tabs;
}

async function sendReports(server, stopped) {
  const [source] = (await server.get('/sources?page_size=1')).items;
  while (!stopped.aborted) {
    const run = report(source, Date.now(), { candidates: candidates(randomInt(1e9), 10, 4, Date.now()) });
    await Promise.all([server.ok('POST', '/worker/reports', ndjson([run])), sleep(SECOND)]);
  }
}

async function measureTabs(server) {
  await server.sync();
  const [tabs, polls] = [await signIn(server), await overviewOf(server)];
  // The engine compiles a statement's expressions on their third use.
  for (let turn = 0; turn < 4; turn++) await ask(server, Object.values(polls).flat());
  async function compare(state) {
    const [baseline, ours] = [await cpuWithTabs(server, [tabs[0]], polls), await cpuWithTabs(server, tabs, polls)];
    const work = `${TABS} tabs against one, ${state}`;
    return { work, ours, baseline, unit: 'CPU ms a second', ratio: ours / baseline, target: '≤ 2×' };
  }
  const idle = await compare('idle');
  const reports = new AbortController();
  const [busy] = await Promise.all([
    compare('a report a second').finally(() => reports.abort()),
    sendReports(server, reports.signal),
  ]);
  return [idle, busy];
}

const MEASUREMENTS = {
  packages: (root, scale) =>
    besideTenfold(
      'the overview, at 10× the packages',
      root,
      [100 * scale, 1000 * scale].map(withPackages),
      async (server) => Object.values(await overviewOf(server)).flat(),
    ),
  videos: (root, scale) =>
    besideTenfold('Videos, at 10× the runs', root, [2000 * scale, 20_000 * scale].map(withRuns), videosOf),
  tabs: async (root, scale) => withServer(await prepareFolder(root, withPackages(100 * scale)), measureTabs),
};

export async function measure({ scale, keep, only }) {
  const chosen = Object.entries(MEASUREMENTS).filter(([name]) => !only || only.includes(name));
  if (chosen.length === 0) throw new Error(`--only takes one of: ${Object.keys(MEASUREMENTS).join(', ')}.`);
  const root = keep ?? mkdtempSync(join(tmpdir(), 'crawlbook-overview-'));
  try {
    const rows = [];
    for (const [, measureOne] of chosen) rows.push(...(await measureOne(root, scale)));
    return rows;
  } finally {
    if (!keep) rmSync(root, { recursive: true, force: true });
  }
}
