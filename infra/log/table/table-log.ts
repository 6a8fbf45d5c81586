import { setTimeout as sleep } from 'node:timers/promises';
import { compressSync, uncompressSync } from 'lz4-napi';
import type { Logger } from 'pino';
import type { Clock } from '../../../core/clock.ts';
import { startLoop, type BackgroundLoop } from '../../background-loop.ts';
import { batchesOf } from '../../batches.ts';
import { onlyRow, type Database, type Queryable } from '../../postgres/database.ts';
import { createLogTail } from './log-tail.ts';
import { LOG_READERS, type Log, type LogMessage, type LogReader, type LogRecord } from '../log.ts';
import { statement } from '../../sql-files.ts';
import { WRITER_LOCKS } from '../../postgres/writer-locks.ts';

const APPEND = statement('postgres', 'log/append');
const READ_BATCH = statement('postgres', 'log/read-batch');
const READ_VALUES = statement('postgres', 'log/read-values');
const ADVANCE = statement('postgres', 'log/advance');

const BATCH = { items: 5000, bytes: 16 * 1024 * 1024 };
// Appends in this process wake the readers at once; this finds those of other processes.
const POLL_MS = 5000;
const WAIT_POLL_MS = 20;

interface Placed {
  position: number;
}

interface Envelope extends Placed {
  key: string;
  headers: Record<string, string>;
  appended_at: string;
}

interface StoredValue extends Placed {
  value: string;
  is_compressed: boolean;
}

/** The log as a Postgres table, trimmed once every reader is past a message. */
export async function openTableLog(db: Database, clock: Clock, logger: Logger): Promise<Log> {
  await db.query('INSERT INTO log_reader (reader) SELECT unnest($1::text[]) ON CONFLICT DO NOTHING', [LOG_READERS]);
  const loops = new Set<BackgroundLoop>();
  const tail = createLogTail();

  const placeOf = async (reader: LogReader) =>
    onlyRow(
      await db.query<{ position: number; head: number }>(
        'SELECT r.position, h.position AS head FROM log_reader r, log_head h WHERE reader = $1',
        [reader],
      ),
    );

  async function toRecords(envelopes: Envelope[]): Promise<LogRecord[]> {
    const values = new Map(envelopes.map((envelope) => [envelope.position, tail.find(envelope)]));
    const missing = [...values.keys()].filter((position) => !values.get(position));
    for (const row of missing.length > 0 ? await db.query<StoredValue>(READ_VALUES, [missing]) : [])
      values.set(row.position, unpacked(row));
    return envelopes.map(({ position, key, headers, appended_at }) => {
      const value = values.get(position);
      if (!value) throw new Error(`Another process has handled message ${position} of the log meanwhile`);
      return { key, value, headers, timestamp: new Date(appended_at) };
    });
  }

  async function readBatch(reader: LogReader, handle: (records: LogRecord[]) => Promise<void>): Promise<boolean> {
    const rows = await db.query<Envelope>(READ_BATCH, [reader, BATCH.items, BATCH.bytes]);
    const last = rows.at(-1);
    if (!last) return false;
    await handle(await toRecords(rows));
    const trimmed = await db.query<Placed>(ADVANCE, [reader, last.position]);
    tail.forget(trimmed.map(({ position }) => position));
    return true;
  }

  return {
    async append(messages) {
      const batches = [...batchesOf(messages, ({ value }) => value.length, BATCH)];
      const now = clock.now();
      const insert = async (into: Queryable) => {
        let last = 0;
        for (const batch of batches) last = onlyRow(await into.query<Placed>(APPEND, [...packed(batch), now])).position;
        return last;
      };
      const last = await (batches.length > 1 ? db.transaction(insert) : insert(db));
      if (loops.size > 0) tail.keep(last - messages.length + 1, messages, now);
      for (const loop of loops) loop.wake();
    },
    async subscribe(reader, handle) {
      const loop = startLoop({ name: `${reader} reader`, idleMs: POLL_MS, logger }, () =>
        db.exclusive(WRITER_LOCKS.ofReader(reader), () => readBatch(reader, handle)),
      );
      loops.add(loop);
      return { stop: () => loop.stop().finally(() => loops.delete(loop)) };
    },
    async waitForReader(reader, signal) {
      const { head } = await placeOf(reader);
      while ((await placeOf(reader)).position < head) await sleep(WAIT_POLL_MS, undefined, { signal });
    },
    async lag(reader) {
      const { position, head } = await placeOf(reader);
      return head - position;
    },
    ping: () => db.ping(),
    close: async () => void (await Promise.all([...loops].map((loop) => loop.stop()))),
  };
}

// The values travel as one text that SQL decodes and cuts up: PGlite would spell bytes out in hex, one by one.
function packed(messages: LogMessage[]): [string, string] {
  const values: Buffer[] = [];
  let start = 1;
  const parts = messages.map(({ key, value, headers }) => {
    const compressed = compressSync(Buffer.from(value.buffer, value.byteOffset, value.length));
    values.push(compressed);
    start += compressed.length;
    return { key, headers, size: value.length, start: start - compressed.length, length: compressed.length };
  });
  return [Buffer.concat(values).toString('base64'), JSON.stringify(parts)];
}

function unpacked({ value, is_compressed }: StoredValue): Buffer {
  const stored = Buffer.from(value, 'base64');
  return is_compressed ? uncompressSync(stored) : stored;
}
