import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { assetKeyOf } from '../../core/platforms/index.ts';
import { publishedPackage } from './packages.ts';
import { candidate, report, send, videoUrl } from './reports.ts';

const QUERY = '扣篮 & more';

/** Runs a file of `examples/` as a user would, on the built package. */
export function runExample(file, env, input = '') {
  const [program, ...flags] = file.endsWith('.py') ? ['python3', '-I', '-S'] : [process.execPath, '--import', 'tsx'];
  const options = { env: { PATH: process.env.PATH, ...env }, timeout: 60_000 };
  const running = promisify(execFile)(program, [...flags, join('examples', file)], options);
  running.child.stdin.end(input);
  return running;
}

/** Everything that the videos of `QUERY` can come to. `beforeClip` may hold a download up. */
async function startSearchService(beforeClip) {
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, url);
    const video = (number, fields = {}) => ({
      ...{ url: videoUrl(number), title: '扣篮', duration_seconds: 60, view_count: 5000, file_url: `${url}/clip` },
      ...fields,
    });
    const withoutViews = (number, details) =>
      video(number, { view_count: null, details_url: details && url + details });
    const found = [
      withoutViews(901, '/popular'),
      video(901),
      video(902, { duration_seconds: 2 }),
      video(903, { file_url: `${url}/broken` }),
      video(904),
      video(905, { url: 'https://www.youtube.com/@club' }),
      withoutViews(906, '/obscure'),
      withoutViews(907, '/gone'),
      withoutViews(908),
      video(909),
      video(910, { file_url: pathToFileURL('package.json').href }),
    ];
    // One with a domain, at which Scrapy would look up public suffixes.
    response.setHeader('set-cookie', 'visit=1; Domain=127.0.0.1');
    if (pathname === '/clip') {
      await beforeClip();
      response.end('a clip');
    } else if (pathname === '/broken')
      response.writeHead(200, { 'content-length': 99 }).write('half', () => response.destroy());
    else if (pathname === '/popular') response.end(JSON.stringify({ title: null, view_count: 1000, tags: ['篮球'] }));
    else if (pathname === '/obscure') response.end(JSON.stringify({ view_count: 999 }));
    else if (pathname === '/gone') response.writeHead(404).end();
    else if (searchParams.get('q') === QUERY) response.end(JSON.stringify(found));
    else if (searchParams.get('q') === 'misdated')
      response.end(JSON.stringify([video(911, { published_at: 'today' })]));
    else if (searchParams.get('q') === 'garbled') response.end('<html>');
    else response.writeHead(429).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  return `${url}/search`;
}

/** A package with rules, and the variables with which an example crawls it. The service's clock must be near the real one. */
export async function setUpExample(service, queries, beforeClip = () => {}) {
  const MEDIA_DIR = realpathSync(mkdtempSync(join(tmpdir(), 'crawlbook-example-')));
  onTestFinished(() => rmSync(MEDIA_DIR, { recursive: true }));
  const pack = await publishedPackage(service, { queries: [{ text: QUERY, priority: 'high' }, ...queries] });
  const business_rules = {
    quality: { enabled: true, min_resolution: null, min_duration_seconds: 5 },
    popularity: { enabled: true, min_views: 1000, when_unknown: 'reject' },
  };
  await service.ok('PATCH', pack.path, { rules: { business_rules } });
  await service.ok('POST', `${pack.path}/publish`, { confirm: true });
  const { token } = await service.ok('POST', '/tokens', { name: pack.id, role: 'worker' });
  const SEARCH_URL = await startSearchService(beforeClip);
  return { pack, env: { CRAWLBOOK_URL: service.url, CRAWLBOOK_TOKEN: token, SEARCH_URL, MEDIA_DIR } };
}

/** Every example crawler must get the same out of the same search service. `crawl` runs it with these variables. */
export async function checkExampleCrawler(service, crawl, beforeClip) {
  const others = [
    'garbled',
    'misdated',
    { text: 'blocked', priority: 'low' },
    { text: 'elsewhere', platform: 'tiktok' },
  ];
  const { pack, env } = await setUpExample(service, others, beforeClip);
  const now = service.clock.now();
  const candidates = [
    { ...candidate(904, 4, now), media_ref: 'kept' },
    { ...candidate(909, 4, now), author_id: 'taken-down' },
  ];
  await send(service, report(pack.sources[4], now, { candidates }));
  const {
    items: [block],
  } = await service.ok('POST', '/blocked-videos', {
    platform: 'youtube',
    author_id: 'taken-down',
    reason: 'A complaint',
    confirm: true,
  });

  // Left by a crawler that was killed while it wrote.
  writeFileSync(join(env.MEDIA_DIR, `${encodeURIComponent(assetKeyOf(videoUrl(901)))}.mp4`), 'a c');

  await crawl(env);
  await service.ok('POST', '/blocked-videos:lift', { block_ids: [block.block_id], confirm: true });
  await service.sync();

  const runs = await service.list(`${pack.path}/task-runs`);
  const runsOfEach = pack.sources.map(({ source_id }) => runs.filter((run) => run.source_id === source_id));
  expect(runsOfEach).toMatchObject([
    [{ status: 'succeeded', candidate_count: 11, canonical_count: 8, business_pass_count: 4, asset_write_count: 2 }],
    [{ status: 'failed' }],
    [{ status: 'failed' }],
    [{ status: 'failed', error_code: 'RATE_LIMITED' }],
    [{ attempt: null }],
  ]);
  const stored = readdirSync(env.MEDIA_DIR).filter((name) => name.endsWith('.mp4'));
  expect(stored).toEqual([expect.stringContaining('901')]);
  const file = join(env.MEDIA_DIR, stored[0]);
  expect(readFileSync(file, 'utf8')).toBe('a clip');

  const failures = await service.context.clickhouse.query(
    'SELECT error_message FROM report WHERE run_id = {run_id: String}',
    { run_id: runsOfEach[2][0].run_id },
  );
  expect(failures).toEqual([{ error_message: expect.stringContaining('published_at') }]);

  const { run_id } = runsOfEach[0][0];
  const copies = await service.ok('POST', '/worker/assets:check', { run_id, urls: [videoUrl(901), videoUrl(904)] });
  expect(copies.items.map(({ media_ref }) => media_ref)).toEqual([file, 'kept']);
  const videos = await service.context.clickhouse.query(
    'SELECT *, rejected_reason_code AS reason_code FROM candidate_video WHERE run_id = {run_id: String} ORDER BY toUInt8(candidate_id)',
    { run_id },
  );
  expect(videos).toMatchObject([
    { title: '扣篮', duration_seconds: 60, view_count: 1000, tags: ['篮球'], media_bytes: 6 },
    ...['DUPLICATE', 'TOO_SHORT', 'DOWNLOAD_FAILED'].map((reason_code) => ({ reason_code })),
    { last_stage_passed: 'asset_written' },
    { reason_code: 'NO_CONTENT_URL' },
    { reason_code: 'TOO_FEW_VIEWS', view_count: 999 },
    ...['VIEWS_UNKNOWN', 'VIEWS_UNKNOWN', 'BLOCKED', 'DOWNLOAD_FAILED'].map((reason_code) => ({ reason_code })),
  ]);
}
