import { existsSync, renameSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { openFolderStore } from '../../infra/media/folder-store.ts';
import { fileWith, keyOf, mediaServer, outcomeOf, reportVideos, storeVideo, testStore } from '../support/media.ts';
import { VIDEO_BYTES } from '../support/platforms/index.ts';
import { videoUrl } from '../support/reports.ts';
import { useService } from '../support/service.ts';
import { scratchFolder } from '../support/worker.ts';

const service = useService();
const { signal } = new AbortController();
const open = (root = scratchFolder()) => openFolderStore(root, service.clock);

testStore(service, open);

test('no symbolic link in the store is followed, to serve or to delete', async () => {
  const root = scratchFolder();
  const media = open(root);
  const outside = fileWith(`${keyOf(2)}.mp4`, 'outside');
  symlinkSync(outside, join(root, 'link.mp4'));
  symlinkSync(dirname(outside), join(root, 'linked'));
  const refs = [join(root, 'link.mp4'), join(root, 'linked', `${keyOf(2)}.mp4`)];
  await reportVideos(
    service,
    1,
    refs.map((media_ref) => ({ media_ref })),
  );

  const ask = await mediaServer(service, { media });
  expect([await ask(1, 'file'), await ask(2, 'file')].map(outcomeOf)).toEqual(['MEDIA_MISSING', 'MEDIA_MISSING']);
  await expect(media.remove(`linked/${keyOf(2)}.mp4`, signal)).rejects.toThrow('symbolic link');
  expect(existsSync(outside)).toBe(true);
});

test('a store may be moved or be a link itself, and names may be Chinese', async () => {
  const parent = scratchFolder();
  const stored = await storeVideo(open(join(parent, 'old')), 10);
  renameSync(join(parent, 'old'), join(parent, 'new'));
  symlinkSync(join(parent, 'new'), join(parent, 'link'));
  const media = open(join(parent, 'link'));
  const named = await media.put('篮球/扣篮 100% #1?.mp4', fileWith('a', VIDEO_BYTES), signal);
  await reportVideos(service, 10, [stored, { media_ref: named }, { media_ref: fileURLToPath(named) }]);

  const ask = await mediaServer(service, { media });
  for (const video of [10, 11, 12]) expect((await ask(video, 'file')).bytes).toEqual(VIDEO_BYTES);
  expect(outcomeOf(await ask(13, 'file'))).toBe('NOT_IN_LIBRARY');
  const withoutStore = await mediaServer(service, { media: null });
  expect(outcomeOf(await withoutStore(10, 'file'))).toBe('NO_MEDIA_STORE');
});

test('a block of a video or its author stops both files at once, until it is lifted', async () => {
  const media = open();
  await reportVideos(service, 20, [
    await storeVideo(media, 20),
    { ...(await storeVideo(media, 21)), author_id: '@Some' },
  ]);
  const ask = await mediaServer(service, { media });
  const outcomes = async (video) => [await ask(video, 'file'), await ask(video, 'thumbnail')].map(outcomeOf);

  await service.ok('POST', '/blocked-videos', { url: videoUrl(20), reason: 'Asked to', confirm: true });
  expect([await outcomes(20), await outcomes(21)]).toEqual([Array(2).fill('VIDEO_BLOCKED'), [200, 200]]);
  await service.ok('POST', '/blocked-videos', {
    platform: 'youtube',
    author_id: 'some',
    reason: 'Asked to',
    confirm: true,
  });
  expect(await outcomes(21)).toEqual(Array(2).fill('VIDEO_BLOCKED'));
  const block_ids = (await service.list('/blocked-videos')).map(({ block_id }) => block_id);
  await service.ok('POST', '/blocked-videos:lift', { block_ids, confirm: true });
  expect([...(await outcomes(20)), ...(await outcomes(21))]).toEqual([200, 200, 200, 200]);
});
