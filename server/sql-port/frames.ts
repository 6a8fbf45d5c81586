// ClickHouse's own compression, `compress=1` and `decompress=1`. A frame is a checksum of the rest, a method,
// its size without the checksum, the size of its content, and one LZ4 block.
import { compress, uncompressSync } from 'lz4-napi';
import { cityHash128 } from './city-hash.ts';

const CHECKSUM_BYTES = 16;
const HEADER_BYTES = 9;
// The library's block begins with the size of its content, just as a frame's header ends.
const CONTENT_SIZE_AT = 5;
const LZ4 = 0x82;
const STORED = 0x02;
// Other requests are served between two frames.
const CONTENT_BYTES = 128 * 1024;

export async function toFrames(content: Buffer): Promise<Buffer> {
  const pieces = [];
  for (let at = 0; at < content.length; at += CONTENT_BYTES) {
    const block = await compress(content.subarray(at, at + CONTENT_BYTES));
    const frame = Buffer.concat([Buffer.alloc(CONTENT_SIZE_AT), block]);
    frame.writeUInt8(LZ4, 0);
    frame.writeUInt32LE(frame.length, 1);
    pieces.push(cityHash128(frame), frame);
  }
  return Buffer.concat(pieces);
}

export function fromFrames(frames: Buffer, { maxOutputLength }: { maxOutputLength: number }): Buffer {
  const pieces = [];
  let room = maxOutputLength;
  for (let at = CHECKSUM_BYTES; at - CHECKSUM_BYTES < frames.length;) {
    const size = at + HEADER_BYTES > frames.length ? 0 : frames.readUInt32LE(at + 1);
    const frame = frames.subarray(at, at + size);
    if (size < HEADER_BYTES || frame.length < size) throw new Error('a frame is cut short');
    if (!cityHash128(frame).equals(frames.subarray(at - CHECKSUM_BYTES, at))) throw new Error('a checksum is wrong');
    if (frame[0] !== LZ4 && frame[0] !== STORED) throw new Error('only LZ4 frames are read');
    room -= frame.readUInt32LE(CONTENT_SIZE_AT);
    if (room < 0) throw new RangeError('The content is too large');
    pieces.push(frame[0] === LZ4 ? uncompressSync(frame.subarray(CONTENT_SIZE_AT)) : frame.subarray(HEADER_BYTES));
    at += size + CHECKSUM_BYTES;
  }
  return Buffer.concat(pieces);
}
