import { open } from 'node:fs/promises';
import { messageOf } from '../../core/errors.ts';
import { StartupError } from '../startup-error.ts';
import { readLines } from './read-lines.ts';

export interface FileRecord {
  unit: 'line' | 'row';
  /** From 1. Blank lines are counted, as an editor shows them. */
  number: number;
  /** The record as one line of JSON, not yet checked. */
  bytes: Buffer;
  /** Roughly how much of the file has been read, from 0 to 1. */
  progress: number;
}

export interface Row {
  value: unknown;
  progress: number;
}

/** Streams NDJSON (also gzipped), Arrow IPC or Parquet, told apart by content. */
export async function* readRecords(path: string): AsyncGenerator<FileRecord> {
  try {
    const { head, size } = await inspect(path);
    const startsWith = (magic: string) => head.toString('latin1').startsWith(magic);
    if (startsWith('PAR1')) {
      yield* asRecords((await import('./read-parquet.ts')).readParquet(path));
    } else if (startsWith('ARROW1') || startsWith('\xff\xff\xff\xff')) {
      yield* asRecords((await import('./read-arrow.ts')).readArrow(path, size, startsWith('ARROW1')));
    } else {
      yield* readLines(path, size, startsWith('\x1f\x8b'));
    }
  } catch (error) {
    throw new StartupError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

async function inspect(path: string): Promise<{ head: Buffer; size: number }> {
  const file = await open(path);
  try {
    const { buffer: head } = await file.read(Buffer.alloc(8), 0, 8, 0);
    return { head, size: (await file.stat()).size };
  } finally {
    await file.close();
  }
}

async function* asRecords(rows: AsyncIterable<Row>): AsyncGenerator<FileRecord> {
  let number = 0;
  for await (const { value, progress } of rows) {
    yield { unit: 'row', number: ++number, bytes: Buffer.from(JSON.stringify(value, withoutBigInts)), progress };
  }
}

// One that a number cannot hold becomes text, so that no digit is lost unnoticed.
function withoutBigInts(_: string, value: unknown): unknown {
  if (typeof value !== 'bigint') return value;
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

export const timeWithoutZone = (column: string): Error =>
  new Error(`${column} holds times without a time zone, so their business day is unknown. Write them with one.`);
