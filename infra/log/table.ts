import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { compressSync, uncompressSync } from 'lz4-napi';
import type { Logger } from 'pino';
import type { Clock } from '../../core/clock.ts';
import { startLoop, type BackgroundLoop } from '../background-loop.ts';
import { batchesOf } from '../batches.ts';
import { onlyRow, type Database, type Queryable } from '../postgres/database.ts';
import { WRITER_LOCKS } from '../postgres/locks.ts';
import { sql } from '../postgres/sql.ts';
import { LOG_READERS, type Log, type LogMessage, type LogReader, type LogRecord } from './log.ts';
import { createPace, type Pace } from './pace.ts';

const BATCH = { items: 5000, size: 16 * 1024 * 1024 };
// Appends in this process wake the readers at once; this finds those of other processes.
const POLL_MS = 5000;
const WAIT_POLL_MS = 20;

// A little more than a backlog may hold before senders are refused.
const MOST_BYTES_IN_TAIL = 80 * 1024 * 1024;
const BYTES_OF_A_RECORD = 500;

interface Unread {
  position: number;
  key: string;
  headers: Record<string, string>;
  appended_at: string;
}

/** The log as a Postgres table, trimmed once every reader is past a message. */
export async function openTableLog(db: Database, clock: Clock, logger: Logger): Promise<Log> {
  await db.query(sql`INSERT INTO log_reader (reader) SELECT unnest(${LOG_READERS}::text[]) ON CONFLICT DO NOTHING`);
  const loops = new Set<BackgroundLoop>();
  const paces = new Map<LogReader, Pace>();
  // What this process appended, by position, so that its own readers need not fetch it from the table.
  const tail = new LRUCache<number, LogRecord>({
    maxSize: MOST_BYTES_IN_TAIL,
    sizeCalculation: ({ value }) => value.length + BYTES_OF_A_RECORD,
  });

  /** A database that lost its last commits gives their positions out again, so a position alone proves nothing. */
  function valueInTail({ position, key, appended_at }: Unread): Uint8Array | undefined {
    const kept = tail.peek(position);
    return kept?.key === key && kept.timestamp.getTime() === Date.parse(appended_at) ? kept.value : undefined;
  }

  async function recordsOf(rows: Unread[]): Promise<LogRecord[]> {
    const kept = rows.map(valueInTail);
    const missing = rows.filter((_, index) => !kept[index]).map(({ position }) => position);
    const fetched = await readValues(db, missing);
    return rows.map(({ position, key, headers, appended_at }, index) => {
      const value = kept[index] ?? fetched.get(position);
      if (!value) throw new Error(`Message ${position} left the log while it was being read`);
      return { key, value, headers, timestamp: new Date(appended_at) };
    });
  }

  const positionOf = async (reader: LogReader) =>
    onlyRow(
      await db.query<{ position: number; head: number }>(
        sql`SELECT r.position, h.position AS head FROM log_reader r, log_head h WHERE reader = ${reader}`,
      ),
    );

  async function readBatch(reader: LogReader, handle: (records: LogRecord[]) => Promise<void>): Promise<LogRecord[]> {
    const rows = await readUnread(db, reader);
    const last = rows.at(-1);
    if (!last) return [];
    const records = await recordsOf(rows);
    await handle(records);
    for (const { position } of await advance(db, reader, last.position)) tail.delete(position);
    return records;
  }

  return {
    async append(messages) {
      const batches = [...batchesOf(messages, ({ value }) => value.length, BATCH)];
      const now = clock.now();
      const insert = async (into: Queryable) => {
        const ends = [];
        for (const batch of batches) ends.push(await insertBatch(into, batch, now));
        return ends.at(-1) ?? 0;
      };
      const last = await (batches.length > 1 ? db.transaction(insert) : insert(db));
      if (loops.size === 0) return;
      const first = last - messages.length + 1;
      for (const [index, message] of messages.entries()) tail.set(first + index, { ...message, timestamp: now });
      for (const loop of loops) loop.wake();
    },
    async subscribe(reader, handle, { isPaced = false } = {}) {
      const pace = isPaced ? createPace() : undefined;
      if (pace) paces.set(reader, pace);
      const loop = startLoop({ name: `${reader} reader`, idleMs: POLL_MS, logger }, async (stopping) => {
        const batch = await db.exclusive(WRITER_LOCKS.ofReader(reader), () => readBatch(reader, handle));
        await pace?.rest(batch, stopping);
        return batch.length > 0;
      });
      loops.add(loop);
      return { stop: () => loop.stop().finally(() => loops.delete(loop)) };
    },
    async waitForReader(reader, signal) {
      paces.get(reader)?.hurry();
      const { head } = await positionOf(reader);
      while ((await positionOf(reader)).position < head) {
        paces.get(reader)?.hurry();
        await sleep(WAIT_POLL_MS, undefined, { signal });
      }
    },
    async lag(reader) {
      const { position, head } = await positionOf(reader);
      return head - position;
    },
    ping: () => db.ping(),
    close: async () => void (await Promise.all([...loops].map((loop) => loop.stop()))),
  };
}

/** Gives the position of the last message. */
async function insertBatch(db: Queryable, messages: LogMessage[], now: Date): Promise<number> {
  const values: Buffer[] = [];
  let start = 1;
  const parts = messages.map(({ key, value, headers }) => {
    const compressed = compressSync(Buffer.from(value.buffer, value.byteOffset, value.length));
    values.push(compressed);
    start += compressed.length;
    return { key, headers, size: value.length, start: start - compressed.length, length: compressed.length };
  });
  // Positions come from a locked row, not a sequence, so none can become visible after a higher one.
  const head = await db.query<{ position: number }>(sql`
    WITH head AS (
      UPDATE log_head SET position = position + ${parts.length}::int
      RETURNING position, position - ${parts.length}::int AS before
    ),
    appended AS (
      INSERT INTO log_message (position, key, value, message_bytes, headers, appended_at)
      SELECT head.before + part.number, part.key,
        substring(${Buffer.concat(values)}::bytea FROM part.start FOR part.length),
        part.size, part.headers, ${now}::timestamptz
      FROM head, ROWS FROM (
        jsonb_to_recordset(${JSON.stringify(parts)}::text::jsonb)
          AS (key text, headers jsonb, size int, start int, length int)
      ) WITH ORDINALITY AS part (key, headers, size, start, length, number)
    )
    SELECT position FROM head`);
  return onlyRow(head).position;
}

/** The reader's next batch, without the values. Its first message always fits, however large it is. */
const readUnread = (db: Queryable, reader: LogReader) =>
  db.query<Unread>(sql`
    SELECT position, key, headers, appended_at
    FROM (
      SELECT position, key, headers, appended_at, sum(size) OVER (ORDER BY position) - size AS bytes_before
      FROM log_message, coalesce(message_bytes, octet_length(value)) AS size
      WHERE position > (SELECT position FROM log_reader WHERE reader = ${reader})
      ORDER BY position
      LIMIT ${BATCH.items}
    ) AS unread
    WHERE bytes_before < ${BATCH.size}
    ORDER BY position`);

async function readValues(db: Queryable, positions: number[]): Promise<Map<number, Uint8Array>> {
  if (positions.length === 0) return new Map();
  // In base64, because PGlite would read bytes from hex, one by one.
  const rows = await db.query<{ position: number; value: string; is_compressed: boolean }>(sql`
    SELECT position, encode(value, 'base64') AS value, message_bytes IS NOT NULL AS is_compressed
    FROM log_message WHERE position = ANY(${positions}::bigint[])`);
  return new Map(
    rows.map(({ position, value, is_compressed }) => {
      const stored = Buffer.from(value, 'base64');
      return [position, is_compressed ? uncompressSync(stored) : stored];
    }),
  );
}

/** Moves the reader past a position that it has handled, and deletes what every reader is past, which it gives. */
const advance = (db: Queryable, reader: LogReader, handled: number) =>
  db.query<{ position: number }>(sql`
    WITH readers AS (
      SELECT reader, position FROM log_reader ORDER BY reader FOR UPDATE
    ),
    moved AS (
      UPDATE log_reader SET position = greatest(position, ${handled}::bigint)
      WHERE reader = ${reader} AND (SELECT count(*) FROM readers) > 0
    )
    DELETE FROM log_message
    WHERE position <= (SELECT min(CASE WHEN reader = ${reader} THEN ${handled}::bigint ELSE position END) FROM readers)
    RETURNING position`);
