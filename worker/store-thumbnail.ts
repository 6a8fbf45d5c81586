import { readFile, rename, stat } from 'node:fs/promises';
import { SECOND } from '../core/clock.ts';
import { messageOf } from '../core/errors.ts';
import type { MediaStore } from '../infra/media/media-store.ts';
import { putVideoFile } from '../infra/media/video-files.ts';
import type { Video } from './candidates.ts';
import type { RunContext } from './context.ts';
import type { VideoFetcher } from './crawler.ts';
import { withTimeout } from './waiting.ts';

const TIME_LIMIT_MS = 30 * SECOND;
const MOST_BYTES = 5 * 1024 * 1024;

// The address says little: TikTok's end in `.image`, and any host may answer with a page.
const SIGNATURES = {
  jpg: /^\xff\xd8\xff/,
  png: /^\x89PNG/,
  gif: /^GIF8/,
  webp: /^RIFF.{4}WEBP/s,
  avif: /^.{4}ftypavi[fs]/s,
};

async function nameByContent(file: string): Promise<string> {
  if ((await stat(file)).size > MOST_BYTES) throw new Error(`It is larger than ${MOST_BYTES} bytes.`);
  const start = (await readFile(file)).toString('latin1', 0, 12);
  const [extension] = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start)) ?? [];
  if (!extension) throw new Error('It is not an image.');
  await rename(file, `${file}.${extension}`);
  return `${file}.${extension}`;
}

/** For a video that was just downloaded into `folder`. Gives the reference, or nothing: a failure is only logged. */
export async function storeThumbnail(
  { signal, logger }: RunContext,
  store: MediaStore,
  fetcher: VideoFetcher,
  { url, assetKey }: Video,
  folder: string,
): Promise<string | undefined> {
  try {
    return await withTimeout(TIME_LIMIT_MS, signal, async (limited) => {
      const file = await fetcher.thumbnail(url, folder, limited);
      return file && putVideoFile(store, assetKey, 'thumbnail', await nameByContent(file), limited);
    });
  } catch (error) {
    if (!signal.aborted) logger.warn({ url, reason: messageOf(error) }, 'Cannot store a thumbnail');
    return undefined;
  }
}
