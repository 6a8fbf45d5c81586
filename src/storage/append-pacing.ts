import { SECOND } from '../core/clock.ts';

const STRETCH_BYTES = 32 * 1024 * 1024;
const PATIENCE_MS = 10 * SECOND;

/**
 * Keeps a writer within two stretches of its readers, unless they take too long. Call the result after each append.
 * In one process a writer that runs ahead takes the readers' core, and they must parse again what it had parsed.
 */
export function paceAppends(
  waitForReaders: (signal: AbortSignal) => Promise<unknown>,
): (bytes: number) => Promise<unknown> {
  let bytesInStretch = 0;
  let lastIsRead: Promise<unknown> = Promise.resolve();
  let lastButOneIsRead = lastIsRead;
  return (bytes) => {
    bytesInStretch += bytes;
    if (bytesInStretch >= STRETCH_BYTES) {
      bytesInStretch = 0;
      lastButOneIsRead = lastIsRead;
      lastIsRead = waitForReaders(AbortSignal.timeout(PATIENCE_MS)).catch(() => undefined);
    }
    return lastButOneIsRead;
  };
}
