import { promisify } from 'node:util';
import { gzip, unzip } from 'node:zlib';
import kafkajs from 'kafkajs';
import { compressFrameSync, decompressFrameSync } from 'lz4-napi';

const { CompressionCodecs, CompressionTypes } = kafkajs;

// Java clients wrap snappy blocks in a stream: this mark, two version numbers, then each block after its length.
const SNAPPY_STREAM_MARK = Buffer.from('\x82SNAPPY\0', 'latin1');
const SNAPPY_STREAM_HEADER_BYTES = 16;

// Each chunk of output is a trip to another thread and back, which at the default of 16 KB costs more than inflating it.
const UNZIP_CHUNK_BYTES = 256 * 1024;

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

/** kafkajs has only gzip, while other producers and the topic's own setting may choose any codec. */
export function registerCodecs(): void {
  CompressionCodecs[CompressionTypes.GZIP] = () => ({
    compress: ({ buffer }: { buffer: Buffer }) => promisify(gzip)(buffer),
    decompress: (compressed: Buffer) => promisify(unzip)(compressed, { chunkSize: UNZIP_CHUNK_BYTES }),
  });
  CompressionCodecs[CompressionTypes.Snappy] = () => ({ decompress: unsnappy });
  CompressionCodecs[CompressionTypes.LZ4] = () => ({
    compress: async ({ buffer }: { buffer: Buffer }) => compressFrameSync(buffer),
    decompress: async (compressed: Buffer) => decompressFrameSync(compressed),
  });
  CompressionCodecs[CompressionTypes.ZSTD] = () => ({
    decompress: async (compressed: Buffer) => Buffer.from((await import('fzstd')).decompress(compressed)),
  });
}
