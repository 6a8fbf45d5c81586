import { createHash, randomUUID } from 'node:crypto';
import { open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline, type Readable } from 'node:stream';
import { promisify } from 'node:util';
import { constants, createGunzip, gzip } from 'node:zlib';
import PQueue from 'p-queue';
import { z } from 'zod';
import { toBusinessTime } from '../../core/calendar.ts';
import { AppError } from '../../core/errors.ts';
import { parseJson } from '../../core/text.ts';
import { refuseUnknownMigrations } from '../../infra/migrations.ts';
import { manifest } from '../../infra/package-files.ts';
import { migrationsOf } from '../../infra/sql-files.ts';

const FORMAT = 'crawlbook-backup';
const FORMAT_VERSION = 1;

/** About how much one block holds. A single row may be larger. */
export const BLOCK_BYTES = 4 * 1024 * 1024;

export const STORES = ['postgres', 'clickhouse', 'sampler'] as const;
export type StoreName = (typeof STORES)[number];

const store = z.enum(STORES);
const count = z.int().nonnegative();

/** The first line, whose shape no later version may change. */
const headerSchema = z.object({
  format: z.literal(FORMAT),
  format_version: z.int(),
  crawlbook_version: z.string(),
  created_at: z.string(),
});
type Header = z.infer<typeof headerSchema>;

/** The line before each block's body. docs/admins/backup.md describes them. */
const headSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('store'), store, migrations: z.array(z.string()) }),
  z.object({ kind: z.literal('rows'), store, table: z.string(), columns: z.array(z.string()), count }),
  z.object({ kind: z.literal('sequences'), store, values: z.record(z.string(), z.string().regex(/^-?\d+$/)) }),
  z.object({ kind: z.literal('messages'), count }),
  z.object({ kind: z.literal('sampler_file'), name: z.string().regex(/^\w[\w.-]*$/) }),
]);
type Head = z.infer<typeof headSchema>;

export type Block<Kind extends Head['kind'] = Head['kind']> = Extract<Head, { kind: Kind }> & { body?: Buffer };
export type WriteBlock = (block: Block) => Promise<void>;

export const bodyOf = (lines: string[]): Buffer => Buffer.from(`${lines.join('\n')}\n`);
export const linesOf = ({ body }: Block): string[] => body?.toString().split('\n').slice(0, -1) ?? [];

export type Send = (bytes: Buffer) => Promise<void>;

/** Gives `use` a sender that buffers in a temporary file. Resolves once `send` has taken everything from there. */
async function withSpool<Result>(send: Send, use: (spool: Send) => Promise<Result>): Promise<Result> {
  const path = join(tmpdir(), `crawlbook-backup-${randomUUID()}`);
  const file = await open(path, 'ax+', 0o600);
  let size = 0;
  const sending = new PQueue({ concurrency: 1 });
  let failure: { error: unknown } | undefined;

  async function forward(position: number, length: number): Promise<void> {
    if (failure) return;
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
    if (bytesRead < length) throw new Error('A temporary file was cut short');
    await send(buffer);
  }

  try {
    // An unlinked file is freed when the process ends, even by a crash.
    await unlink(path);
    const result = await use(async (bytes) => {
      if (failure) throw failure.error;
      const [position, length] = [size, bytes.length];
      size += length;
      await file.appendFile(bytes);
      void sending.add(() => forward(position, length).catch((error: unknown) => void (failure ??= { error })));
    });
    await sending.onIdle();
    if (failure) throw failure.error;
    return result;
  } catch (error) {
    failure ??= { error };
    throw error;
  } finally {
    await file.close();
  }
}

const compress = promisify(gzip);
const COMPRESSION = { level: constants.Z_BEST_SPEED, chunkSize: 1024 * 1024 };

export interface BackupWriter {
  write: WriteBlock;
  /** For work that holds others up: its writes do not wait for the receiver. */
  withoutWaiting<Result>(work: () => Promise<Result>): Promise<Result>;
}

export const newHeader = (now: Date): Header => ({
  format: FORMAT,
  format_version: FORMAT_VERSION,
  crawlbook_version: manifest.version,
  created_at: toBusinessTime(now),
});

/** Sends a backup of the blocks that `fill` writes, one at a time. Only if that succeeds does it get its last line. */
export async function writeBackup(
  header: Header,
  send: Send,
  fill: (writer: BackupWriter) => Promise<void>,
): Promise<void> {
  const hash = createHash('sha256');
  let sendNext = send;

  async function put(line: object, body: Buffer = Buffer.alloc(0)): Promise<void> {
    const bytes = Buffer.concat([Buffer.from(`${JSON.stringify(line)}\n`), body]);
    hash.update(bytes);
    await sendNext(await compress(bytes, COMPRESSION));
  }

  await put(header);
  await fill({
    write: ({ body, ...head }) => put({ ...head, bytes: body?.length ?? 0 }, body),
    withoutWaiting: (work) =>
      withSpool(send, (spool) => {
        sendNext = spool;
        return work().finally(() => (sendNext = send));
      }),
  });
  await put({ kind: 'end', sha256: hash.copy().digest('hex') });
}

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

export interface Contents extends Header {
  checksum: string;
  stores: Partial<Record<StoreName, { migrations: string[]; rows: number }>>;
  /** Those of a log that was kept outside Postgres. */
  messages: number;
}

/** Reads a backup through, and refuses one that is damaged or that this version cannot open. */
export async function checkBackup(source: Readable): Promise<Contents> {
  const { header, blocks, checksum } = await readBackup(source);
  const stores: Contents['stores'] = {};
  let messages = 0;
  for await (const block of blocks) {
    if (block.kind === 'store') stores[block.store] = { migrations: block.migrations, rows: 0 };
    if (block.kind === 'messages') messages += block.count;
    if (block.kind !== 'rows') continue;
    const store = stores[block.store];
    if (!store) throw damaged('it has rows before the schema that they belong to');
    store.rows += block.count;
  }
  if (!stores.postgres !== !stores.clickhouse || !(stores.postgres ?? stores.sampler))
    throw damaged('it lacks a store');
  for (const [name, { migrations }] of Object.entries(stores)) {
    refuseUnknownMigrations('the backup', migrationsOf(name as StoreName), migrations);
  }
  return { ...header, checksum: checksum(), stores, messages };
}
