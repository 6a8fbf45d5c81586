// What comes of a video under the worker's limits, and on a machine that lacks something.
import { mkdtemp, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inspectSetup } from '../../worker/inspect-setup.ts';
import { openYtDlp } from '../../worker/yt-dlp/index.ts';
import { SIGNED_IN_COOKIES, tiktokVideos, usePlatforms } from '../support/platforms/index.ts';
import { contentsOf, STREAMS } from '../support/platforms/streams.ts';

const { p1080, sound } = STREAMS;
const streams = Object.values(STREAMS);
/** Room for the largest picture, but not with its sound. */
const UNDER_1080 = p1080.bytes.length + sound.bytes.length / 2;

const platforms = usePlatforms({
  videos: [
    { id: 'sharp000000', title: 'Sharp', streams },
    { id: 'unsized0000', title: 'Unsized', streams: streams.map((stream) => ({ ...stream, isSizeUnknown: true })) },
    { id: 'puzzle00000', title: 'Puzzle', hasChallenge: true },
  ],
  tiktok: { picky: { videos: tiktokVideos(20), rejectedDevices: 3 } },
});

const { signal } = new AbortController();
const NO_FFMPEG = ['--ffmpeg-location', '/nonexistent'];
const open = (settings) => openYtDlp({ path: platforms.ytDlpPath, ...settings });
const watch = (id) => `https://www.youtube.com/watch?v=${id}`;
const download = async (ytDlp, id, demands) =>
  ytDlp.download(watch(id), await mkdtemp(join(platforms.folder, 'media-')), signal, demands);
async function cookiesOf(content) {
  const file = join(await mkdtemp(join(platforms.folder, 'cookies-')), 'cookies.txt');
  await writeFile(file, content);
  return file;
}

describe('formats', () => {
  test('without ffmpeg a video is judged by its largest picture, and stored small only if no rule objects', async () => {
    const ytDlp = await open({ extraArgs: NO_FFMPEG });
    const demands = { minResolution: 720 };
    const details = await ytDlp.details(watch('sharp000000'), signal, demands);
    expect(details).toMatchObject({ width: 1920, height: 1080, isTooLarge: false });

    const { path, ...size } = await download(ytDlp, 'sharp000000');
    expect([size, contentsOf(path)]).toEqual([{ width: 640, height: 360 }, '640x360 with sound']);
    await expect(download(ytDlp, 'sharp000000', demands)).rejects.toMatchObject({ code: 'FFMPEG_MISSING' });
  });

  test.each([
    ['is announced', 'sharp000000'],
    ['shows only in the download', 'unsized0000'],
  ])('the best format that fits with its sound is joined, when the size %s', async (_, id) => {
    const { path, height } = await download(await open({ maxMediaBytes: UNDER_1080 }), id, { minResolution: 720 });
    expect([height, contentsOf(path)]).toEqual([720, '1280x720 with sound']);
    expect((await stat(path)).size).toBeLessThanOrEqual(UNDER_1080);
  });

  test("a smaller format must still meet the resolution rule and the operator's selector", async () => {
    const limited = await open({ maxMediaBytes: UNDER_1080 });
    await expect(download(limited, 'sharp000000', { minResolution: 1080 })).rejects.toMatchObject({
      code: 'TOO_LARGE',
      message: expect.stringContaining('1080p or more'),
    });
    const choosy = await open({ maxMediaBytes: UNDER_1080, format: 'bv[height>720]+ba/b' });
    expect(await download(choosy, 'sharp000000')).toMatchObject({ height: 360 });
  });
});

test('without a JavaScript runtime a guest gets a video, and a signed-in download says why it does not', async () => {
  const extraArgs = ['--no-js-runtimes'];
  expect(await download(await open({ extraArgs }), 'puzzle00000')).toMatchObject({ height: 720 });
  const signedIn = await open({ extraArgs, cookiesFile: await cookiesOf(SIGNED_IN_COOKIES) });
  await expect(download(signedIn, 'puzzle00000')).rejects.toMatchObject({ code: 'JS_CHALLENGE_FAILED' });
});

test("yt-dlp is given the worker's own Node, if that is new enough for it", async () => {
  const { runtimes, tooOldRuntimes } = await (await open()).companions(signal);
  expect(runtimes.includes(`node-${process.versions.node}`)).toBe(parseInt(process.versions.node) >= 22);
  expect(tooOldRuntimes.join()).not.toContain('node');
});

test('a TikTok account is listed whole though three device ids in a row are rejected', async () => {
  const task = { platform: 'tiktok', source_type: 'account', account_url: 'tiktok.com/@picky' };
  expect((await (await open()).list(task, 100, signal)).videos).toHaveLength(20);
  expect(new Set(platforms.requests.flatMap(({ query }) => query.get('device_id') ?? [])).size).toBe(4);
});

describe('inspecting', () => {
  const NOW = new Date('2027-06-01T00:00:00Z');
  const inspect = async (setup) =>
    (await inspectSetup({ ytDlp: null, platforms: ['youtube'], storesMedia: true, ...setup }, NOW)).map(
      ({ level, subject, text }) => `${level} ${subject}: ${text}`,
    );

  test('tells of an old release, and of arguments that yt-dlp refuses', async () => {
    const ytDlp = { ...(await open({ extraArgs: ['--no-such-thing'] })), version: '2027.01.01' };
    expect(await inspect({ ytDlp })).toEqual([
      expect.stringMatching(/^warn yt-dlp: 2027.01.01 is 151 days old.*pipx install/),
      expect.stringMatching(/^fail yt-dlp: .*no such option: --no-such-thing.*CRAWLBOOK_YT_DLP_ARGS/),
    ]);
  });

  test.each([
    ['signed in', SIGNED_IN_COOKIES, /^ok Cookies: 2 valid, signed in/],
    ['in UTF-16', Buffer.from(`\ufeff${SIGNED_IN_COOKIES}`, 'utf16le'), /^ok Cookies: 2 valid, signed in/],
    ['expired', SIGNED_IN_COOKIES.replace('\t0\t', '\t1700000000\t'), /^warn Cookies: The YouTube sign-in has expired/],
    ['with spaces for tabs', SIGNED_IN_COOKIES.replaceAll('\t', ' '), /^warn .*no cookie that is still valid/],
    ['in JSON', '[{"name": "SAPISID", "value": "secret"}]', /^fail .*not in Netscape format/],
  ])('reads cookies that are %s', async (_, content, expected) => {
    expect(await inspect({ cookiesFile: await cookiesOf(content) })).toEqual([expect.stringMatching(expected)]);
  });
});
