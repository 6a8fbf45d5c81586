// chdb's own streams will not do: they plan a statement on the main thread, subqueries included, and print each block as
// a file of its own. So the engine writes one file into a named pipe, and waits whenever the pipe is full.
import { execFile } from 'node:child_process';
import { constants, openSync, readSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { PIECE_BYTES, takePiece } from '../spare-pieces.ts';

const STOP_EVERY_MS = 200;
const PIECES_AHEAD = 4;

export interface PipeWriter {
  /** Settles once the engine has closed the file. */
  write(path: string): Promise<unknown>;
  /** Makes `write` fail, if it has begun. */
  stop(path: string): Promise<unknown>;
}

export async function* streamThroughPipe(writer: PipeWriter, signal: AbortSignal): AsyncGenerator<Buffer> {
  const folder = await mkdtemp(join(tmpdir(), 'crawlbook-export-'));
  try {
    const path = join(folder, 'pipe');
    await promisify(execFile)('mkfifo', [path]);
    signal.throwIfAborted();
    yield* readPipe(path, writer, signal);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function* readPipe(path: string, writer: PipeWriter, signal: AbortSignal): AsyncGenerator<Buffer> {
  // A pipe gives 64 KB at a time, which costs too much to pass on one by one.
  const pieces: Buffer[] = [];
  let [piece, filled] = [takePiece(), 0];
  let wake = () => {};
  let isWriting = true;
  let stopping: NodeJS.Timeout | undefined;

  const room = () => piece.subarray(filled);
  /** Says whether to read on. */
  function take(bytes: number): boolean {
    if (stopping) return true;
    filled += bytes;
    if (filled < PIECE_BYTES) return true;
    pieces.push(piece);
    [piece, filled] = [takePiece(), 0];
    wake();
    return pieces.length < PIECES_AHEAD;
  }
  // Open for writing too, so that it never reports an end. The statement's outcome does.
  const fd = openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
  // Node's declarations lack `onread` here, so the options are no literal of the call.
  const options = { fd, writable: false, onread: { buffer: room, callback: take } };
  const pipe = new Socket(options);

  // The pipe is emptied and not closed: a failed write would be taken for a full disk.
  function abandon(): void {
    if (!isWriting || stopping) return;
    stopping = setInterval(() => void writer.stop(path).catch(() => {}), STOP_EVERY_MS);
    pipe.resume();
  }
  // A process cannot exit while one of its threads waits to write.
  const close = () => void pipe.destroy();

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
      if (pieces.length < PIECES_AHEAD) pipe.resume();
      // The engine ends a file properly even when its statement fails, so the last piece waits for the outcome.
      if (pieces.length > 1) yield* pieces.splice(0, 1);
      else await new Promise<void>((resolve) => (wake = resolve));
    }
    signal.throwIfAborted();
    await written;
    for (let bytes; (bytes = readWaiting(fd, room())) > 0;) take(bytes);
    close();
    yield* filled > 0 ? [...pieces, piece.subarray(0, filled)] : pieces;
  } finally {
    abandon();
    await ended;
    signal.removeEventListener('abort', abandon);
    process.off('exit', close);
    close();
  }
}

function readWaiting(fd: number, buffer: Buffer): number {
  try {
    return readSync(fd, buffer);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EAGAIN') return 0;
    throw error;
  }
}
