import { promisify } from 'node:util';
import { constants, gzip, gzipSync, unzip } from 'node:zlib';
import kafkajs from 'kafkajs';

const { CompressionCodecs, CompressionTypes } = kafkajs;

// Java clients wrap snappy blocks in a stream: this mark, two version numbers, then each block after its length.
const SNAPPY_STREAM_MARK = Buffer.from('\x82SNAPPY\0', 'latin1');
const SNAPPY_STREAM_HEADER_BYTES = 16;

// kafkajs takes the default level, at which compressing a report costs more than checking it.
const FASTEST = { level: constants.Z_BEST_SPEED };
// A trip to another thread and back costs more than zlib's work on this much. Each chunk of output is such a trip.
const SMALL_BYTES = 32 * 1024;
const USUAL_RATIO = 10;
const chunkSizeFor = (compressed: Buffer) =>
  Math.max(constants.Z_MIN_CHUNK, Math.min(compressed.length * USUAL_RATIO, 1024 * 1024));

async function unsnappy(compressed: Buffer): Promise<Buffer> {
  const { uncompress } = await import('snappy');
  const uncompressBlock = async (block: Buffer) => (await uncompress(block, { asBuffer: true })) as Buffer;
  if (!compressed.subarray(0, SNAPPY_STREAM_MARK.length).equals(SNAPPY_STREAM_MARK)) return uncompressBlock(compressed);
  const blocks = [];
  for (let at = SNAPPY_STREAM_HEADER_BYTES; at < compressed.length;) {
    const end = at + 4 + compressed.readUInt32BE(at);
    blocks.push(await uncompressBlock(compressed.subarray(at + 4, end)));
    at = end;
  }
  return Buffer.concat(blocks);
}

/** kafkajs reads only gzip, while other producers and the topic's own setting may choose any codec. */
export function registerCodecs(): void {
  CompressionCodecs[CompressionTypes.GZIP] = () => ({
    compress: async ({ buffer }: { buffer: Buffer }) =>
      buffer.length < SMALL_BYTES ? gzipSync(buffer, FASTEST) : promisify(gzip)(buffer, FASTEST),
    decompress: (compressed: Buffer) => promisify(unzip)(compressed, { chunkSize: chunkSizeFor(compressed) }),
  });
  CompressionCodecs[CompressionTypes.Snappy] = () => ({ decompress: unsnappy });
  CompressionCodecs[CompressionTypes.LZ4] = () => ({
    decompress: async (compressed: Buffer) => (await import('lz4-napi')).decompressFrame(compressed),
  });
  CompressionCodecs[CompressionTypes.ZSTD] = () => ({
    decompress: async (compressed: Buffer) => Buffer.from((await import('fzstd')).decompress(compressed)),
  });
}
