import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { MINUTE } from '../../core/clock.ts';
import { putVideoFile } from '../../infra/media/video-files.ts';
import { useScratch } from '../support/backups.ts';
import { failedChecks } from '../support/expect-figures.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidate, report, send, videoUrl } from '../support/reports.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

const scratch = useScratch();
const service = useService({ config: { media: { folder: scratch('media') } } });
const { signal } = new AbortController();
const idOf = (video) => videoUrl(video).slice(-11);
const keyOf = (video) => `youtube:${idOf(video)}`;
let source, run_id;

beforeAll(async () => {
  [source] = (await publishedPackage(service, { queries: ['dunks'] })).sources;
  const { lease, runNow } = schedulingOf(service);
  await runNow(source);
  [{ run_id }] = await lease({ lease_seconds: 3600 });
});
beforeEach(async () => {
  const left = await service.list('/blocked-videos?page_size=1000');
  if (left.length > 0) await lift({ items: left });
});

/** Writes these videos, given by number with their fields, in a new run. */
async function write(videos) {
  service.clock.advance(MINUTE);
  const now = service.clock.now();
  const candidates = Object.entries(videos).map(([video, fields]) => ({ ...candidate(video, 4, now), ...fields }));
  const run = report(source, now, { candidates });
  await send(service, run);
  return run;
}

const idsOf = ({ items }) => items.map(({ block_id }) => block_id);
const block = (named) => service.ok('POST', '/blocked-videos', { reason: 'A claim', confirm: true, ...named });
const tryBlock = (named) => service.call('POST', '/blocked-videos', { dry_run: true, ...named });
const lift = (blocks) => service.ok('POST', '/blocked-videos:lift', { block_ids: idsOf(blocks), confirm: true });
const check = async (urls, author_ids) =>
  (await service.ok('POST', '/worker/assets:check', { run_id, urls, author_ids })).items;
const audit = (action) => service.list(`/audit-log?action=${action}`);

async function inLibrary(...videos) {
  const rows = await service.context.clickhouse.query('SELECT asset_key FROM asset');
  return videos.filter((video) => rows.some(({ asset_key }) => asset_key === keyOf(video)));
}

test('a video is blocked by any address, stays out when it is reported again, and returns when lifted', async () => {
  await write({ 1: {}, 2: {} });
  const addresses = [
    `https://youtu.be/${idOf(1)}?si=x`,
    `https://m.youtube.com/shorts/${idOf(1)}`,
    `https://www.youtube.com/watch?list=PL1&v=${idOf(1)}&t=5`,
  ];
  const figures = async () => (await service.get(`/strategy-packages/${source.package_id}/metrics`)).ingested_count;
  const counted = { added_count: 1, already_blocked_count: 0, removed_video_count: 1 };
  expect(await tryBlock({ url: addresses[0] })).toMatchObject({ status: 200, body: { ...counted, items: [] } });
  expect(await inLibrary(1, 2)).toEqual([1, 2]);

  const made = await service.call('POST', '/blocked-videos', { url: addresses[0], reason: '版权投诉', confirm: true });
  expect(made).toMatchObject({ status: 201, body: { ...counted, items: [{ block_key: keyOf(1) }] } });
  expect(await inLibrary(1, 2)).toEqual([2]);
  const checks = await check([...addresses, videoUrl(2), 'no video']);
  expect(checks.map(({ is_blocked }) => is_blocked)).toEqual([true, true, true, false, false]);
  expect(await block({ url: addresses[1] })).toMatchObject({
    ...{ added_count: 0, already_blocked_count: 1, removed_video_count: 0 },
    items: [{ reason: '版权投诉' }],
  });

  await write({ 1: { url: addresses[1] } });
  expect([await inLibrary(1, 2), await figures()]).toEqual([[2], 2]);
  for (const keyword of [addresses[2], '版权']) {
    const found = await service.get(`/blocked-videos?${new URLSearchParams({ keyword })}`);
    expect(found).toMatchObject({ total_count: 1, items: made.body.items });
  }
  expect((await service.get('/blocked-videos?kind=author')).total_count).toBe(0);

  expect([await lift(made.body), await lift(made.body)]).toEqual([{ lifted_count: 1 }, { lifted_count: 0 }]);
  expect(await inLibrary(1, 2)).toEqual([1, 2]);
  expect(await audit('block')).toMatchObject([
    { action: 'block.lift', actor: 'admin-token', before_value: { asset_key: keyOf(1) } },
    { action: 'block.add', actor: 'admin-token', after_value: { asset_key: keyOf(1), reason: '版权投诉' } },
  ]);
});

describe('a list', () => {
  test('is read as people paste it', async () => {
    const urls = [
      '\ufeff链接\t标题',
      `1. ${videoUrl(11)}\tBest dunks, part 2`,
      '',
      `"${videoUrl(12)}","youtu.be/${idOf(13)}";${keyOf(14)}`,
      `请下架这个：${videoUrl(15)}，还有（${videoUrl(16)}）。`,
      `- [A clip](${videoUrl(17)}) and <${videoUrl(18)}>, then ${videoUrl(19)}.`,
      `${videoUrl(20)}${videoUrl(21)}\u200b ${videoUrl(11)}`,
      idOf(22),
    ].join('\r\n');
    const { items, ...counts } = await block({ urls });
    expect(counts).toMatchObject({ added_count: 11, skipped_lines: ['链接\t标题', idOf(22)] });
    expect(items.map(({ block_key }) => block_key).sort()).toEqual(Array.from({ length: 11 }, (_, n) => keyOf(11 + n)));
  });

  const many = Array.from({ length: 1001 }, (_, video) => videoUrl(video)).join(' ');
  test.each([
    ['a short link', { urls: `${videoUrl(1)}\nhttps://vm.tiktok.com/ZM1/` }, 'INVALID_VIDEO_LIST', 'line 2'],
    ['a key that is cut short', { urls: `${videoUrl(1)} youtube:abc` }, 'INVALID_VIDEO_LIST', 'youtube:abc'],
    ['an item that is no link', { urls: [videoUrl(1), idOf(2)] }, 'INVALID_VIDEO_LIST', idOf(2)],
    ['no link at all', { urls: 'a.'.repeat(125_000) }, 'INVALID_VIDEO_LIST', 'the whole list'],
    ['too many videos', { urls: many }, 'TOO_MANY_TO_BLOCK', '1000'],
    ['an account for a video', { url: 'https://www.youtube.com/@nba' }, 'NOT_A_VIDEO_URL', 'one video'],
    ['a video for an account', { account_url: videoUrl(1) }, 'NOT_AN_AUTHOR', 'no author'],
    ['no reason', { url: videoUrl(1), reason: undefined }, 'INVALID_REQUEST', 'reason'],
    ['no confirmation', { url: videoUrl(1), confirm: false }, 'INVALID_REQUEST', 'confirm'],
  ])('with %s blocks nothing', async (_, named, code, words) => {
    const { status, body } = await service.call('POST', '/blocked-videos', { reason: 'r', confirm: true, ...named });
    expect([status, body.error.code, body.error.message]).toEqual([400, code, expect.stringContaining(words)]);
    expect(await service.list('/blocked-videos')).toEqual([]);
  });
});

test("an author's videos are blocked, old and new, and crawlers are asked for an author they did not give", async () => {
  await write({ 31: { author_id: '@Pirate' }, 32: { author_id: 'pirate' }, 33: { author_id: '@pirates' } });
  const urls = [31, 33, 34, 35, 36].map(videoUrl).concat('https://www.tiktok.com/@pirate/video/7600000000000000001');
  const authors = [null, null, '@PIRATE', '@other', null, '@pirate'];
  const states = async () =>
    (await check(urls, authors)).map((item) => (item.is_blocked ? 'blocked' : item.needs_author ? 'unknown' : 'free'));
  expect(await states()).toEqual(Array(6).fill('free'));

  const single = await block({ url: videoUrl(32) });
  const author = await block({ account_url: 'youtube.com/@pirate/videos' });
  expect(author).toMatchObject({ removed_video_count: 1, items: [{ kind: 'author', block_key: 'youtube:@pirate' }] });
  expect(await block({ platform: 'youtube', author_id: 'PIRATE' })).toMatchObject({ added_count: 0 });
  expect(await states()).toEqual(['blocked', 'free', 'blocked', 'free', 'unknown', 'free']);

  const candidates = [
    { url: videoUrl(32) },
    { url: videoUrl(34), author_id: '@Pirate' },
    { url: videoUrl(35), author_id: '@other' },
    { url: videoUrl(36) },
    { url: videoUrl(36), is_complete: true },
  ];
  const { items } = await service.ok('POST', '/worker/rules:judge', { run_id, candidates });
  expect(items.map(({ result, steps }) => (result === 'reject' ? steps[0].reason_code : result))).toEqual([
    ...['BLOCKED', 'BLOCKED', 'pass', 'needs_details', 'pass'],
  ]);

  await write({ 31: {}, 34: { author_id: '@pirate' } });
  await lift(single);
  expect(await inLibrary(31, 32, 33, 34)).toEqual([33]);

  await service.ok('POST', '/system/rebuild', { confirm: true });
  await service.sync();
  expect([await inLibrary(31, 32, 33, 34), await failedChecks(service)]).toEqual([[33], []]);
  await lift(author);
  expect(await inLibrary(31, 32, 33, 34)).toEqual([31, 32, 33, 34]);
});

describe('stored files', () => {
  function fileAt(name) {
    mkdirSync(dirname(scratch(name)), { recursive: true });
    writeFileSync(scratch(name), name);
    return pathToFileURL(scratch(name)).href;
  }
  const stored = (video, kind = 'file') => {
    const download = fileURLToPath(fileAt(kind === 'file' ? 'download.mp4' : 'download.jpg'));
    return putVideoFile(service.context.media, keyOf(video), kind, download, signal);
  };
  const exists = (ref) => existsSync(new URL(ref));
  const deleteFiles = (blocks, more = { confirm: true }) =>
    service.call('POST', '/blocked-videos:delete-files', { block_ids: idsOf(blocks), ...more });
  const refsOf = async (video) => {
    await service.sync();
    const query = 'SELECT media_ref, thumbnail_ref FROM asset WHERE asset_key = {key: String}';
    return Object.values((await service.context.clickhouse.query(query, { key: keyOf(video) }))[0]);
  };

  test('are deleted only when they are the blocked video’s own, and no other video refers to them', async () => {
    const [file, thumbnail, shared, innocent] = [
      await stored(41),
      await stored(41, 'thumbnail'),
      await stored(42),
      await stored(45),
    ];
    const [elsewhere, unnamed] = [fileAt(`outside/${keyOf(43)}.mp4`), fileAt('media/notes.mp4')];
    await write({
      41: { media_ref: file, thumbnail_ref: thumbnail },
      42: { media_ref: shared },
      43: { media_ref: elsewhere, thumbnail_ref: unnamed },
      44: { media_ref: innocent },
      45: { media_ref: innocent },
      46: { media_ref: fileURLToPath(shared) },
    });
    const blocks = await block({ urls: [41, 42, 43, 44, 47].map(videoUrl) });
    expect((await deleteFiles(blocks, {})).status).toBe(400);
    expect((await deleteFiles(blocks, { dry_run: true })).body).toMatchObject({ video_count: 4, deleted: [] });
    expect(exists(file)).toBe(true);

    const { body } = await deleteFiles(blocks);
    expect(body).toMatchObject({ video_count: 4, shared: [innocent, shared], cursor: null });
    expect(body.deleted.toSorted()).toEqual([thumbnail, file]);
    expect(body.outside.toSorted()).toEqual([elsewhere, unnamed].sort());
    expect([file, thumbnail, shared, innocent, elsewhere, unnamed].filter((ref) => !exists(ref))).toEqual([
      file,
      thumbnail,
    ]);
    expect((await deleteFiles(blocks)).body.deleted).toEqual([]);
    expect(await audit('block.delete_files')).toMatchObject([
      { after_value: { asset_key: keyOf(41), deleted_files: body.deleted } },
    ]);

    await block({ url: videoUrl(46) });
    expect((await deleteFiles(blocks)).body).toMatchObject({ deleted: [shared], shared: [innocent] });
  });

  test('are named nowhere once deleted, and are fetched again after the block is lifted', async () => {
    const files = { media_ref: await stored(51), thumbnail_ref: await stored(51, 'thumbnail') };
    await write({ 51: files });
    const blocks = await block({ url: videoUrl(51) });
    await deleteFiles(blocks);
    expect(await check([videoUrl(51)])).toMatchObject([{ is_blocked: true, written_by_source: true, media_ref: null }]);

    await lift(blocks);
    expect((await deleteFiles(blocks)).body.error.code).toBe('BLOCK_NOT_FOUND');
    expect(await check([videoUrl(51)])).toMatchObject([
      { in_library: false, written_by_source: false, media_ref: null },
    ]);
    expect([await refsOf(51), await failedChecks(service)]).toEqual([[null, null], []]);

    await write({ 51: { media_ref: await stored(51) } });
    expect(await check([videoUrl(51)])).toMatchObject([{ in_library: true, media_ref: files.media_ref }]);
    expect(await refsOf(51)).toEqual([files.media_ref, null]);
  });

  test("of an author go in steps, with a voided run's, but not one that has another author by now", async () => {
    const videos = {};
    for (let video = 100; video < 205; video++) {
      videos[video] = { author_id: '@many', media_ref: fileAt(`media/own/${keyOf(video)}.mp4`) };
    }
    await write(videos);
    const voided = await write({ 205: { author_id: '@many', media_ref: await stored(205) } });
    await send(service, { ...voided, revision: 2, status: 'voided', candidates: undefined });
    await write({ 100: { author_id: '@owner' } });

    const blocks = await block({ platform: 'youtube', author_id: '@many' });
    const { body: first } = await deleteFiles(blocks);
    const { body: second } = await deleteFiles(blocks, { cursor: first.cursor, confirm: true });
    expect([first.deleted.length, second.deleted.length, second.cursor]).toEqual([100, 5, null]);
    expect(Object.keys(videos).filter((video) => exists(videos[video].media_ref))).toEqual(['100']);
    expect(exists(voided.candidates[0].media_ref)).toBe(false);
  });

  test('that the store refuses to delete are not recorded as deleted', async () => {
    const media_ref = await stored(61);
    await write({ 61: { media_ref } });
    const blocks = await block({ url: videoUrl(61) });
    const folder = dirname(fileURLToPath(media_ref));
    renameSync(folder, scratch('moved'));
    symlinkSync(scratch('moved'), folder);
    expect(await deleteFiles(blocks)).toMatchObject({ status: 503, body: { error: { code: 'FILES_NOT_DELETED' } } });
    expect(await check([videoUrl(61)])).toMatchObject([{ media_ref }]);

    rmSync(folder);
    renameSync(scratch('moved'), folder);
    expect((await deleteFiles(blocks)).body.deleted).toEqual([media_ref]);
  });
});
