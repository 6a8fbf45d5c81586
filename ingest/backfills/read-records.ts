import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { open, readdir, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { unescape } from 'node:querystring';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { getEncoding } from 'encoding-sniffer';
import { Decompress } from 'fzstd';
import { z } from 'zod';
import { sum } from '../../core/collections.ts';
import { messageOf } from '../../core/errors.ts';
import { MAX_REQUEST_BYTES } from '../../core/report/run-report.ts';
import { parseJson } from '../../core/text.ts';
import { StartupError } from '../../infra/lifecycle.ts';
import { splitLines } from '../accept-reports.ts';
import { REPORT_SHAPE, toReportValue, type Row } from './report-columns.ts';

export interface FileRecord {
  /** Rises through all that is read. In a single file it is the line or row. */
  number: number;
  /** Such as `line 3`, or `day=2026-12-10/part-0.parquet, row 3`. */
  place: string;
  /** The record as one line of JSON, not yet checked. */
  bytes: Buffer;
  /** Roughly how much has been read, from 0 to 1. */
  progress: number;
}

interface Part {
  path: string;
  /** Within the folder. Empty for a single file. */
  name: string;
  size: number;
}

type Fields = Record<string, unknown>;

const NO_PARTITION_VALUE = '__HIVE_DEFAULT_PARTITION__';
const UNREAD_PACKINGS = { 'PK\x03\x04': 'zip', BZh: 'bzip2', '\xfd7zXZ': 'xz', '7z\xbc\xaf': '7z' };
const anyObject = z.record(z.string(), z.unknown());

/** Streams NDJSON, Arrow IPC or Parquet, told apart by content, from a file or from all files in a folder. */
export async function* readRecords(path: string): AsyncGenerator<FileRecord> {
  let reading = path;
  try {
    const parts = await partsOf(path);
    const totalSize = sum(parts.map(({ size }) => size));
    let [number, sizeBefore] = [0, 0];
    for (const part of parts) {
      reading = part.path;
      const numberBefore = number;
      for await (const record of readPart(part)) {
        number = numberBefore + record.number;
        const place = part.name ? `${part.name}, ${record.place}` : record.place;
        yield { number, place, bytes: record.bytes, progress: (sizeBefore + record.progress * part.size) / totalSize };
      }
      sizeBefore += part.size;
    }
  } catch (error) {
    throw new StartupError(`Cannot read ${reading}: ${messageOf(error)}`);
  }
}

/** In a fixed order, without the markers and checksums that Spark and its kin write beside the data. */
export async function partsOf(path: string): Promise<Part[]> {
  const found = await stat(path);
  if (found.isFile()) return [{ path, name: '', size: found.size }];
  if (!found.isDirectory()) throw new Error('it must be a regular file or a folder, because it is read twice');
  const names = (await readdir(path, { recursive: true })).sort();
  if (names.includes('_delta_log') || names.some((name) => name.endsWith('.metadata.json'))) {
    throw new Error('a Delta or Iceberg table also keeps files that no longer count. Export it as plain Parquet');
  }
  const parts: Part[] = [];
  for (const name of names) {
    if (name.split(sep).some((segment) => /^(\.|_[^=]*$)/.test(segment))) continue;
    const entry = await stat(join(path, name));
    if (entry.isFile()) parts.push({ path: join(path, name), name, size: entry.size });
  }
  return parts;
}

async function* readPart({ path, name, size }: Part): AsyncGenerator<FileRecord> {
  const head = await readHead(path);
  const startsWith = (...magics: string[]) => magics.some((magic) => head.startsWith(magic));
  const [, unread] = Object.entries(UNREAD_PACKINGS).find(([magic]) => startsWith(magic)) ?? [];
  if (unread) throw new Error(`it is packed with ${unread}. Unpack it first, or use gzip or Zstandard`);

  const partition = partitionOf(name);
  if (startsWith('PAR1')) {
    yield* fromRows((await import('./read-parquet.ts')).readParquet(path), partition);
  } else if (startsWith('ARROW1', '\xff\xff\xff\xff')) {
    yield* fromRows((await import('./read-arrow.ts')).readArrow(path, size, startsWith('ARROW1')), partition);
  } else {
    const packing = startsWith('\x1f\x8b') ? 'gzip' : startsWith('\x28\xb5\x2f\xfd', 'P*M\x18') ? 'zstd' : 'none';
    yield* fromLines(readLines(path, size, packing), partition);
  }
}

async function readHead(path: string): Promise<string> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(8), 0, 8, 0).finally(() => file.close());
  return buffer.toString('latin1');
}

/** A partitioned table keeps some columns in its folders' names, as `status=failed`, and not in its files. */
function partitionOf(name: string): Fields {
  const fields: Fields = {};
  for (const folder of name.split(sep).slice(0, -1)) {
    const [column = '', text] = folder.split('=').map((part) => unescape(part));
    const shape = REPORT_SHAPE.fields.get(column);
    if (shape && text && text !== NO_PARTITION_VALUE) fields[column] = shape.type === 'integer' ? Number(text) : text;
  }
  return fields;
}

const toLine = (value: unknown) => Buffer.from(JSON.stringify(value));

async function* fromRows(rows: AsyncIterable<Row>, partition: Fields): AsyncGenerator<FileRecord> {
  let number = 0;
  for await (const { value, progress } of rows) {
    const bytes = toLine(toReportValue({ ...partition, ...value }, REPORT_SHAPE));
    yield { number: ++number, place: `row ${number}`, bytes, progress };
  }
}

async function* fromLines(lines: AsyncIterable<Line>, partition: Fields): AsyncGenerator<FileRecord> {
  const isPartitioned = Object.keys(partition).length > 0;
  for await (const line of lines) {
    const value = isPartitioned && isUtf8(line.bytes) && anyObject.safeParse(parseJson(line.bytes.toString())).data;
    yield { ...line, place: `line ${line.number}`, bytes: value ? toLine({ ...partition, ...value }) : line.bytes };
  }
}

const CHUNK_BYTES = 1024 * 1024;
// Small, since reports shrink a hundredfold and a step is unpacked whole.
const ZSTD_STEP_BYTES = 16 * 1024;
const NEWLINE = 0x0a;
const RETURN = 0x0d;
const UTF8_MARK = Buffer.from('\ufeff');

interface Line {
  /** From 1. Blank lines are counted, as an editor shows them. */
  number: number;
  bytes: Buffer;
  progress: number;
}

const UNPACKERS = {
  none: (file: Readable) => file,
  // An error reaches the reader through the last stream.
  gzip: (file: Readable) => pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}),
  async *zstd(file: AsyncIterable<Buffer>) {
    const blocks: Buffer[] = [];
    const stream = new Decompress((block) => blocks.push(Buffer.from(block)));
    for await (const chunk of file) {
      for (let at = 0; at < chunk.length; at += ZSTD_STEP_BYTES) {
        stream.push(chunk.subarray(at, at + ZSTD_STEP_BYTES));
        yield* blocks.splice(0);
      }
    }
    stream.push(new Uint8Array(), true);
    yield* blocks;
  },
};

async function* readLines(path: string, size: number, packing: keyof typeof UNPACKERS): AsyncGenerator<Line> {
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  let linesBefore = 0;
  let unfinished: Buffer = Buffer.alloc(0);

  function* linesOf(text: Buffer): Generator<Line> {
    const progress = file.bytesRead / size;
    for (const { number, bytes } of splitLines(text)) {
      // Files that were joined have a mark at the start of each.
      const start = bytes.subarray(0, UTF8_MARK.length).equals(UTF8_MARK) ? UTF8_MARK.length : 0;
      const line = bytes.subarray(start, bytes.at(-1) === RETURN ? -1 : undefined);
      if (line.length > 0) yield { number: linesBefore + number, bytes: line, progress };
    }
    for (let at = text.indexOf(NEWLINE); at !== -1; at = text.indexOf(NEWLINE, at + 1)) linesBefore++;
  }

  for await (const chunk of inUtf8(UNPACKERS[packing](file))) {
    const text = Buffer.concat([unfinished, chunk]);
    const end = text.lastIndexOf(NEWLINE) + 1;
    yield* linesOf(text.subarray(0, end));
    unfinished = text.subarray(end);
    if (unfinished.length > MAX_REQUEST_BYTES) {
      throw new Error(`line ${linesBefore + 1} is over 64 MB. NDJSON has one record to a line.`);
    }
  }
  yield* linesOf(unfinished);
}

// Windows PowerShell redirects output as UTF-16. UTF-8 passes as it is, so that a bad byte is refused with its line.
async function* inUtf8(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let decoder: InstanceType<typeof TextDecoder> | null | undefined;
  for await (const chunk of chunks) {
    if (decoder === undefined) {
      const encoding = getEncoding(chunk, { transportLayerEncodingLabel: 'utf-8' });
      decoder = encoding === 'UTF-8' ? null : new TextDecoder(encoding);
    }
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
}
