import { setTimeout as sleep } from 'node:timers/promises';
import { compressSync, uncompressSync } from 'lz4-napi';
import type { Logger } from 'pino';
import type { Clock } from '../../core/clock.ts';
import { startLoop, type BackgroundLoop } from '../background-loop.ts';
import { batchesOf } from '../batches.ts';
import { onlyRow, type Database, type Queryable } from '../postgres/database.ts';
import { WRITER_LOCKS } from '../postgres/locks.ts';
import { sql } from '../postgres/sql.ts';
import { LOG_READERS, type Log, type LogMessage, type LogReader, type LogRecord } from './log.ts';

const BATCH = { items: 5000, bytes: 16 * 1024 * 1024 };
// Appends in this process wake the readers at once; this finds those of other processes.
const POLL_MS = 5000;
const WAIT_POLL_MS = 20;

interface StoredMessage {
  position: number;
  key: string;
  /** In base64. */
  value: string;
  is_compressed: boolean;
  headers: Record<string, string>;
  appended_at: string;
}

/** The log as a Postgres table, trimmed once every reader is past a message. */
export async function openTableLog(db: Database, clock: Clock, logger: Logger): Promise<Log> {
  await db.query(sql`INSERT INTO log_reader (reader) SELECT unnest(${LOG_READERS}::text[]) ON CONFLICT DO NOTHING`);
  const loops = new Set<BackgroundLoop>();

  const positionOf = async (reader: LogReader) =>
    onlyRow(
      await db.query<{ position: number; head: number }>(
        sql`SELECT r.position, h.position AS head FROM log_reader r, log_head h WHERE reader = ${reader}`,
      ),
    );

  async function readBatch(reader: LogReader, handle: (records: LogRecord[]) => Promise<void>): Promise<boolean> {
    const rows = await readUnread(db, reader);
    const last = rows.at(-1);
    if (!last) return false;
    await handle(rows.map(toRecord));
    await advance(db, reader, last.position);
    return true;
  }

  return {
    async append(messages) {
      const batches = [...batchesOf(messages, ({ value }) => value.length, BATCH)];
      const now = clock.now();
      const insert = async (into: Queryable) => {
        for (const batch of batches) await insertBatch(into, batch, now);
      };
      await (batches.length > 1 ? db.transaction(insert) : insert(db));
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
      const { head } = await positionOf(reader);
      while ((await positionOf(reader)).position < head) await sleep(WAIT_POLL_MS, undefined, { signal });
    },
    async lag(reader) {
      const { position, head } = await positionOf(reader);
      return head - position;
    },
    ping: () => db.ping(),
    close: async () => void (await Promise.all([...loops].map((loop) => loop.stop()))),
  };
}

async function insertBatch(db: Queryable, messages: LogMessage[], now: Date): Promise<void> {
  const values: Buffer[] = [];
  let start = 1;
  const parts = messages.map(({ key, value, headers }) => {
    const compressed = compressSync(Buffer.from(value.buffer, value.byteOffset, value.length));
    values.push(compressed);
    start += compressed.length;
    return { key, headers, size: value.length, start: start - compressed.length, length: compressed.length };
  });
  // The values travel as one text that SQL decodes and cuts up: PGlite would spell bytes out in hex, one by one.
  const packed = Buffer.concat(values).toString('base64');
  // Positions come from a locked row, not a sequence, so none can become visible after a higher one.
  await db.query(sql`
    WITH head AS (
      UPDATE log_head SET position = position + ${parts.length}::int RETURNING position - ${parts.length}::int AS before
    )
    INSERT INTO log_message (position, key, value, message_bytes, headers, appended_at)
    SELECT head.before + part.number, part.key,
      substring((SELECT decode(${packed}, 'base64')) FROM part.start FOR part.length),
      part.size, part.headers, ${now}::timestamptz
    FROM head, ROWS FROM (
      jsonb_to_recordset(${JSON.stringify(parts)}::text::jsonb)
        AS (key text, headers jsonb, size int, start int, length int)
    ) WITH ORDINALITY AS part (key, headers, size, start, length, number)`);
}

/** The reader's next batch. Its first message always fits, however large it is. */
const readUnread = (db: Queryable, reader: LogReader) =>
  db.query<StoredMessage>(sql`
    SELECT position, key, encode(value, 'base64') AS value, message_bytes IS NOT NULL AS is_compressed,
      headers, appended_at
    FROM (
      SELECT log_message.*, sum(size) OVER (ORDER BY position) - size AS bytes_before
      FROM log_message, coalesce(message_bytes, octet_length(value)) AS size
      WHERE position > (SELECT position FROM log_reader WHERE reader = ${reader})
      ORDER BY position
      LIMIT ${BATCH.items}
    ) AS unread
    WHERE bytes_before < ${BATCH.bytes}
    ORDER BY position`);

function toRecord({ key, value, is_compressed, headers, appended_at }: StoredMessage): LogRecord {
  const stored = Buffer.from(value, 'base64');
  return { key, value: is_compressed ? uncompressSync(stored) : stored, headers, timestamp: new Date(appended_at) };
}

/** Moves the reader past a position that it has handled, and deletes what every reader is past. */
const advance = (db: Queryable, reader: LogReader, handled: number) =>
  db.query(sql`
    WITH readers AS (
      SELECT reader, position FROM log_reader ORDER BY reader FOR UPDATE
    ),
    moved AS (
      UPDATE log_reader SET position = greatest(position, ${handled}::bigint)
      WHERE reader = ${reader} AND (SELECT count(*) FROM readers) > 0
    )
    DELETE FROM log_message
    WHERE position <= (SELECT min(CASE WHEN reader = ${reader} THEN ${handled}::bigint ELSE position END) FROM readers)`);
