import { open, rename } from 'node:fs/promises';
import { dirname } from 'node:path';

async function flush(path: string): Promise<void> {
  const handle = await open(path, 'r');
  try {
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** Within one file system. Even after a power cut, `to` is either whole or as it was. */
export async function moveDurably(from: string, to: string): Promise<void> {
  await flush(from);
  await rename(from, to);
  await flush(dirname(to));
}
