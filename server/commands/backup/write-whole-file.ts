import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { open, rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Send } from '../../backup/spool.ts';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** The file appears, readable by its owner alone, only once `fill` has succeeded and all of it is on disk. */
export async function writeWholeFile(path: string, fill: (send: Send) => Promise<void>): Promise<void> {
  const partial = `${path}.${randomBytes(4).toString('hex')}.partial`;
  const file = await open(partial, 'ax', 0o600);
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
    const folder = await open(dirname(path));
    await folder.sync().finally(() => folder.close());
  } finally {
    for (const signal of SIGNALS) process.off(signal, stop);
    rmSync(partial, { force: true });
    await file.close();
  }
}
