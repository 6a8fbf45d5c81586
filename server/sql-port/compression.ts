import { promisify } from 'node:util';
import zlib from 'node:zlib';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { compressFrame, decompressFrameSync } from 'lz4-napi';
import { AppError, messageOf } from '../../core/errors.ts';
import { fromFrames, toFrames } from './frames.ts';
import { urlFieldsOf } from './url-fields.ts';

/** As it is sent, and again once it is unpacked. */
export const MAX_BODY_BYTES = 256 * 1024;

interface Encoding {
  pack: (content: Buffer) => Promise<Buffer>;
  unpack: (packed: Buffer, limit: { maxOutputLength: number }) => Buffer;
}

const QUICK = { level: 1 };
const QUICK_BROTLI = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 1 } };

/** The first that a client accepts is used. */
const ENCODINGS = new Map<string, Encoding>([
  // LZ4 cannot expand a body more than 255 times, so it is measured afterwards.
  ['lz4', { pack: (content) => compressFrame(content), unpack: (packed) => decompressFrameSync(packed) }],
  ['gzip', { pack: (content) => promisify(zlib.gzip)(content, QUICK), unpack: zlib.gunzipSync }],
  ['deflate', { pack: (content) => promisify(zlib.deflate)(content, QUICK), unpack: zlib.inflateSync }],
  [
    'br',
    { pack: (content) => promisify(zlib.brotliCompress)(content, QUICK_BROTLI), unpack: zlib.brotliDecompressSync },
  ],
]);

const isOn = (request: FastifyRequest, name: string, byDefault = '0') =>
  /^(1|true)$/i.test(urlFieldsOf(request).get(name) ?? byDefault);

export const wantsFrames = (request: FastifyRequest): boolean => isOn(request, 'compress');

export const bodyTooLarge = (): AppError =>
  new AppError('too_large', 'TOO_LARGE', `A request's body holds at most ${MAX_BODY_BYTES / 1024} KB.`);

export function unpackedBodyOf(request: FastifyRequest): Buffer {
  if (!Buffer.isBuffer(request.body) || request.body.length === 0) return Buffer.alloc(0);
  const name = request.headers['content-encoding']?.toLowerCase() || 'identity';
  const encoding = ENCODINGS.get(name);
  if (!encoding && name !== 'identity') {
    const message = `Content-Encoding must be one of ${[...ENCODINGS.keys()].join(', ')}.`;
    throw new AppError('unsupported', 'UNSUPPORTED_MEDIA_TYPE', message);
  }
  const decoded = encoding ? unpacked(request.body, encoding.unpack) : request.body;
  return isOn(request, 'decompress') ? unpacked(decoded, fromFrames) : decoded;
}

function unpacked(packed: Buffer, unpack: Encoding['unpack']): Buffer {
  try {
    const content = unpack(packed, { maxOutputLength: MAX_BODY_BYTES });
    if (content.length <= MAX_BODY_BYTES) return content;
  } catch (error) {
    if (!(error instanceof RangeError)) {
      throw new AppError('invalid', 'INVALID_REQUEST', `The body cannot be unpacked: ${messageOf(error)}.`);
    }
  }
  throw bodyTooLarge();
}

/** Packs an answer as its request asks. */
export async function packed(reply: FastifyReply, content: Buffer): Promise<Buffer> {
  const { request } = reply;
  if (wantsFrames(request)) return toFrames(content);
  if (!isOn(request, 'enable_http_compression', '1')) return content;
  const accepted = (request.headers['accept-encoding'] ?? '')
    .toLowerCase()
    .split(',')
    .filter((item) => !/;\s*q=0(\.0*)?\s*$/.test(item))
    .map((item) => item.split(';')[0]?.trim());
  const [name, encoding] = [...ENCODINGS].find(([name]) => accepted.includes(name)) ?? [];
  if (!encoding) return content;
  reply.header('content-encoding', name);
  return encoding.pack(content);
}
