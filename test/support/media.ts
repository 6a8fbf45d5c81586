import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { assetKeyOf } from '../../core/platforms/index.ts';
import { findOwnFiles, findVideoFiles, putVideoFile } from '../../infra/media/video-files.ts';
import { buildApp } from '../../server/api/app.ts';
import { ADMIN_TOKEN, createClient } from './client.ts';
import { publishedPackage } from './packages.ts';
import { IMAGE_BYTES, VIDEO_BYTES } from './platforms/index.ts';
import { candidate, report, send, videoUrl } from './reports.ts';
import { scratchFolder } from './worker.ts';

const { signal } = new AbortController();

export const keyOf = (video) => assetKeyOf(videoUrl(video));

export function fileWith(name, content) {
  const file = join(scratchFolder(), name);
  writeFileSync(file, content);
  return file;
}

/** Stores video number `video` as a worker does, and gives the fields that it would report. */
export const storeVideo = async (store, video) => ({
  media_ref: await putVideoFile(store, keyOf(video), 'file', fileWith('a.mp4', VIDEO_BYTES), signal),
  thumbnail_ref: await putVideoFile(store, keyOf(video), 'thumbnail', fileWith('a.png', IMAGE_BYTES), signal),
});

/** Puts videos into the library, numbered from `first`, each with the given fields. */
export async function reportVideos(service, first, fields) {
  const { sources } = await publishedPackage(service, { queries: ['videos'] });
  const now = service.clock.now();
  const candidates = fields.map((own, index) => ({ ...candidate(first + index, 4, now), ...own }));
  await send(service, report(sources[0], now, { candidates }));
}

/** A function that asks for a video's file or thumbnail, from a server whose context has these changes. */
export async function mediaServer(service, changes) {
  const app = await buildApp({ ...service.context, ...changes }, { adminToken: ADMIN_TOKEN });
  onTestFinished(() => app.close());
  const { call } = createClient(await app.listen({ host: '127.0.0.1', port: 0 }), ADMIN_TOKEN);
  return (video, kind, headers, method = 'GET') => call(method, `/library/${keyOf(video)}/${kind}`, undefined, headers);
}

export const outcomeOf = ({ status, body }) => body?.error.code ?? status;

/** What a folder and a bucket must do alike. They use the videos from 100 to 199. */
export function testStore(service, open) {
  test('serves a video and its thumbnail, whole, in ranges and on conditions', async () => {
    const media = open();
    await reportVideos(service, 100, [await storeVideo(media, 100)]);
    const ask = await mediaServer(service, { media });
    const size = VIDEO_BYTES.length;

    const { bytes, headers } = await ask(100, 'file');
    expect(bytes).toEqual(VIDEO_BYTES);
    expect(Object.fromEntries(headers)).toMatchObject({
      'content-type': 'video/mp4',
      'accept-ranges': 'bytes',
      'cache-control': 'private, no-cache',
      'x-content-type-options': 'nosniff',
      'content-security-policy': expect.stringContaining("default-src 'none'"),
    });
    const thumbnail = await ask(100, 'thumbnail');
    expect([thumbnail.headers.get('content-type'), thumbnail.bytes]).toEqual(['image/png', IMAGE_BYTES]);
    const head = await ask(100, 'file', {}, 'HEAD');
    expect([head.status, head.headers.get('content-length')]).toEqual([200, `${size}`]);

    const etag = headers.get('etag');
    const part = (first, last) => [206, `bytes ${first}-${last}/${size}`, VIDEO_BYTES.subarray(first, last + 1)];
    const [whole, nothing] = [[200, null, VIDEO_BYTES], Buffer.alloc(0)];
    for (const [asked, expected] of [
      [{ range: 'bytes=4-11' }, part(4, 11)],
      [{ range: 'bytes=100-' }, part(100, size - 1)],
      [{ range: 'bytes=-10' }, part(size - 10, size - 1)],
      [{ range: `bytes=5-${size * 2}` }, part(5, size - 1)],
      [{ range: `bytes=${size + 1}-` }, [416, `bytes */${size}`, nothing]],
      [{ range: 'bytes=0-1,8-9' }, whole],
      [{ range: 'pages=1' }, whole],
      [{ range: 'bytes=4-11', 'if-range': etag }, part(4, 11)],
      [{ range: 'bytes=4-11', 'if-range': '"another"' }, whole],
      // Without its own Cache-Control, fetch would send no-cache with a condition.
      [{ 'if-none-match': etag, 'cache-control': 'max-age=0' }, [304, null, nothing]],
      [{ 'if-match': '"another"' }, [412, null, nothing]],
    ]) {
      const reply = await ask(100, 'file', asked);
      expect([reply.status, reply.headers.get('content-range'), reply.bytes], JSON.stringify(asked)).toEqual(expected);
    }
  });

  test("serves another crawler's file, but no page, nor what is outside the store or another video's", async () => {
    const media = open();
    const put = (path) => media.put(path, fileWith('a', '<script>alert(1)</script>'), signal);
    const own = await put('own/clip.mp4');
    const root = own.replace('own/clip.mp4', '');
    const cases = [
      [own, 200],
      [await put('own/page.html'), 'MEDIA_TYPE_NOT_SERVED'],
      [await put('own/drawing.svg'), 'MEDIA_TYPE_NOT_SERVED'],
      [`${root}own/none.mp4`, 'MEDIA_MISSING'],
      [null, 'MEDIA_NOT_STORED'],
      ...[
        (await storeVideo(media, 199)).media_ref,
        await put('.hidden/clip.mp4'),
        `${root}../clip.mp4`,
        `${root}own/%2e%2e/%2e%2e/clip.mp4`,
        `${root}own/..%2f..%2fclip.mp4`,
        `${root}own/..\\..\\clip.mp4`,
        `${root.slice(0, -1)}-beside/own/clip.mp4`,
        fileWith('clip.mp4', VIDEO_BYTES),
        's3://another/raw/own/clip.mp4',
        `${service.url}/own/clip.mp4`,
      ].map((ref) => [ref, 'MEDIA_OUTSIDE_STORE']),
    ];
    await reportVideos(
      service,
      110,
      cases.map(([ref]) => ({ media_ref: ref, thumbnail_ref: ref })),
    );
    const ask = await mediaServer(service, { media });
    for (const [index, [ref, expected]] of cases.entries()) {
      expect(outcomeOf(await ask(110 + index, 'file')), ref).toBe(expected);
      const asThumbnail = [200, 'MEDIA_MISSING'].includes(expected) ? 'MEDIA_TYPE_NOT_SERVED' : expected;
      expect(outcomeOf(await ask(110 + index, 'thumbnail')), ref).toBe(asThumbnail);
    }
    expect((await ask(110, 'file')).headers.get('content-type')).toBe('video/mp4');
  });

  test("deletes a video's own files, and no other that its reports name", async () => {
    const media = open();
    const [mine, other] = [await storeVideo(media, 150), await storeVideo(media, 151)];
    const named = await media.put(`own/${keyOf(150)}.webm`, fileWith('a', 'named'), signal);
    const shared = await media.put('own/shared.mp4', fileWith('a', 'shared'), signal);
    const otherRefs = [other.media_ref, shared, fileWith(`${keyOf(150)}.mp4`, 'outside')];
    const ownRefs = [mine.media_ref, named];
    const find = () => findOwnFiles(media, keyOf(150), [...ownRefs, ...otherRefs], signal);

    const { files } = await find();
    expect(files.map(({ ref }) => ref).sort()).toEqual([...ownRefs, mine.thumbnail_ref].sort());
    for (const { path } of [...files, ...files]) await media.remove(path, signal);
    expect(await find()).toEqual({ files: [], ownRefs, otherRefs });
    expect((await findVideoFiles(media, keyOf(151), signal)).file.ref).toBe(other.media_ref);
    expect(await media.list('own/shared', signal)).toHaveLength(1);
  });
}
