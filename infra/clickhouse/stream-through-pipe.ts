// chdb's own streams will not do: they plan a statement on the main thread, subqueries included, and print each block as
// a file of its own. So the engine writes one file into a named pipe, and waits whenever the pipe is full.
import { execFile } from 'node:child_process';
import { constants, openSync, readSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const STOP_EVERY_MS = 200;
const HELD_BYTES = 64 * 1024;

export interface PipeWriter {
  /** Settles once the engine has closed the file. */
  write(path: string): Promise<unknown>;
  /** Makes `write` fail, if it has begun. */
  stop(path: string): Promise<unknown>;
}

/** The engine ends a file properly even when its statement fails, so the last bytes wait for the outcome. */
export async function* streamThroughPipe(writer: PipeWriter, signal: AbortSignal): AsyncGenerator<Buffer> {
  const folder = await mkdtemp(join(tmpdir(), 'crawlbook-export-'));
  try {
    const path = join(folder, 'pipe');
    await promisify(execFile)('mkfifo', [path]);
    signal.throwIfAborted();
    const held: Buffer[] = [];
    let bytes = 0;
    for await (const piece of readPipe(path, writer, signal)) {
      held.push(piece);
      bytes += piece.length;
      while (held[0] && bytes - held[0].length >= HELD_BYTES) {
        bytes -= held[0].length;
        yield* held.splice(0, 1);
      }
    }
    yield* held;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function* readPipe(path: string, writer: PipeWriter, signal: AbortSignal): AsyncGenerator<Buffer> {
  // Open for writing too, so that it never reports an end. The statement's outcome does.
  const fd = openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
  const pipe = new Socket({ fd, writable: false });
  let wake = () => {};
  let isWriting = true;
  let stopping: NodeJS.Timeout | undefined;

  // The pipe is emptied and not closed: a failed write would be taken for a full disk.
  function abandon(): void {
    if (!isWriting || stopping) return;
    pipe.removeAllListeners('readable').on('data', () => {});
    pipe.resume();
    stopping = setInterval(() => void writer.stop(path).catch(() => {}), STOP_EVERY_MS);
  }
  // A process cannot exit while one of its threads waits to write.
  const close = () => void pipe.destroy();

  pipe.on('readable', () => wake());
  signal.addEventListener('abort', abandon);
  process.prependOnceListener('exit', close);
  const written = writer.write(path);
  const ended = Promise.allSettled([written]).then(() => {
    isWriting = false;
    clearInterval(stopping);
    wake();
  });
  try {
    while (isWriting) {
      signal.throwIfAborted();
      const piece = pipe.read() as Buffer | null;
      if (piece) yield piece;
      else await new Promise<void>((resolve) => (wake = resolve));
    }
    signal.throwIfAborted();
    await written;
    yield* restOf(pipe, fd);
  } finally {
    abandon();
    await ended;
    signal.removeEventListener('abort', abandon);
    process.off('exit', close);
    close();
  }
}

function restOf(pipe: Socket, fd: number): Buffer[] {
  const pieces: Buffer[] = [];
  while (pipe.readableLength > 0) pieces.push(pipe.read() as Buffer);
  try {
    for (;;) {
      const piece = Buffer.allocUnsafe(HELD_BYTES);
      pieces.push(piece.subarray(0, readSync(fd, piece)));
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
  }
  return pieces;
}
