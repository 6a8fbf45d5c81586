import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { access, constants, mkdir, readdir, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, posix, relative } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import send from '@fastify/send';
import { DAY, type Clock } from '../../core/clock.ts';
import { moveDurably } from '../durable-files.ts';
import type { MediaStore } from './media-store.ts';

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (!['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP'].includes(error.code ?? '')) throw error;
}

function placeOf(ref: string): string | null {
  if (isAbsolute(ref)) return ref;
  try {
    return fileURLToPath(ref);
  } catch {
    return null;
  }
}

/** Several workers may share the folder. Until `check`, it need not exist or be writable. */
export function openFolderStore(root: string, clock: Clock): MediaStore {
  const incoming = join(root, '.incoming');
  const refOf = (path: string) => pathToFileURL(join(root, path)).href;

  async function withTempFile(use: (path: string) => Promise<void>): Promise<void> {
    const path = join(incoming, randomUUID());
    try {
      await use(path);
    } finally {
      await rm(path, { force: true });
    }
  }

  /** Nothing if it is missing. False if a symbolic link below the root is on the way, which could lead anywhere. */
  async function isDirect(path: string): Promise<boolean | undefined> {
    const real = await realpath(join(root, path)).catch(unlessMissing);
    return real === undefined ? undefined : real === join(await realpath(root), path);
  }

  return {
    async check(signal) {
      await mkdir(incoming, { recursive: true });
      // Left by a crash. A younger file may be another worker's copy in progress.
      for (const path of (await readdir(incoming)).map((name) => join(incoming, name))) {
        const file = await stat(path).catch(unlessMissing);
        if (file && clock.now().getTime() - file.mtimeMs > DAY) await rm(path, { force: true });
      }
      await withTempFile((path) => writeFile(path, 'crawlbook', { signal }));
    },
    pathOf(ref) {
      const place = placeOf(ref);
      const path = place && relative(root, place);
      return path && !path.startsWith('..') ? path : null;
    },
    async list(prefix) {
      const folder = dirname(prefix);
      const names = (await readdir(join(root, folder)).catch(unlessMissing)) ?? [];
      const files = [];
      for (const name of names.filter((name) => name.startsWith(basename(prefix)))) {
        const path = posix.join(folder, name);
        const found = await stat(join(root, path)).catch(unlessMissing);
        if (found?.isFile()) files.push({ path, ref: refOf(path), bytes: found.size });
      }
      return files;
    },
    async put(path, file, signal) {
      const target = join(root, path);
      await mkdir(dirname(target), { recursive: true });
      await moveDurably(file, target).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'EXDEV') throw error;
        // The download is on another file system.
        return withTempFile(async (copy) => {
          await pipeline(createReadStream(file), createWriteStream(copy), { signal });
          await moveDurably(copy, target);
        });
      });
      return refOf(path);
    },
    async read(path, request) {
      if (!(await isDirect(path)) || !(await stat(join(root, path))).isFile()) return null;
      await access(join(root, path), constants.R_OK);
      const options = { root, cacheControl: false, contentType: false };
      const sent = await send(request, encodeURIComponent(path), options);
      const { statusCode: status, headers } = sent;
      if (sent.type !== 'error') return { status, headers, body: sent.stream };
      if (status === 412 || status === 416) return { status, headers: { 'content-range': headers['Content-Range'] } };
      throw sent.metadata.error;
    },
    async remove(path) {
      if ((await isDirect(dirname(path))) === false) {
        throw new Error(`${dirname(path)} is behind a symbolic link, and so outside the store.`);
      }
      await rm(join(root, path), { force: true });
    },
    close: () => undefined,
  };
}
