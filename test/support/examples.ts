import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { publishedPackage } from './packages.ts';
import { candidate, report, send, videoUrl } from './reports.ts';

/** Runs a file of `examples/` as a user would, on the built package. */
export function runExample(file, env, input = '') {
  const [program, ...flags] = file.endsWith('.py') ? ['python3', '-I', '-S'] : [process.execPath, '--import', 'tsx'];
  const options = { env: { PATH: process.env.PATH, ...env }, timeout: 60_000 };
  const running = promisify(execFile)(program, [...flags, join('examples', file)], options);
  running.child.stdin.end(input);
  return running;
}

async function startSearchService() {
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, url);
    const video = (number, file, seconds = 60) => ({
      url: videoUrl(number),
      title: '扣篮',
      seconds,
      file_url: url + file,
    });
    const found = [
      video(901, '/clip'),
      video(901, '/clip'),
      video(902, '/clip', 2),
      video(903, '/broken'),
      video(904, '/clip'),
      { ...video(905, '/clip'), url: 'https://www.youtube.com/@club' },
    ];
    if (pathname === '/clip') response.end('a clip');
    else if (pathname === '/broken')
      response.writeHead(200, { 'content-length': 99 }).write('half', () => response.destroy());
    else if (searchParams.get('q') === '扣篮 & more') response.end(JSON.stringify(found));
    else response.writeHead(429).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  return `${url}/search`;
}

/** Every example crawler must get the same out of the same search service. The service's clock must be near the real one. */
export async function checkExampleCrawler(service, file) {
  const MEDIA_DIR = mkdtempSync(join(tmpdir(), 'crawlbook-example-'));
  onTestFinished(() => rmSync(MEDIA_DIR, { recursive: true }));
  const pack = await publishedPackage(service, {
    queries: [{ text: '扣篮 & more', priority: 'high' }, 'blocked', { text: 'elsewhere', platform: 'tiktok' }],
  });
  const now = service.clock.now();
  await send(service, report(pack.sources[2], now, { candidates: [{ ...candidate(904, 4, now), media_ref: 'kept' }] }));
  const { token } = await service.ok('POST', '/tokens', { name: file, role: 'worker' });

  const SEARCH_URL = await startSearchService();
  await runExample(file, { CRAWLBOOK_URL: service.url, CRAWLBOOK_TOKEN: token, SEARCH_URL, MEDIA_DIR });
  await service.sync();

  const runs = await service.list(`${pack.path}/task-runs`);
  expect(pack.sources.map(({ source_id }) => runs.filter((run) => run.source_id === source_id))).toMatchObject([
    [{ status: 'succeeded', candidate_count: 6, canonical_count: 4, business_pass_count: 3, asset_write_count: 2 }],
    [{ status: 'failed', error_code: 'RATE_LIMITED' }],
    [{ attempt: null }],
  ]);
  const stored = readdirSync(MEDIA_DIR).filter((name) => name.endsWith('.mp4'));
  expect(stored).toEqual([expect.stringContaining('901')]);
  expect(readFileSync(join(MEDIA_DIR, stored[0]), 'utf8')).toBe('a clip');
}
