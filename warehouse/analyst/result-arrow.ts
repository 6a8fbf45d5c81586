import { Readable } from 'node:stream';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import * as arrow from 'apache-arrow';
import { BUSINESS_TIME_ZONE } from '../../core/calendar.ts';
import type { SqlResult } from '../../core/contracts/sql.ts';
import { parseType } from '../../core/sql-types.ts';
import { distinctNames } from './results.ts';

const BATCH_ROWS = 8192;

interface Encoding {
  type: arrow.DataType;
  encode: (value: unknown) => unknown;
}

const unchanged = (value: unknown) => value;
const toBigInt = (value: unknown) => BigInt(value as number | string);
const toMilliseconds = (value: unknown) => Date.parse(value as string);
const toText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

const ENCODINGS: [RegExp, Encoding][] = [
  [/^Bool$/, { type: new arrow.Bool(), encode: unchanged }],
  [/^(U?Int(8|16)|Int32)$/, { type: new arrow.Int32(), encode: unchanged }],
  [/^(UInt32|Int64)$/, { type: new arrow.Int64(), encode: toBigInt }],
  [/^UInt64$/, { type: new arrow.Uint64(), encode: toBigInt }],
  [/^Float/, { type: new arrow.Float64(), encode: unchanged }],
  [/^DateTime/, { type: new arrow.TimestampMillisecond(BUSINESS_TIME_ZONE), encode: toMilliseconds }],
  [/^Date/, { type: new arrow.DateDay(), encode: toMilliseconds }],
];

function encodingOf(columnType: string): Encoding {
  const { name, parameters } = parseType(columnType);
  if (name === 'Array') {
    const item = encodingOf(parameters[0] ?? '');
    return {
      type: new arrow.List(new arrow.Field('item', item.type, true)),
      encode: (items) => (items as unknown[]).map((value) => (value === null ? null : item.encode(value))),
    };
  }
  return ENCODINGS.find(([pattern]) => pattern.test(name))?.[1] ?? { type: new arrow.Utf8(), encode: toText };
}

async function* batchesOf({ columns, rows, totals, truncated }: SqlResult): AsyncGenerator<arrow.RecordBatch> {
  const names = distinctNames(columns.map(({ name }) => name));
  const encodings = columns.map(({ type }) => encodingOf(type));
  // A Decimal is sent as exact text, so only its own type says that it is a number.
  const fields = encodings.map(
    ({ type }, index) =>
      new arrow.Field(names[index] ?? '', type, true, new Map([['clickhouse_type', columns[index]?.type ?? '']])),
  );
  const metadata = new Map([['truncated', String(truncated)]]);
  if (totals) metadata.set('totals', JSON.stringify(totals));
  const schema = new arrow.Schema(fields, metadata);

  // An empty result still has one batch, which brings the schema.
  for (let start = 0; start === 0 || start < rows.length; start += BATCH_ROWS) {
    const batch = rows.slice(start, start + BATCH_ROWS);
    const children = encodings.map(({ type, encode }, column) => {
      const builder = arrow.makeBuilder({ type, nullValues: [null] });
      for (const row of batch) builder.append(row[column] === null ? null : encode(row[column]));
      return builder.finish().flush() as arrow.Data;
    });
    yield new arrow.RecordBatch(
      schema,
      arrow.makeData({ type: new arrow.Struct(fields), length: batch.length, children }),
    );
    await yieldToEventLoop();
  }
}

/** The result in Arrow's IPC stream format, encoded a batch at a time. */
export function toArrowStream(result: SqlResult): Readable {
  const writer = new arrow.RecordBatchStreamWriter();
  const output = Readable.from(writer, { objectMode: false });
  writer.writeAll(batchesOf(result)).catch((error: Error) => output.destroy(error));
  return output;
}
