import { mkdtemp, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { openYtDlp, YtDlpMissingError } from '../../worker/yt-dlp/index.ts';
import {
  HOLLOW,
  IMAGE_BYTES,
  tiktokVideos,
  usePlatforms,
  VIDEO_BYTES,
  youtubeVideos,
} from '../support/platforms/index.ts';

const HOSTILE_QUERY = `--exec "echo x" $(echo y); ytsearchall:https://example.com/#a\n%(id)s 篮球`;
const TOPIC = 'UC'.padEnd(24, 't');
const LONG_CAPTION = `${'la '.repeat(40)}#dance`;
const LIMIT = VIDEO_BYTES.length;
const OVERSIZED = Buffer.concat([VIDEO_BYTES, Buffer.alloc(1)]);
const [tiktokClip, tiktokPhotos] = tiktokVideos(2);

const platforms = usePlatforms({
  searches: {
    dunks: { videos: youtubeVideos('dunk', 70, { author: 'Court Side' }) },
    'not a bot': { pages: { 1: HOLLOW } },
    [HOSTILE_QUERY.replace('\n', ' ')]: { videos: youtubeVideos('odd', 1) },
  },
  channels: {
    '@篮球频道': {
      name: 'Hoops',
      tabs: { videos: { videos: youtubeVideos('long', 30) }, shorts: { videos: youtubeVideos('short', 2) } },
    },
    '@shorts': { name: 'Only shorts', tabs: { shorts: { videos: youtubeVideos('only', 2) } } },
    '@broken': { name: 'Broken', tabs: { videos: { videos: youtubeVideos('part', 30), pages: { 2: HOLLOW } } } },
    [`channel/${TOPIC}`]: { name: 'A topic' },
  },
  playlists: { [TOPIC.replace('UC', 'UU')]: { status: 429 } },
  tiktok: {
    dancer: { name: 'The Dancer', videos: tiktokVideos(20).map((video) => ({ ...video, title: LONG_CAPTION })) },
    mixed: { name: 'Mixed', videos: [tiktokClip, { ...tiktokPhotos, isPhotos: true }] },
    quiet: { videos: [] },
    hollow: { videos: tiktokVideos(20), pages: { 2: HOLLOW } },
    hidden: { isPrivate: true },
    gone: { reply: { status: 404 } },
    blocked: { reply: { status: 429 } },
  },
  videos: [
    { id: 'botcheck000', refusal: 'Sign in to confirm you’re not a bot' },
    { id: 'adults00000', title: 'Late', isForAdults: true, refusal: 'Sign in to confirm your age' },
    { id: 'large000000', title: 'Large', media: { bytes: OVERSIZED } },
    { id: 'unsized0000', title: 'Unsized', media: { bytes: OVERSIZED, isSizeUnknown: true } },
    { id: 'cutoff00000', title: 'Cut off', thumbnail: { bytes: IMAGE_BYTES, isSizeUnknown: true, isCutOff: true } },
    { id: 'live0000000', title: 'Live', isLive: true },
    { id: 'split000000', title: 'Split', hasSeparateSound: true },
  ],
});

const { signal } = new AbortController();
let ytDlp;
beforeAll(async () => {
  // As on a machine without ffmpeg.
  const extraArgs = ['--ffmpeg-location', join(platforms.folder, 'no-ffmpeg')];
  ytDlp = await openYtDlp({ path: platforms.ytDlpPath, maxMediaBytes: LIMIT, extraArgs });
});

const search = (query_text, limit = 100) =>
  ytDlp.list({ platform: 'youtube', source_type: 'query', query_text }, limit, signal);
const account = (platform, path, limit = 100, lister = ytDlp) =>
  lister.list({ platform, source_type: 'account', account_url: `${platform}.com/${path}` }, limit, signal);
const watch = (id) => `https://www.youtube.com/watch?v=${id}`;
const download = async (url) => ytDlp.download(url, await mkdtemp(join(platforms.folder, 'media-')), signal);
const idsOf = ({ videos }) => videos.map(({ url }) => url.split(/[=/]/).at(-1));
const codeOf = (attempt) =>
  attempt.then(
    () => 'no failure',
    (error) => `${error.code}: ${error.message}`,
  );

test('a missing yt-dlp says how to install it', async () => {
  const opening = openYtDlp({ path: join(platforms.folder, 'absent') });
  await expect(opening).rejects.toThrow(YtDlpMissingError);
  await expect(opening).rejects.toThrow(/ENOENT.*pipx install/);
});

describe('listing', () => {
  test('a search reads pages up to the limit, and no further', async () => {
    const listing = await search('dunks', 45);
    expect(idsOf(listing)).toEqual(youtubeVideos('dunk', 45).map(({ id }) => id));
    expect(listing.videos[0]).toEqual({
      url: watch('dunk0000000'),
      title: 'Clip 0',
      author: 'Court Side',
      duration_seconds: 61,
      view_count: 1000,
      is_live: false,
      thumbnail_url: 'https://i.ytimg.com/vi/dunk0000000/hqdefault.jpg',
    });
    expect(listing.accountName).toBeUndefined();
    expect(platforms.requests.filter(({ body }) => body.query === 'dunks')).toHaveLength(3);
  });

  test('a Query is only ever words to search for', async () => {
    expect(idsOf(await search(HOSTILE_QUERY))).toEqual(['odd00000000']);
  });

  test('a channel gives from each of its tabs in turn, whichever tab its address names', async () => {
    const listing = await account('youtube', '@篮球频道/playlists?list=PL1', 25);
    expect(idsOf(listing).slice(0, 5)).toEqual([
      'long0000000',
      'short000000',
      'long0000001',
      'short000001',
      'long0000002',
    ]);
    expect(listing.videos).toHaveLength(25);
    expect(listing).toMatchObject({ accountName: 'Hoops' });
    expect(listing.videos[0]).toMatchObject({ author: 'Hoops', author_id: '@篮球频道' });
  });

  test('a channel without a videos tab gives its shorts', async () => {
    expect(idsOf(await account('youtube', '@shorts'))).toEqual(['only0000000', 'only0000001']);
  });

  test('a TikTok account keeps every digit of its ids', async () => {
    const listing = await account('tiktok', '@Dancer');
    expect(idsOf(listing)).toEqual(tiktokVideos(20).map(({ id }) => id));
    expect(listing.accountName).toBe('The Dancer');
    expect(listing.videos[0]).toMatchObject({
      title: LONG_CAPTION,
      author_id: '@dancer',
      published_at: '2026-03-01T00:00:00.000Z',
    });
  });

  test('a search without results and a TikTok account without videos are empty successes', async () => {
    expect((await search('nothing')).videos).toEqual([]);
    expect((await account('tiktok', '@quiet')).videos).toEqual([]);
  });

  test.each([
    ['a hollow search, whatever its Query says', () => search('not a bot'), /^INCOMPLETE_LISTING/],
    ['a blocked channel without tabs', () => account('youtube', `channel/${TOPIC}`), /^RATE_LIMITED/],
    ['a hollow second page on TikTok', () => account('tiktok', '@hollow'), /^INCOMPLETE_LISTING/],
    ['an unknown TikTok handle', () => account('tiktok', '@nobody'), /^NOT_FOUND/],
    ['a 404 from TikTok', () => account('tiktok', '@gone'), /^NOT_FOUND/],
    ['a 429 from TikTok', () => account('tiktok', '@blocked'), /^RATE_LIMITED/],
    ['a private TikTok account', () => account('tiktok', '@hidden'), /^ACCESS_DENIED/],
  ])('%s is a failure', async (_, attempt, expected) => {
    expect(await codeOf(attempt())).toMatch(expected);
  });

  test("a hollow page is a failure under an operator's own extractor arguments too", async () => {
    const lister = await openYtDlp({ path: platforms.ytDlpPath, extraArgs: ['--extractor-args', 'youtube:lang=en'] });
    expect(await codeOf(account('youtube', '@broken', 100, lister))).toMatch(/^INCOMPLETE_LISTING/);
  });
});

describe('one video', () => {
  test('details add what a listing lacks', async () => {
    const url = `${watch('dunk0000001')}&list=PL1`;
    expect(await ytDlp.details(url, signal)).toMatchObject({
      url,
      description: 'The whole description',
      author_id: '@courtside',
      published_at: '2026-03-01T08:00:00.000Z',
      height: 720,
      categories: ['Sports'],
      tags: ['nba'],
      thumbnail_url: expect.stringContaining('/dunk0000001/'),
      availability: 'public',
      age_limit: 0,
      is_live: false,
    });
  });

  test('an age gate is a fact for the rules, and a bot check is a failure', async () => {
    expect(await ytDlp.details(watch('adults00000'), signal)).toMatchObject({ age_limit: 18 });
    expect(await codeOf(ytDlp.details(watch('botcheck000'), signal))).toMatch(/^RATE_LIMITED.*not a bot/);
  });

  test('a download of exactly the size limit leaves the one video, which may have no thumbnail', async () => {
    const folder = await mkdtemp(join(platforms.folder, 'media 100% '));
    const url = `https://www.tiktok.com/@mixed/video/${tiktokClip.id}`;
    const { path } = await ytDlp.download(url, folder, signal);
    expect(await readFile(path)).toEqual(VIDEO_BYTES);
    expect(await readdir(folder)).toEqual(['media.mp4', 'thumbnails.json']);
    expect(await ytDlp.thumbnail(url, folder, signal)).toBeUndefined();
  });

  test('a thumbnail that breaks off is a failure, and not half an image', async () => {
    const folder = await mkdtemp(join(platforms.folder, 'media-'));
    await ytDlp.download(watch('cutoff00000'), folder, signal);
    expect(await codeOf(ytDlp.thumbnail(watch('cutoff00000'), folder, signal))).toMatch(/^NETWORK_ERROR.*bytes read/);
  });

  test.each([
    ['over the limit', watch('large000000'), /^TOO_LARGE/],
    ['over the limit without saying so', watch('unsized0000'), /^TOO_LARGE/],
    ['live', watch('live0000000'), /^LIVE_STREAM/],
    ['in two parts that nothing can join', watch('split000000'), /^FFMPEG_MISSING/],
    ['only photos and sound', `https://www.tiktok.com/@mixed/video/${tiktokPhotos.id}`, /^NO_CONTENT_URL/],
  ])('a video that is %s is not downloaded', async (_, url, expected) => {
    expect(await codeOf(download(url))).toMatch(expected);
  });
});
