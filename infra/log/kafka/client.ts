import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { gzip, unzip } from 'node:zlib';
import kafkajs, { Kafka, logLevel, type KafkaConfig, type KafkaMessage } from 'kafkajs';
import { compressFrameSync, decompressFrameSync } from 'lz4-napi';
import type { Logger } from 'pino';
import type { LogRecord } from '../log.ts';

const RETRY = { retries: 4, initialRetryTime: 100, maxRetryTime: 2000 };

/** Where the brokers are, and how to reach and sign in to them. */
export interface KafkaConnection extends Pick<KafkaConfig, 'ssl' | 'sasl'> {
  brokers: string[];
}

export function createKafka({ brokers, ssl, sasl }: KafkaConnection, logger: Logger): Kafka {
  registerCodecs();
  return new Kafka({
    brokers,
    ...(ssl && { ssl }),
    ...(sasl && { sasl }),
    clientId: 'crawlbook',
    connectionTimeout: 5000,
    retry: RETRY,
    logLevel: logLevel.WARN,
    // kafkajs calls routine retries errors. What it gives up on is thrown, and reported by whoever catches it.
    logCreator:
      () =>
      ({ namespace, log: { message, timestamp, ...details } }) =>
        logger.warn({ kafka: namespace, ...details }, message),
  });
}

/** The broker's name for a failure, such as `MESSAGE_TOO_LARGE`, however deep kafkajs has wrapped it. */
export function protocolErrorOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return 'type' in error && typeof error.type === 'string' ? error.type : protocolErrorOf(error.cause);
}

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

// kafkajs 2.2.4 polls each connection's queue every millisecond, for ever, even when it is empty.
const { prototype: queue } = createRequire(import.meta.url)('kafkajs/src/network/requestQueue') as {
  prototype: RequestQueue;
};
const scheduleCheck = queue.scheduleCheckPendingRequests;
queue.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0) scheduleCheck.call(this);
};

const { CompressionCodecs, CompressionTypes } = kafkajs;

// Java clients wrap snappy blocks in a stream: these magic bytes, two version numbers, then each block after its length.
const SNAPPY_STREAM_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const SNAPPY_STREAM_HEADER_BYTES = 16;

// Each chunk of output is a trip to another thread and back, which at the default of 16 KB costs more than inflating it.
const UNZIP_CHUNK_BYTES = 256 * 1024;

async function unsnappy(compressed: Buffer): Promise<Buffer> {
  const { uncompress } = await import('snappy');
  const uncompressBlock = async (block: Buffer) => (await uncompress(block, { asBuffer: true })) as Buffer;
  if (!compressed.subarray(0, SNAPPY_STREAM_MAGIC.length).equals(SNAPPY_STREAM_MAGIC))
    return uncompressBlock(compressed);
  const blocks = [];
  for (let at = SNAPPY_STREAM_HEADER_BYTES; at < compressed.length;) {
    const end = at + 4 + compressed.readUInt32BE(at);
    blocks.push(await uncompressBlock(compressed.subarray(at + 4, end)));
    at = end;
  }
  return Buffer.concat(blocks);
}

/** kafkajs has only gzip, while other producers and the topic's own setting may choose any codec. */
function registerCodecs(): void {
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

const END_OF_YEAR_9999 = Date.UTC(9999, 11, 31);

// Any producer may write to the topic, so nothing about a message is taken for granted.
export function toRecord(message: KafkaMessage): LogRecord {
  const { key, value, headers = {} } = message;
  return {
    key: key?.toString() ?? '',
    value: value ?? Buffer.alloc(0),
    headers: Object.fromEntries(
      Object.entries(headers).map(([name, values]) => [name, [values].flat().at(-1)?.toString() ?? '']),
    ),
    timestamp: sentAtOf(message),
  };
}

export function sentAtOf({ timestamp }: KafkaMessage): Date {
  const time = Number(timestamp);
  return new Date(time >= 0 && time < END_OF_YEAR_9999 ? time : 0);
}
