import { createHash } from 'node:crypto';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { z } from 'zod';
import { AppError } from '../../core/errors.ts';
import { parseJson } from '../../core/json.ts';
import { FORMAT_VERSION, headerSchema, headSchema, type Block, type Header } from './format.ts';

const MOST_LINE_BYTES = 1024 * 1024;
const MOST_BODY_BYTES = 256 * 1024 * 1024;
const NEWLINE = 10;

const lineSchema = z.union([
  z.object({ kind: z.literal('end'), sha256: z.string() }),
  z.intersection(headSchema, z.object({ bytes: z.int().min(0).max(MOST_BODY_BYTES) })),
]);

export interface BackupReader {
  header: Header;
  /** Throws at any damage, at the latest after the last block. */
  blocks: AsyncIterable<Block>;
  /** Of all that has been read. */
  checksum(): string;
}

export const damaged = (how: string) => new AppError('invalid', 'BACKUP_DAMAGED', `The backup is damaged: ${how}.`);
const cutShort = () => damaged('it ends too soon');

export async function readBackup(source: Readable): Promise<BackupReader> {
  const input = inputOf(pipeline(source, createGunzip({ chunkSize: 256 * 1024 }), () => {}));
  const hash = createHash('sha256');
  const checksum = () => hash.copy().digest('hex');

  const first = await input.line();
  const header = parsed(headerSchema, first);
  if (!header) throw new AppError('invalid', 'NOT_A_BACKUP', 'It is not a crawlbook backup.');
  if (header.format_version > FORMAT_VERSION) {
    const message = `The backup is from a newer crawlbook (${header.crawlbook_version}). Upgrade to open it.`;
    throw new AppError('conflict', 'DATA_FROM_NEWER_VERSION', message);
  }
  hash.update(first);

  async function* readBlocks(): AsyncGenerator<Block> {
    try {
      for (;;) {
        const text = await input.line();
        const line = parsed(lineSchema, text);
        if (!line) throw damaged('a block has no readable head');
        if (line.kind === 'end') {
          if (line.sha256 !== checksum()) throw damaged('its checksum does not match');
          if (await input.hasMore()) throw damaged('something follows its end');
          return;
        }
        const { bytes, ...head } = line;
        const body = await input.bytes(bytes);
        hash.update(text).update(body);
        yield { ...head, body };
      }
    } finally {
      source.destroy();
    }
  }
  return { header, blocks: readBlocks(), checksum };
}

const parsed = <Schema extends z.ZodType>(schema: Schema, line: Buffer): z.output<Schema> | undefined =>
  schema.safeParse(parseJson(line.toString())).data;

function inputOf(stream: AsyncIterable<Buffer>) {
  const chunks = stream[Symbol.asyncIterator]();
  let rest: Buffer = Buffer.alloc(0);
  let hasBegun = false;

  async function hasMore(): Promise<boolean> {
    if (rest.length > 0) return true;
    const next = await chunks.next().catch((error: NodeJS.ErrnoException) => {
      if (!error.code?.startsWith('Z_')) throw error;
      if (!hasBegun && error.message === 'incorrect header check') {
        throw new AppError('invalid', 'NOT_A_BACKUP', 'It is not a crawlbook backup.');
      }
      throw error.code === 'Z_BUF_ERROR' ? cutShort() : damaged(`it does not decompress (${error.message})`);
    });
    hasBegun = true;
    if (!next.done) rest = next.value;
    return !next.done;
  }

  /** Up to `most` bytes, and no further than the first `delimiter`. */
  async function take(most: number, delimiter?: number): Promise<Buffer> {
    const parts: Buffer[] = [];
    for (let left = most, found = -1; left > 0 && found < 0;) {
      if (!(await hasMore())) throw cutShort();
      if (delimiter !== undefined) found = rest.indexOf(delimiter);
      const part = rest.subarray(0, found < 0 ? left : found + 1);
      parts.push(part);
      rest = rest.subarray(part.length);
      left -= part.length;
    }
    return Buffer.concat(parts);
  }

  return { hasMore, line: () => take(MOST_LINE_BYTES, NEWLINE), bytes: (length: number) => take(length) };
}
