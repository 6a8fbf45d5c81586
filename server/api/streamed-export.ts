import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import { MINUTE } from '../../core/clock.ts';
import { AppError } from '../../core/errors.ts';
import { giveBackPiece } from '../../infra/spare-pieces.ts';
import { sendFile } from './download.ts';

export const STREAMED_TYPES = {
  parquet: 'application/vnd.apache.parquet',
  ndjson: 'application/x-ndjson',
  csv: 'text/csv; charset=utf-8',
};

export const MOST_EXPORTS = 2;
// A receiver that has stopped reading would otherwise keep its place for good.
const STALL_MS = 5 * MINUTE;

/** The limit is there for the memory of the process, so all routes share it. */
const running = new Set<FastifyReply>();

interface StreamedFile {
  name: string;
  mediaType: string;
  content: AsyncIterable<Buffer>;
}

export function requireRoomForExport(reply: FastifyReply): void {
  if (running.size < MOST_EXPORTS) return;
  reply.header('retry-after', 30);
  throw new AppError('rate_limited', 'EXPORT_BUSY', `${running.size} exports are already running. Try again soon.`);
}

/** Looks just before a piece is written: if the socket has nothing left to send, it is done with the one before. */
function giveBackWhenSent(body: Readable, { raw }: FastifyReply): void {
  let last: Buffer | undefined;
  // Unlike `on`, this does not start the stream.
  body.prependListener('data', (piece: Buffer) => {
    if (last && raw.socket?.writableLength === 0) giveBackPiece(last);
    last = piece;
  });
}

/** Sends a file while it is made. The signal that `begin` gets fires when the answer has ended or its client has left. */
export async function sendExport(
  reply: FastifyReply,
  begin: (signal: AbortSignal) => Promise<StreamedFile>,
): Promise<FastifyReply> {
  const { raw, request } = reply;
  if (raw.destroyed) return reply.hijack();
  requireRoomForExport(reply);
  const ended = new AbortController();
  running.add(reply);
  raw.once('close', () => {
    running.delete(reply);
    ended.abort();
  });
  raw.setTimeout(STALL_MS, () => request.socket.destroy());

  try {
    const { name, mediaType, content } = await begin(ended.signal);
    const pieces = content[Symbol.asyncIterator]();
    // Until something is sent, a failure can still be an error answer.
    const first = await pieces.next();
    const body = Readable.from({ [Symbol.asyncIterator]: () => pieces }, { objectMode: false });
    if (!first.done) body.unshift(first.value);
    giveBackWhenSent(body, reply);
    // A proxy that speaks HTTP/1.0 would take an orderly close for the file's end.
    body.once('error', () => raw.destroyed || request.socket.resetAndDestroy());
    return sendFile(reply, name, mediaType, body);
  } catch (error) {
    if (ended.signal.aborted) return reply.hijack();
    throw error;
  }
}
