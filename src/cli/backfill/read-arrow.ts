import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import {
  CompressionType,
  DataType,
  RecordBatchReader,
  compressionRegistry,
  type Field,
  type RecordBatch,
  type Vector,
} from 'apache-arrow';
import { decompress } from 'fzstd';
import { decompressFrameSync } from 'lz4-napi';
import { timeWithoutZone, type Row } from './read-records.ts';

// Copied, because Arrow lays typed arrays over the result and those must be aligned.
compressionRegistry.set(CompressionType.LZ4_FRAME, {
  decode: (bytes) => new Uint8Array(decompressFrameSync(Buffer.from(bytes))),
});
compressionRegistry.set(CompressionType.ZSTD, { decode: (bytes) => new Uint8Array(decompress(bytes)) });

/** Holds one record batch at a time. */
export async function* readArrow(path: string, size: number, isFileFormat: boolean): AsyncGenerator<Row> {
  for await (const { batch, progress } of isFileFormat ? batchesOfFile(path) : batchesOfStream(path, size)) {
    for (const row of batch) yield { value: toObject(row, batch.schema.fields), progress };
  }
}

async function* batchesOfFile(path: string): AsyncGenerator<{ batch: RecordBatch; progress: number }> {
  const file = await open(path);
  try {
    const reader = await (await RecordBatchReader.from(file)).open();
    const total = reader.numRecordBatches;
    let read = 0;
    for await (const batch of reader) yield { batch, progress: ++read / Math.max(total, read) };
  } finally {
    await file.close();
  }
}

async function* batchesOfStream(path: string, size: number): AsyncGenerator<{ batch: RecordBatch; progress: number }> {
  const stream = createReadStream(path);
  try {
    for await (const batch of await RecordBatchReader.from(stream)) yield { batch, progress: stream.bytesRead / size };
  } finally {
    stream.destroy();
  }
}

const toObject = (struct: Record<string, unknown>, fields: Field<DataType>[]): Record<string, unknown> =>
  Object.fromEntries(fields.map((field) => [field.name, toPlain(struct[field.name], field)]));

function toPlain(value: unknown, { name, type }: Field<DataType>): unknown {
  if (value === null || value === undefined) return null;
  if (DataType.isTimestamp(type)) {
    if (!type.timezone) throw timeWithoutZone(name);
    return new Date(Math.floor(Number(value)));
  }
  if (DataType.isStruct(type)) return toObject(value as Record<string, unknown>, type.children);
  const [item] = type.children ?? [];
  if (item && !DataType.isMap(type)) return Array.from(value as Vector, (element) => toPlain(element, item));
  return value;
}
