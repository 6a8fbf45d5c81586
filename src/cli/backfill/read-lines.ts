import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { MAX_REQUEST_BYTES } from '../../core/run-report.ts';
import { splitLines } from '../../ingest/report-lines.ts';
import type { FileRecord } from './read-records.ts';

const CHUNK_BYTES = 1024 * 1024;
const NEWLINE = 0x0a;
const RETURN = 0x0d;
const UTF8_MARK = Buffer.from('\ufeff');
const UTF16_BY_MARK: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

export async function* readLines(path: string, size: number, isGzipped: boolean): AsyncGenerator<FileRecord> {
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  // An error reaches the loop below through the last stream.
  const content = isGzipped ? pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : file;
  let linesBefore = 0;
  let unfinished: Buffer = Buffer.alloc(0);

  function* recordsOf(text: Buffer): Generator<FileRecord> {
    const progress = file.bytesRead / size;
    for (const { number, bytes } of splitLines(text)) {
      // Files that were joined have a mark at the start of each.
      const start = bytes.subarray(0, UTF8_MARK.length).equals(UTF8_MARK) ? UTF8_MARK.length : 0;
      const line = bytes.subarray(start, bytes.at(-1) === RETURN ? -1 : undefined);
      if (line.length > 0) yield { unit: 'line', number: linesBefore + number, bytes: line, progress };
    }
    for (let at = text.indexOf(NEWLINE); at !== -1; at = text.indexOf(NEWLINE, at + 1)) linesBefore++;
  }

  for await (const chunk of inUtf8(content)) {
    const text = Buffer.concat([unfinished, chunk]);
    const end = text.lastIndexOf(NEWLINE) + 1;
    yield* recordsOf(text.subarray(0, end));
    unfinished = text.subarray(end);
    if (unfinished.length > MAX_REQUEST_BYTES) {
      throw new Error(`line ${linesBefore + 1} is over 64 MB. NDJSON has one record to a line.`);
    }
  }
  yield* recordsOf(unfinished);
}

// Windows PowerShell redirects output as UTF-16.
async function* inUtf8(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let decoder: InstanceType<typeof TextDecoder> | null | undefined;
  for await (const chunk of chunks) {
    if (decoder === undefined) {
      const encoding = UTF16_BY_MARK[chunk.toString('hex', 0, 2)];
      decoder = encoding ? new TextDecoder(encoding) : null;
    }
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
}
