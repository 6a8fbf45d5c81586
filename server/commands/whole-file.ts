import { randomBytes } from 'node:crypto';
import { rmSync, statSync } from 'node:fs';
import { open, rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import { flush } from '../../infra/durable-files.ts';

type Send = (bytes: Uint8Array) => Promise<void>;

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** The file appears only once `fill` has succeeded and all of it is on disk. */
export async function writeWholeFile(path: string, mode: number, fill: (send: Send) => Promise<void>): Promise<void> {
  // Renaming would replace a pipe or a device.
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) throw new Error('it is not a regular file.');
  const partial = `${path}.${randomBytes(4).toString('hex')}.partial`;
  const file = await open(partial, 'ax', mode);
  const stopping = new AbortController();
  function stop(): void {
    rmSync(partial, { force: true });
    stopping.abort(new Error('it was interrupted.'));
  }
  for (const signal of SIGNALS) process.once(signal, stop);
  try {
    await fill(async (bytes) => {
      stopping.signal.throwIfAborted();
      await file.appendFile(bytes);
    });
    await file.sync();
    stopping.signal.throwIfAborted();
    await rename(partial, path);
    await flush(dirname(path));
  } finally {
    for (const signal of SIGNALS) process.off(signal, stop);
    rmSync(partial, { force: true });
    await file.close();
  }
}
