import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import {
  CompressionType,
  DataType,
  RecordBatchReader,
  TimeUnit,
  compressionRegistry,
  type Field,
  type RecordBatch,
  type Vector,
} from 'apache-arrow';
import { decompress } from 'fzstd';
import { decompressFrameSync } from 'lz4-napi';
import { fieldOf, REPORT_SHAPE, timeWithoutZone, toDay, type Row, type Shape } from './report-columns.ts';

// Copied, because Arrow lays typed arrays over the result and those must be aligned.
compressionRegistry.set(CompressionType.LZ4_FRAME, {
  decode: (bytes) => new Uint8Array(decompressFrameSync(Buffer.from(bytes))),
});
compressionRegistry.set(CompressionType.ZSTD, { decode: (bytes) => new Uint8Array(decompress(bytes)) });

/** Holds one record batch at a time. */
export async function* readArrow(path: string, size: number, isFileFormat: boolean): AsyncGenerator<Row> {
  for await (const { batch, progress } of isFileFormat ? batchesOfFile(path) : batchesOfStream(path, size)) {
    refuseTimesWithoutZone(batch.schema.fields, REPORT_SHAPE);
    for (const row of batch) yield { value: toObject(row, batch.schema.fields, REPORT_SHAPE), progress };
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

/** Of the schema that Arrow's writers keep in a Parquet file. */
export const storedFields = (base64: string): Field<DataType>[] =>
  RecordBatchReader.from<Record<string, DataType>>(Buffer.from(base64, 'base64')).open().schema.fields;

const usedFields = (fields: Field<DataType>[], within: Shape) =>
  fields.flatMap(({ name, type }) => {
    const shape = fieldOf(within, name);
    return shape ? [{ name, type, shape }] : [];
  });

/** Of a list's items, and otherwise undefined. */
const itemTypeOf = (type: DataType): DataType | undefined =>
  DataType.isStruct(type) || DataType.isMap(type) ? undefined : (type.children?.[0] as Field<DataType>)?.type;

export function refuseTimesWithoutZone(fields: Field<DataType>[], within: Shape): void {
  for (const { name, type: outer, shape } of usedFields(fields, within)) {
    if (shape.isOptional) continue;
    const type = itemTypeOf(outer) ?? outer;
    if (DataType.isTimestamp(type) && !type.timezone) throw timeWithoutZone(name);
    if (DataType.isStruct(type)) refuseTimesWithoutZone(type.children, shape);
  }
}

const DECIMALS_OF_A_SECOND = {
  [TimeUnit.SECOND]: 0,
  [TimeUnit.MILLISECOND]: 3,
  [TimeUnit.MICROSECOND]: 6,
  [TimeUnit.NANOSECOND]: 9,
};

/** Where these fields hold durations, and how many decimals of a second each counts. */
export const durationsIn = (fields: Field<DataType>[], within: Shape): [Shape, number][] =>
  usedFields(fields, within).flatMap(({ type: outer, shape }): [Shape, number][] => {
    const type = itemTypeOf(outer) ?? outer;
    if (DataType.isDuration(type)) return [[shape, DECIMALS_OF_A_SECOND[type.unit]]];
    return DataType.isStruct(type) ? durationsIn(type.children, shape) : [];
  });

const toObject = (struct: Record<string, unknown>, fields: Field<DataType>[], within: Shape): Record<string, unknown> =>
  Object.fromEntries(
    usedFields(fields, within).map(({ name, type, shape }) => [name, toPlain(struct[name], type, shape)]),
  );

function toPlain(value: unknown, type: DataType, shape: Shape): unknown {
  if (value === null || value === undefined) return null;
  if (DataType.isTimestamp(type)) return new Date(Math.floor(Number(value)));
  if (DataType.isDate(type)) return toDay(Number(value));
  if (shape.countsSeconds && DataType.isDuration(type)) return Number(value) / 10 ** DECIMALS_OF_A_SECOND[type.unit];
  // Their numbers count some unit of their own.
  if (shape.isOptional && (DataType.isDuration(type) || DataType.isTime(type))) return null;
  if (DataType.isMap(type)) return Object.fromEntries(value as Iterable<[string, unknown]>);
  // Databases export whole numbers as decimals, whose digits Arrow gives without their point.
  if (DataType.isDecimal(type)) return type.scale === 0 ? BigInt(String(value)) : Number(value) / 10 ** type.scale;
  if (DataType.isStruct(type)) return toObject(value as Record<string, unknown>, type.children, shape);
  const itemType = itemTypeOf(type);
  return itemType ? Array.from(value as Vector, (item) => toPlain(item, itemType, shape)) : value;
}
