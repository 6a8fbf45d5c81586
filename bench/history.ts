// Does ten times the history slow a fold or a page? Two servers with the same recent days are asked in turn.
// Usage: tsx bench/history.ts [days] [sources]
import { DAY } from '../src/core/clock.ts';
import { publishedPackage } from '../test/support/packages.ts';
import { candidates, ndjson, report, send, videoUrl } from '../test/support/reports.ts';
import { machine, median, timed } from './support/measure.ts';
import { startServer } from './support/server.ts';

const [DAYS = 14, SOURCES = 50] = process.argv.slice(2).map(Number);
const REPEATS = 21;
const WRITTEN = 30;
const DROPPED = 20;
const DAYS_IN_A_REQUEST = 7;

const PAGES = [
  ...['', '/trend', '/trend?interval=hour', '/trend?by=category', '/categories', '/distribution'].map(
    (path) => `/overview${path}`,
  ),
  '/strategy-packages',
  '/monitoring',
  ...[
    'metrics',
    'contribution',
    'daily',
    'daily-summary',
    'queries',
    'revisions?page_size=10',
    'task-runs',
    'videos',
    'videos:sample',
  ].map((path) => `{package}/${path}`),
  ...['daily', 'task-runs', 'videos', 'filter-breakdown'].map((path) => `{query}/${path}`),
  `/videos:trace?url=${encodeURIComponent(videoUrl(100))}`,
];

async function withHistory(server, days) {
  const pack = await publishedPackage(server, {
    queries: Array.from({ length: SOURCES }, (_, index) => `query ${index}`),
  });
  let nextVideo = 0;
  function runOf(source, at) {
    // Each run shares a few videos with the one before.
    nextVideo += WRITTEN + DROPPED - 3;
    return report(source, at, {
      candidates: [...candidates(nextVideo, DROPPED, 1, at), ...candidates(nextVideo + DROPPED, WRITTEN, 4, at)],
    });
  }
  for (let first = 0; first < days; first += DAYS_IN_A_REQUEST) {
    const starts = Array.from(
      { length: Math.min(DAYS_IN_A_REQUEST, days - first) },
      (_, day) => Date.now() - (first + day) * DAY,
    );
    await server.ok(
      'POST',
      '/backfills',
      ndjson(starts.flatMap((at) => pack.sources.map((source) => runOf(source, at)))),
    );
    await server.sync();
  }
  const [source] = pack.sources;
  const pathOf = (page) => page.replace('{package}', pack.path).replace('{query}', `/queries/${source.source_id}`);
  return new Map([
    ...PAGES.map((page) => [page.replace(/url=.*/, 'url=…'), () => server.get(pathOf(page))]),
    ['one more report, until it shows', () => send(server, runOf(source, Date.now()))],
  ]);
}

const servers = [await startServer(), await startServer()];
try {
  const [usual, tenfold] = [await withHistory(servers[0], DAYS), await withHistory(servers[1], 10 * DAYS)];
  const rows = [];
  for (const name of usual.keys()) {
    const times = [[], []];
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      times[0].push(await timed(usual.get(name)));
      times[1].push(await timed(tenfold.get(name)));
    }
    const [small, large] = times.map(median);
    rows.push({
      work: name,
      [`${DAYS} days, ms`]: Math.round(small),
      [`${10 * DAYS} days, ms`]: Math.round(large),
      ratio: Number((large / small).toFixed(2)),
    });
  }
  console.log(`${SOURCES} runs a day of ${WRITTEN + DROPPED} candidates; medians of ${REPEATS} (${machine()})`);
  console.table(rows);
} finally {
  await Promise.all(servers.map((server) => server.stop()));
}
