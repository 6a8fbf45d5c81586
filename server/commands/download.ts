// Takes a streamed export to a file or to standard output.
import { once } from 'node:events';
import { existsSync, realpathSync, statSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { attempt, StartupError } from '../../infra/lifecycle.ts';
import { received } from './remote.ts';
import { writeWholeFile } from './whole-file.ts';

const READ_AND_WRITE = 0o666;
const PROGRESS_MS = { terminal: 250, log: 5000 };

/** The file appears only once it is whole. One that it replaces keeps its mode, and a link stays a link. */
export const saveFile = (path: string, content: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<void> =>
  attempt(`write ${path}`, () => {
    const [target, mode] = existsSync(path) ? [realpathSync(path), statSync(path).mode & READ_AND_WRITE] : [path];
    return writeWholeFile(target, mode, async (send, interrupted) => {
      async function copy(): Promise<void> {
        for await (const piece of content) await send(piece);
      }
      // The next piece may be minutes away.
      await Promise.race([copy(), once(interrupted, 'abort')]);
    });
  });

/** Shows its progress on standard error. */
export async function downloadToFile(path: string, format: string, request: () => Promise<Response>): Promise<void> {
  const { stderr } = process;
  const start = performance.now();
  let bytes = 0;
  function showProgress(): void {
    const [megabytes, seconds] = [bytes / 1e6, (performance.now() - start) / 1000];
    const line = `${megabytes.toFixed(1)} MB in ${seconds.toFixed(0)} s, ${(megabytes / seconds).toFixed(1)} MB/s`;
    stderr.write(stderr.isTTY ? `\r\x1b[K${line}` : `${line}\n`);
  }
  async function* counted(): AsyncGenerator<Uint8Array> {
    for await (const piece of received((await request()).body)) {
      bytes += piece.length;
      yield piece;
    }
  }
  const progress = setInterval(showProgress, stderr.isTTY ? PROGRESS_MS.terminal : PROGRESS_MS.log);
  try {
    await saveFile(path, counted());
  } catch (error) {
    // A request that failed is no fault of the file's, and has its own words.
    throw error instanceof StartupError && error.cause instanceof StartupError ? error.cause : error;
  } finally {
    clearInterval(progress);
    if (stderr.isTTY) stderr.write('\r\x1b[K');
  }
  console.error(`Wrote ${path}: ${bytes.toLocaleString('en')} bytes of ${format}.`);
}

export const downloadToOutput = (reply: Response, output: Writable = process.stdout): Promise<void> =>
  pipeline(received(reply.body), output).catch((error: NodeJS.ErrnoException) => {
    // A reader such as `head` may leave early.
    if (error.code !== 'EPIPE') throw error;
  });
