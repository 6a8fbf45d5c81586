import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { constants, createBrotliDecompress, createInflateRaw, createUnzip } from 'node:zlib';

interface Body {
  body: Buffer;
  truncated: boolean;
}

const MAX_ENCODINGS = 3;
// Like a browser, take a compressed stream that lacks its ending.
const LENIENT = { finishFlush: constants.Z_SYNC_FLUSH };

/** The bytes with their content encoding undone. Neither they nor what they unpack to may pass the limit. */
export async function readBody(response: IncomingMessage, maxBytes: number): Promise<Body> {
  const encodings = response.headers['content-encoding']?.toLowerCase().split(/\s*,\s*/) ?? [];
  if (encodings.length > MAX_ENCODINGS) throw new Error(`its body has over ${MAX_ENCODINGS} content encodings`);
  let read = await readUpTo(response, maxBytes);
  for (const encoding of encodings.toReversed()) {
    const decoder = decoderFor(encoding, read.body);
    if (!decoder) continue;
    const decoded = await readUpTo(decoder.end(read.body), maxBytes);
    read = { body: decoded.body, truncated: read.truncated || decoded.truncated };
  }
  return read;
}

function decoderFor(encoding: string, bytes: Buffer) {
  if (encoding === 'br') return createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH });
  if (encoding === 'gzip' || encoding === 'x-gzip') return createUnzip(LENIENT);
  // Servers send deflate both with and without its zlib header.
  if (encoding === 'deflate') return ((bytes[0] ?? 0) & 0x0f) === 8 ? createUnzip(LENIENT) : createInflateRaw(LENIENT);
  // Anything else is a mistake such as "utf-8", which browsers ignore too.
  return undefined;
}

async function readUpTo(stream: Readable, maxBytes: number): Promise<Body> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > maxBytes) break;
  }
  return { body: Buffer.concat(chunks, Math.min(length, maxBytes)), truncated: length > maxBytes };
}
