import { once } from 'node:events';
import { SECOND } from '../../core/clock.ts';

const STRETCH_BYTES = 40 * 1024 * 1024;
const PATIENCE_MS = 10 * SECOND;

/**
 * Keeps a writer within two stretches of its readers, unless they take too long. In one process a writer that runs
 * ahead takes the readers' core, and they must parse again what it had parsed.
 */
export function paceAppends(waitForReaders: (signal: AbortSignal) => Promise<unknown>) {
  const waits = new Map<AbortController, Promise<unknown>>();
  let bytesInStretch = 0;
  let lastIsRead: Promise<unknown> = Promise.resolve();
  let lastButOneIsRead = lastIsRead;

  function startWait(): Promise<unknown> {
    const giveUp = new AbortController();
    const timer = setTimeout(() => giveUp.abort(), PATIENCE_MS);
    const wait = Promise.allSettled([waitForReaders(giveUp.signal)]).then(() => {
      clearTimeout(timer);
      waits.delete(giveUp);
    });
    waits.set(giveUp, wait);
    return Promise.race([wait, once(giveUp.signal, 'abort')]);
  }

  return {
    afterAppending(bytes: number): Promise<unknown> {
      bytesInStretch += bytes;
      if (bytesInStretch >= STRETCH_BYTES) {
        bytesInStretch = 0;
        [lastButOneIsRead, lastIsRead] = [lastIsRead, startWait()];
      }
      return lastButOneIsRead;
    },
    /** A wait that went on asking would open the closed connection again. */
    async stop(): Promise<void> {
      for (const giveUp of waits.keys()) giveUp.abort();
      await Promise.all(waits.values());
    },
  };
}
