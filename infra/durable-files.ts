import { open, readdir, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** Resolves once a file's content, or a folder's list of names, would survive a power cut. */
export async function flush(path: string): Promise<void> {
  const handle = await open(path, 'r');
  await handle.sync().finally(() => handle.close());
}

/** The same for all that is under a folder, which nothing may be changing. */
export async function flushTree(folder: string): Promise<void> {
  const entries = await readdir(folder, { withFileTypes: true });
  const paths = (kind: 'isFile' | 'isDirectory') =>
    entries.filter((entry) => entry[kind]()).map(({ name }) => join(folder, name));
  await Promise.all(paths('isFile').map(flush));
  for (const path of paths('isDirectory')) await flushTree(path);
  await flush(folder);
}

/** Within one file system. Even after a power cut, `to` is either whole or as it was. */
export async function moveDurably(from: string, to: string): Promise<void> {
  await flush(from);
  await rename(from, to);
  await flush(dirname(to));
}
