import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { pathToFileURL } from 'node:url';
import { DAY, type Clock } from '../../core/clock.ts';
import { moveDurably } from '../durable-files.ts';
import { extensionOf, stemOf, type MediaStore } from './media-store.ts';

const unless =
  (code: string) =>
  (error: NodeJS.ErrnoException): undefined => {
    if (error.code !== code) throw error;
  };

/** Several workers may share the folder. */
export async function openFolderStore(root: string, clock: Clock): Promise<MediaStore> {
  const incoming = join(root, '.incoming');
  await mkdir(incoming, { recursive: true });
  // Left by a crash. A younger file may be another worker's copy in progress.
  for (const path of (await readdir(incoming)).map((name) => join(incoming, name))) {
    const file = await stat(path).catch(unless('ENOENT'));
    if (file && clock.now().getTime() - file.mtimeMs > DAY) await rm(path, { force: true });
  }

  async function withTempFile(use: (path: string) => Promise<void>): Promise<void> {
    const path = join(incoming, randomUUID());
    try {
      await use(path);
    } finally {
      await rm(path, { force: true });
    }
  }

  return {
    check: (signal) => withTempFile((path) => writeFile(path, 'crawlbook', { signal })),
    async find(assetKey) {
      const stem = join(root, stemOf(assetKey));
      const names = await readdir(dirname(stem)).catch(unless('ENOENT'));
      const found = names?.find((name) => name.startsWith(basename(stem)));
      return found ? pathToFileURL(join(dirname(stem), found)).href : null;
    },
    async put(assetKey, file, signal) {
      const target = join(root, stemOf(assetKey) + extensionOf(file));
      await mkdir(dirname(target), { recursive: true });
      await moveDurably(file, target).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'EXDEV') throw error;
        // The download is on another file system.
        return withTempFile(async (copy) => {
          await pipeline(createReadStream(file), createWriteStream(copy), { signal });
          await moveDurably(copy, target);
        });
      });
      return pathToFileURL(target).href;
    },
    close: () => undefined,
  };
}
