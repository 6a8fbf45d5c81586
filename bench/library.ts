// The Library page and a title search over 5 million videos, beside plain SQL on the facts, and what exporting them
// all adds to the server's memory.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { publishedPackage } from '../test/support/packages.ts';
import { candidate, report, send, videoUrl } from '../test/support/reports.ts';
import { generateLibrary } from './library/generate.ts';
import { askPlainSql } from './library/plain-sql.ts';
import { waitForMerges, withServer, withStores } from './pages/histories.ts';
import { median, timed } from './support/measure.ts';
import { cpuTimeOf, megabytesOf, peakMegabytesOf, resetPeakOf } from './support/process-use.ts';

const VIDEOS = 5_000_000;
const REPEATS = 5;
const PAGES = { 'a Library page': '', 'a title search': '第17集' };
const EXPORTS = { parquet: 'format=parquet', ndjson: 'format=ndjson' };
// Only with --only, since each takes about a minute.
const OTHER_EXPORTS = { csv: 'format=csv', sorted: 'format=parquet&sort=view_count' };

async function publishPackages(server) {
  const packages = [];
  for (const name of ['篮球', '足球', '网球']) packages.push(await publishedPackage(server, { name, queries: [name] }));
  await server.sync();
  return packages;
}

/** A live library has a block, small unmerged parts, and rows that newer ones replace. */
async function makeLive(server, source) {
  await server.ok('POST', '/blocked-videos', { url: videoUrl(0), reason: 'A test', confirm: true });
  const { items } = await server.get('/library?sort=view_count&page_size=25');
  for (const [turn, { url }] of items.slice(0, 3).entries()) {
    const at = Date.now();
    const added = Array.from({ length: 25 }, (_, index) => candidate(1 + 25 * turn + index, 4, at));
    await send(server, report(source, at, { candidates: [...added, { ...candidate(1000, 4, at), url }] }));
  }
}

/** Both requests together, as the page sends them. */
async function timePage(server, keyword) {
  const search = new URLSearchParams({ keyword });
  const ask = () => Promise.all([server.get(`/library?${search}`), server.get(`/library:totals?${search}`)]);
  const [{ items }, totals] = await ask();
  const [times, cpuBefore] = [[], cpuTimeOf(server.pid)];
  while (times.length < REPEATS) times.push(await timed(ask));
  return { ours: median(times), cpu: (cpuTimeOf(server.pid) - cpuBefore) / REPEATS, items, totals };
}

/** On a server of its own, so that the export cannot reuse memory that earlier work has left to the process. */
async function measureExport(server, name, search) {
  await server.sync();
  resetPeakOf(server.pid);
  const before = megabytesOf(server.pid);
  let bytes = 0;
  const time = await timed(async () => {
    const headers = { authorization: `Bearer ${server.token}` };
    const reply = await fetch(`${server.url}/api/v1/library:export?${search}`, { headers });
    assert.equal(reply.status, 200);
    for await (const piece of reply.body) bytes += piece.length;
  });
  const ours = peakMegabytesOf(server.pid) - before;
  console.log(`${name}: ${Math.round(bytes / 1e6)} MB in ${(time / 1000).toFixed(1)} s`);
  return { work: `memory that exporting all adds, ${name}`, ours, unit: 'MB', target: '< 300' };
}

async function besidePlainSql(clickhouse, { name, keyword, ours, cpu, items, totals }) {
  const timeOf = (how) =>
    timed(async () => {
      const plain = await askPlainSql(clickhouse, keyword, how);
      assert.ok(plain.items.length > 0, `${name}: there is nothing to compare`);
      const columns = Object.keys(plain.items[0]);
      const shown = items.map((item) => Object.fromEntries(columns.map((column) => [column, item[column]])));
      assert.deepEqual({ items: shown, totals }, plain);
    });
  const cpuBefore = cpuTimeOf(process.pid);
  const baseline = await timeOf({ isTuned: false });
  console.log(`${name}: ${cpu} ms of CPU, and ${cpuTimeOf(process.pid) - cpuBefore} ms for plain SQL`);
  const tuned = await timeOf({ isTuned: true });
  console.log(`${name}: hand-tuned SQL takes ${Math.round(tuned)} ms, ${(tuned / ours).toFixed(1)}× ours`);
  return { work: `${name}, beside plain SQL`, ours, baseline, unit: 'ms', ratio: baseline / ours, target: '≥ 10×' };
}

/** Gives the packages, whose file also marks the folder as complete. */
async function prepareLibrary(folder, videos) {
  const done = `${folder}.json`;
  if (existsSync(done)) return JSON.parse(readFileSync(done, 'utf8'));
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const packages = await withServer(folder, publishPackages);
  const time = await timed(() =>
    withStores(folder, async ({ clickhouse }) => {
      await generateLibrary(clickhouse, packages, videos);
      await waitForMerges(clickhouse);
    }),
  );
  console.log(`Generated ${videos.toLocaleString('en')} videos in ${Math.round(time / 1000)} s`);
  writeFileSync(done, JSON.stringify(packages));
  return packages;
}

export async function measure({ scale, keep, only }) {
  const choose = (named) => Object.entries(named).filter(([name]) => only?.some((word) => name.includes(word)) ?? true);
  const videos = Math.ceil(VIDEOS * scale);
  const root = keep ?? mkdtempSync(join(tmpdir(), 'crawlbook-library-'));
  const folder = join(root, `library-${videos}`);
  try {
    const packages = await prepareLibrary(folder, videos);
    const [pages, rows] = [[], []];
    await withServer(folder, async (server) => {
      await makeLive(server, packages[0].sources[0]);
      for (const [name, keyword] of choose(PAGES)) pages.push({ name, keyword, ...(await timePage(server, keyword)) });
    });
    await withStores(folder, async ({ clickhouse }) => {
      for (const page of pages) rows.push(await besidePlainSql(clickhouse, page));
    });
    for (const [name, search] of choose({ ...EXPORTS, ...(only && OTHER_EXPORTS) })) {
      rows.push(await withServer(folder, (server) => measureExport(server, name, search)));
    }
    return rows;
  } finally {
    if (!keep) rmSync(root, { recursive: true, force: true });
  }
}
