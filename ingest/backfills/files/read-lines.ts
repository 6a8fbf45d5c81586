import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { getEncoding } from 'encoding-sniffer';
import { Decompress } from 'fzstd';
import { MAX_REQUEST_BYTES } from '../../../core/report/run-report.ts';
import { splitLines } from '../../report-lines.ts';

const CHUNK_BYTES = 1024 * 1024;
// Small, since reports shrink a hundredfold and a step is unpacked whole.
const ZSTD_STEP_BYTES = 16 * 1024;
const NEWLINE = 0x0a;
const RETURN = 0x0d;
const UTF8_MARK = Buffer.from('\ufeff');

export interface Line {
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

export async function* readLines(path: string, size: number, packing: keyof typeof UNPACKERS): AsyncGenerator<Line> {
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
