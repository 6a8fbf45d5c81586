import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { MINUTE } from '../../core/clock.ts';
import { startWorker } from '../../server/commands/start-worker.ts';
import { readWorkerConfig } from '../../server/commands/worker-config.ts';
import { ADMIN, createAdmin, expectText, settled, stat, useBrowser } from '../support/browser.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidate, candidates, report, send, videoUrl } from '../support/reports.ts';
import { ADMIN_TOKEN, useService } from '../support/service.ts';
import { fakeCrawler, scratchFolder, until, urlOf } from '../support/worker.ts';

const folder = mkdtempSync(join(tmpdir(), 'crawlbook-library-'));
const service = useService({ config: { media: { folder } } });
const browser = useBrowser(service);
beforeAll(() => createAdmin(service));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const link = (scope, name) => scope.getByRole('link', { name, exact: true });
const expectTitles = (page) => expect.poll(() => page.locator('main a.title').allInnerTexts(), { timeout: 30_000 });

async function visit(path, options) {
  const page = await browser.open({ as: ADMIN, ...options });
  await page.goto(path);
  await settled(page);
  return page;
}

/** A short WebM that the browser itself records, and a JPEG of its last frame. */
async function film(page) {
  const [video, thumbnail] = await page.evaluate(async () => {
    const canvas = Object.assign(document.createElement('canvas'), { width: 64, height: 36 });
    const pen = canvas.getContext('2d');
    const stream = canvas.captureStream(0);
    const recorder = new MediaRecorder(stream, { mimeType: 'video/webm;codecs=vp8' });
    const pieces = [];
    recorder.ondataavailable = ({ data }) => data.size > 0 && pieces.push(data);
    recorder.start(50);
    for (let frame = 0; pieces.length < 8; frame++) {
      pen.fillStyle = `hsl(${frame * 30} 70% 50%)`;
      pen.fillRect(0, 0, 64, 36);
      stream.getVideoTracks()[0].requestFrame();
      await new Promise((resolve) => setTimeout(resolve, 40));
    }
    await new Promise((resolve) => ((recorder.onstop = resolve), recorder.stop()));
    const files = [new Blob(pieces), await new Promise((resolve) => canvas.toBlob(resolve, 'image/jpeg'))];
    return Promise.all(files.map(async (file) => [...new Uint8Array(await file.arrayBuffer())]));
  });
  return { video: Buffer.from(video), thumbnail: Buffer.from(thumbnail) };
}

test('a video is found by a Chinese word, played and blocked, and the worker then skips it', async () => {
  const page = await visit('/library', { locale: 'zh-CN' });
  await page.getByText('内容库还没有视频').waitFor();
  const files = await film(page);

  const crawler = fakeCrawler({
    list: () => [
      { url: urlOf('dunk'), title: '本周十佳扣篮', author: '球场边', duration_seconds: 5400 },
      { url: urlOf('three'), title: '压哨三分球', author: '球场边' },
    ],
    thumbnail: () => files.thumbnail,
  });
  const downloads = [];
  crawler.fetcher.download = async (url, into) => {
    downloads.push(url);
    await writeFile(join(into, 'media.webm'), files.video);
    return { path: join(into, 'media.webm') };
  };
  const config = readWorkerConfig({
    CRAWLBOOK_URL: service.url,
    CRAWLBOOK_TOKEN: ADMIN_TOKEN,
    CRAWLBOOK_DATA_DIR: scratchFolder(),
    CRAWLBOOK_MEDIA: folder,
    CRAWLBOOK_WORKER_GAP_SECONDS: '0',
    CRAWLBOOK_WORKER_POLL_SECONDS: '0.1',
  });
  const worker = await startWorker(config, service.clock, pino({ level: 'silent' }), crawler);
  onTestFinished(() => worker.stop());
  async function crawled(name) {
    service.clock.advance(MINUTE);
    const pack = await publishedPackage(service, { name, queries: ['篮球'] });
    await until(async () => {
      await service.sync();
      return (await service.list(`${pack.path}/task-runs`)).some((run) => run.finished_at);
    });
    return pack;
  }
  await crawled('篮球集锦');
  await page.reload();
  await expectText(stat(page, '视频数')).toBe('2');
  await expectText(page.getByRole('region', { name: '合计' })).toContain('总时长（小时） 1.5 不含 1 个时长未知的视频');

  // An input method spells the word first, and the page's timers get every chance to search for that.
  const searched = [];
  page.on('request', (request) => searched.push(new URL(request.url()).searchParams.get('keyword')));
  const keyboard = await page.context().newCDPSession(page);
  await page.getByRole('searchbox').focus();
  await keyboard.send('Input.imeSetComposition', { text: 'kou lan', selectionStart: 7, selectionEnd: 7 });
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 500)));
  await keyboard.send('Input.insertText', { text: '扣篮' });
  await expectTitles(page).toEqual(['本周十佳扣篮']);
  expect([...new Set(searched.filter(Boolean))]).toEqual(['扣篮']);

  const thumbnail = page.getByRole('list', { name: '视频' }).locator('img');
  await expect.poll(() => thumbnail.evaluate((image) => image.naturalWidth), { timeout: 30_000 }).toBe(64);

  await link(page, '本周十佳扣篮').click();
  await expectText(page.getByRole('region', { name: '策略包与抓取单元' })).toMatch(/篮球集锦 .* Query 爬取 篮球/);
  const played = await page.getByLabel('播放器').evaluate(async (video) => {
    await video.play();
    await new Promise((resolve) => (video.onended = resolve));
    return { width: video.videoWidth, hasMoved: video.currentTime > 0 };
  });
  expect(played).toEqual({ width: 64, hasMoved: true });

  await button(page, '屏蔽').click();
  await page.getByLabel('原因').fill('版权方要求下架');
  await button(page, '继续').click();
  await button(page.getByRole('dialog', { name: '屏蔽 1 个视频？' }), '屏蔽').click();
  await page.getByText(/admin 于 .* 屏蔽了此视频：版权方要求下架/).waitFor();
  await link(page, '← 内容库').click();
  await page.getByText('没有符合条件的视频').waitFor();
  expect(await page.getByRole('searchbox').inputValue()).toBe('扣篮');

  const other = await crawled('另一个包');
  const fetched = await service.list(`${other.path}/videos?status=all`);
  expect(fetched.map((video) => `${video.title} ${video.dropped_at?.reason_code ?? video.status}`).sort()).toEqual([
    '压哨三分球 ingested',
    '本周十佳扣篮 BLOCKED',
  ]);
  expect(downloads.filter((url) => url === urlOf('dunk'))).toHaveLength(1);

  const { token } = await service.ok('POST', '/tokens', { name: 'a viewer', role: 'viewer' });
  const viewer = await visit('/library', { as: undefined, extraHTTPHeaders: { authorization: `Bearer ${token}` } });
  await expectTitles(viewer).toEqual(['压哨三分球']);
  expect(await viewer.getByRole('checkbox').or(button(viewer, 'Export')).count()).toBe(0);
  await viewer.goto('/library/youtube:dunk_______');
  await viewer.getByText('It cannot be played until the block is lifted.').waitFor();
  await expectText(viewer.getByRole('table', { name: 'Fetches' })).toMatch(/BLOCKED .* Counted in this package/);
});

test('filters, order and totals follow the URL, and the export and a block take just what was chosen', async () => {
  const pack = await publishedPackage(service, { name: 'Surf', queries: ['big wave'] });
  const now = service.clock.now();
  const known = [
    { title: 'Short', duration_seconds: 59.6, view_count: 0, media_bytes: 999_999, tags: ['Reef'] },
    { title: 'Long', duration_seconds: 7140.4, view_count: 12_345, media_bytes: 2_500_000_000 },
  ].map((fields, index) => ({ ...candidate(index, 4, now), ...fields }));
  const listed = [...known, ...candidates(2, 50, 4, now), candidate(99, 1, now)];
  await send(service, report(pack.sources[0], now, { run_id: 'surf', candidates: listed }));

  const page = await visit(`/library?package_id=${pack.id}&min_width=wide`);
  const totals = page.getByRole('region', { name: 'Totals' });
  await expectText(totals).toBe(
    'Videos 52 Hours 2 Without 50 videos of unknown duration Size 2.5 GB Without 50 videos of unknown size',
  );
  await page.getByLabel('Select Short').check();
  await button(page, 'Next').click();
  await expectTitles(page).toEqual(['Video 50', 'Video 51']);
  await link(page, 'Table').click();
  await page.getByLabel('Select this page').check();
  const selection = page.getByRole('group', { name: 'Selected videos' });
  await expectText(selection).toContain('3 selected 1 not on this page');
  await page.getByLabel('Select Short').waitFor({ state: 'detached' });
  await page.getByRole('searchbox').fill('video 5');
  await expectText(totals).toBe('Videos 7 Hours Not reported Size Not reported');
  expect(await selection.count()).toBe(0);

  await page.getByLabel('Select Video 50').check();
  await page.getByLabel('Select Video 51').check();
  await button(selection, 'Block').click();
  await page.getByLabel('Reason').fill('Not surfing');
  await button(page, 'Continue').click();
  await button(page.getByRole('dialog', { name: 'Block 2 videos?' }), 'Block').click();
  await expectTitles(page).toEqual(['Video 5', 'Video 15', 'Video 25', 'Video 35', 'Video 45']);
  await expectText(stat(page, 'Videos')).toBe('5');

  // A dialog that is closing would take the key that empties the box.
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.getByRole('searchbox').fill('');
  await expectText(stat(page, 'Videos')).toBe('50');
  await button(page, 'More filters').click();
  await page.getByRole('group', { name: 'Views' }).getByLabel('At least').fill('0');
  await page.getByRole('group', { name: 'File size (MB)' }).getByLabel('At most').fill('2500');
  await button(page, 'Apply').click();
  await link(page, 'Duration').click();
  await expectTitles(page).toEqual(['Long', 'Short']);
  await link(page, 'Duration').click();
  await expectTitles(page).toEqual(['Short', 'Long']);
  await page.reload();
  await expectText(page.getByRole('group', { name: 'Filters' })).toMatch(/Views ≥ 0 .* File size ≤ 2.5 GB$/);
  await expectText(page.locator('tbody')).toMatch(
    /^Short – YouTube 1:00 0 – – 1 MB – – .* Long – YouTube 1:59:00 12,345 – – 2.5 GB – – /,
  );

  await button(page, 'Export').click();
  await page.getByLabel('Format').selectOption('ndjson');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(page.getByRole('dialog', { name: 'Export 2 videos' }), 'Download').click(),
  ]);
  const lines = (await readFile(await download.path(), 'utf8')).trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).title)).toEqual(['Short', 'Long']);

  await link(page, 'Short').click();
  await link(page, 'Reef').click();
  await expectTitles(page).toEqual(['Short']);
  await page.getByRole('searchbox').fill(videoUrl(99));
  await link(page, 'Open the video').click();
  await expectText(page.getByRole('heading', { level: 1 })).toBe('This video is not in the library');
  await expectText(page.getByRole('table', { name: 'Fetches' })).toContain('Dropped at: Business rules');

  await page.goto(`/packages/${pack.id}/videos?keyword=Long`);
  await link(page, 'Grid').click();
  const grid = page.getByRole('list', { name: 'Videos' });
  await expectText(grid).toMatch(
    /^1:59:00 Long YouTube · 12.3K views https:\S+ big wave Query Surf · Version 1 task_id \S+ run_id surf candidate_id c1 asset_id \S+ Steps$/,
  );
  await button(grid, 'Steps').click();
  await expectText(grid.getByRole('table', { name: 'Steps' })).toContain('Writing Passed');
  await link(grid, 'big wave').click();
  await page.waitForURL(/source=.*layout=grid/);
});

test('videos that arrive move no card until they are asked for, and a refused export says why', async () => {
  const pack = await publishedPackage(service, { name: 'Arrivals', queries: ['arrivals'] });
  const page = await visit(`/library?package_id=${pack.id}`);
  async function arrive(video) {
    service.clock.advance(MINUTE);
    const now = service.clock.now();
    await send(service, report(pack.sources[0], now, { candidates: [candidate(video, 4, now)] }));
    // As on coming back to the tab, which spares the wait for the next refresh.
    await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  }
  await arrive(101);
  await expectTitles(page).toEqual(['Video 101']);
  await arrive(102);
  await button(page, 'Show 1 new video').waitFor();
  await expectText(stat(page, 'Videos')).toBe('2');
  await expectTitles(page).toEqual(['Video 101']);
  await button(page, 'Show 1 new video').click();
  await expectTitles(page).toEqual(['Video 102', 'Video 101']);
  expect(await button(page, 'Show 1 new video').count()).toBe(0);

  const stalled = vi.spyOn(service.context.clickhouse, 'stream').mockImplementation(async function* (_, { signal }) {
    yield Buffer.from('{}\n');
    await once(signal, 'abort');
  });
  const leaving = new AbortController();
  onTestFinished(() => (leaving.abort(), stalled.mockRestore()));
  const request = { headers: { authorization: `Bearer ${ADMIN_TOKEN}` }, signal: leaving.signal };
  const running = await Promise.all([1, 2].map(() => fetch(`${service.url}/api/v1/library:export`, request)));
  await button(page, 'Export').click();
  await button(page, 'Download').click();
  await expectText(page.getByRole('dialog')).toContain('Too many exports are running.');
  expect(running.map(({ status }) => status)).toEqual([200, 200]);
});

test('a pasted list and an author are blocked, their files deleted after a second question, and a block lifted', async () => {
  const pack = await publishedPackage(service, { name: 'Claims', queries: ['claims'] });
  const now = service.clock.now();
  const fileOf = (video) => join(folder, `youtube:${videoUrl(video).slice(-11)}.mp4`);
  for (const video of [201, 203]) await writeFile(fileOf(video), 'a video');
  const listed = [
    { media_ref: fileOf(201) },
    { media_ref: 's3://elsewhere/202.mp4' },
    { media_ref: fileOf(203), author_id: '@pirate' },
  ].map((fields, index) => ({ ...candidate(201 + index, 4, now), ...fields }));
  await send(service, report(pack.sources[0], now, { candidates: listed }));
  const inLibrary = async () => (await service.list(`/library?package_id=${pack.id}`)).map(({ title }) => title);

  const page = await visit('/library/blocked?keyword=notice');
  const dialog = (name) => page.getByRole('dialog', { name });
  const deleting = dialog('Delete the stored files');
  const list = page.getByLabel('Videos’ addresses');
  await button(page, 'Block videos').click();
  await list.fill(`${videoUrl(201)}\nhttps://vm.tiktok.com/ZM1/`);
  await page.getByLabel('Reason', { exact: true }).fill('Notice 7');
  await button(page, 'Continue').click();
  await expectText(dialog('Block videos')).toContain('Line 2: “https://vm.tiktok.com/ZM1/” is not the address');
  await list.fill(`Please remove:\n1. ${videoUrl(201)} (ours)\n2. ${videoUrl(202)}`);
  await button(page, 'Continue').click();
  await expectText(dialog('Block 2 videos?')).toMatch(/2 videos leave the library.* 1 line has no link/);
  await button(dialog('Block 2 videos?'), 'Block').click();
  await expectText(page.getByRole('region', { name: 'Blocks' })).toContain('2 blocks');
  expect([await inLibrary(), existsSync(fileOf(201))]).toEqual([['Video 203'], true]);

  await page.getByLabel('Select this page').check();
  await button(page, 'Delete files').first().click();
  await expectText(deleting).toContain('of 2 videos are deleted');
  await button(deleting, 'Delete for good').click();
  await expectText(deleting).toContain('Deleted 1 file.');
  expect(await deleting.getByLabel('Files that were not deleted').inputValue()).toBe('s3://elsewhere/202.mp4');
  expect(existsSync(fileOf(201))).toBe(false);
  await button(deleting, 'Close').last().click();

  await button(page.getByRole('row').filter({ hasText: videoUrl(202) }), 'Lift').click();
  await button(dialog('Lift this block?'), 'Lift').click();
  await expectText(page.getByRole('region', { name: 'Blocks' })).toMatch(/1 block\b/);

  await page.goto('/library/youtube:v0000000203');
  await button(page, 'Block').click();
  await page.getByLabel('Every video by @pirate').check();
  await page.getByLabel('Reason', { exact: true }).fill('Notice 8');
  await page.getByLabel('Then delete the stored files').check();
  await button(page, 'Continue').click();
  await button(dialog('Block the author @pirate?'), 'Block').click();
  await button(deleting, 'Delete for good').click();
  await expectText(deleting).toContain('Deleted 1 file.');
  expect([await inLibrary(), existsSync(fileOf(203))]).toEqual([['Video 202'], false]);
});
