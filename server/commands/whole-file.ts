import { randomBytes } from 'node:crypto';
import { rmSync, statSync } from 'node:fs';
import { open, rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import { flush } from '../../infra/durable-files.ts';

type Send = (bytes: Uint8Array) => Promise<void>;

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** Such as a pipe or a device, which renaming would replace. */
export const isSpecialFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() === false;

/** The file appears only once `fill` has succeeded and all of it is on disk. Without a `mode`, the umask decides. */
export async function writeWholeFile(
  path: string,
  mode: number | undefined,
  fill: (send: Send, interrupted: AbortSignal) => Promise<void>,
): Promise<void> {
  if (isSpecialFile(path)) throw new Error('it is not a regular file.');
  const partial = `${path}.${randomBytes(4).toString('hex')}.partial`;
  const file = await open(partial, 'ax', mode);
  const stopping = new AbortController();
  function stop(): void {
    rmSync(partial, { force: true });
    stopping.abort(new Error('it was interrupted.'));
  }
  for (const signal of SIGNALS) process.once(signal, stop);
  try {
    // The umask has narrowed it. Some file systems have no modes, and refuse.
    if (mode !== undefined) await file.chmod(mode).catch(() => undefined);
    const send: Send = async (bytes) => {
      stopping.signal.throwIfAborted();
      await file.appendFile(bytes);
    };
    await fill(send, stopping.signal);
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
