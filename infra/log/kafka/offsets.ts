// Each reader's offsets are kept in Postgres too, since Kafka forgets them just when messages have been lost.
import type { Logger } from 'pino';
import type { Clock } from '../../../core/clock.ts';
import type { LogGap, LostReports } from '../../../core/contracts/notifications.ts';
import { onlyRow, type Database, type Queryable } from '../../postgres/database.ts';
import { sql } from '../../postgres/sql.ts';
import type { LogReader } from '../log.ts';
import type { Topic, Watermarks } from './topic.ts';

interface StoredOffset {
  partition: number;
  /** Every message before this one was handled, or is in a recorded gap. */
  next_offset: number;
  /** The fingerprint of the message just before `next_offset`, if that was read. */
  fingerprint: string | null;
}

/** Offsets of one partition that were handled, from `first_offset` to just before `next_offset`. */
export type HandledRange = StoredOffset & { first_offset: number; last_message_at: Date | null };

type FoundGap = Omit<LogGap, 'last_message_at'> & { resume_offset: number };

/** Where offsets are stored, and how people are told of a gap. */
export interface OffsetStorage {
  db: Database;
  clock: Clock;
  alert: (tx: Queryable, lost: LostReports, at: Date) => Promise<void>;
}

/** One reader's offsets in one topic. */
export const storedOffsetsOf = ({ db, clock, alert }: OffsetStorage, topic: string, reader: LogReader) => ({
  /** A partition that already has an offset keeps it. */
  initialize: (offsets: Omit<StoredOffset, 'fingerprint'>[]) =>
    db.query(sql`
      INSERT INTO log_place (topic, reader, partition, next_offset)
      SELECT ${topic}, ${reader}, partition, next_offset
      FROM jsonb_populate_recordset(NULL::log_place, ${JSON.stringify(offsets)}::text::jsonb)
      ORDER BY partition ON CONFLICT DO NOTHING`),

  read: () =>
    db.query<StoredOffset>(sql`
      SELECT partition, next_offset, fingerprint FROM log_place WHERE topic = ${topic} AND reader = ${reader}`),

  /** An offset moves only over a range that includes it, so it skips nothing unread, and a replay leaves it alone. */
  advance: (ranges: HandledRange[]) =>
    db.query(sql`
      UPDATE log_place p
      SET next_offset = r.next_offset, fingerprint = r.fingerprint,
        last_message_at = coalesce(r.last_message_at, p.last_message_at)
      FROM jsonb_to_recordset(${JSON.stringify(ranges)}::text::jsonb)
        AS r (partition int, first_offset bigint, next_offset bigint, fingerprint text, last_message_at timestamptz)
      WHERE p.topic = ${topic} AND p.reader = ${reader} AND p.partition = r.partition
        AND r.first_offset <= p.next_offset AND p.next_offset < r.next_offset`),

  /** Moves past the gaps and raises the alert, in one transaction. Gives those that no other process recorded first. */
  recordGaps: (found: FoundGap[]) =>
    db.transaction(async (tx) => {
      const at = clock.now();
      const gaps: LogGap[] = [];
      for (const { partition, cause, first_offset, last_offset, resume_offset } of found) {
        // If the offset has moved meanwhile, this neither moves it nor records the gap.
        const recorded = await tx.query<LogGap>(sql`
          WITH moved AS (
            UPDATE log_place SET next_offset = ${resume_offset}, fingerprint = NULL
            WHERE topic = ${topic} AND reader = ${reader} AND partition = ${partition} AND next_offset = ${first_offset}
            RETURNING topic, reader, partition, last_message_at
          )
          INSERT INTO log_gap (topic, reader, partition, cause, first_offset, last_offset, last_message_at, found_at)
          SELECT topic, reader, partition, ${cause}, ${first_offset}, ${last_offset}, last_message_at, ${at} FROM moved
          RETURNING partition, cause, first_offset, last_offset, last_message_at`);
        gaps.push(...recorded);
      }
      if (gaps.length > 0) await alert(tx, { topic, reader, count: countOf(gaps), gaps }, at);
      return gaps;
    }),
});

function countOf(gaps: LogGap[]): number | null {
  let count = 0;
  for (const { first_offset, last_offset } of gaps) {
    if (last_offset === null) return null;
    count += last_offset - first_offset + 1;
  }
  return count;
}

export const countLosses = async (db: Queryable): Promise<{ log_gap_count: number; lost_report_count: number }> =>
  onlyRow(
    await db.query(sql`
      SELECT count(*) AS log_gap_count,
        coalesce(sum(last_offset - first_offset + 1) FILTER (WHERE reader = 'warehouse'), 0) AS lost_report_count
      FROM log_gap`),
  );

/** Empty for a database that was last migrated before offsets were stored. */
export async function topicsRead(db: Queryable): Promise<string[]> {
  if ((await db.query(sql`SELECT WHERE to_regclass('log_place') IS NOT NULL`)).length === 0) return [];
  return (await db.query<{ topic: string }>(sql`SELECT DISTINCT topic FROM log_place`)).map(({ topic }) => topic);
}

export interface ConsumerGroup {
  topic: Topic;
  groupId: string;
  offsets: ReturnType<typeof storedOffsetsOf>;
  logger: Logger;
}

/** What one consumer of the group knows. */
interface Member {
  assigned: number[];
  /** The first offset of the batch that it has fetched from this partition and not yet handled. */
  fetchedFrom(partition: number): number | undefined;
  fingerprintAt(partition: number, offset: number): Promise<string | undefined>;
}

interface CheckedOffset {
  partition: number;
  next_offset: number;
  /** The consumer is at another offset, and must seek to `next_offset`. */
  mustSeek: boolean;
}

/**
 * Compares the stored offsets of a member's partitions with what Kafka has now, and records the messages that are gone.
 * Without this, a consumer would silently go on from the oldest message that is left.
 */
export async function checkOffsets(group: ConsumerGroup, member: Member): Promise<CheckedOffset[]> {
  const { topic, groupId, offsets, logger } = group;
  // Normally committed <= stored <= high watermark, and all three keep rising. Reading them in this order keeps that so.
  const committed = await topic.committed(groupId);
  const stored = await offsets.read();
  const watermarks = await topic.watermarks();

  const unknown = watermarks.filter(({ partition }) => !stored.some((offset) => offset.partition === partition));
  if (unknown.length > 0) {
    await offsets.initialize(
      unknown.map(({ partition, low }) => ({ partition, next_offset: committed.get(partition) ?? low })),
    );
    return checkOffsets(group, member);
  }

  const found: FoundGap[] = [];
  const checked: CheckedOffset[] = [];
  for (const offset of stored) {
    const { partition, next_offset } = offset;
    const inKafka = watermarks.find((candidate) => candidate.partition === partition);
    if (inKafka && !member.assigned.includes(partition)) continue;
    // A topic that was created again may have fewer partitions.
    const gap = await findGap(offset, inKafka ?? { partition, low: 0, high: 0 }, member);
    if (gap) found.push(gap);
    if (!inKafka) continue;
    const isAhead = Math.max(committed.get(partition) ?? 0, member.fetchedFrom(partition) ?? 0) > next_offset;
    checked.push({ partition, next_offset: gap?.resume_offset ?? next_offset, mustSeek: isAhead || gap !== undefined });
  }
  for (const gap of found.length > 0 ? await offsets.recordGaps(found) : []) {
    logger.error({ topic: topic.name, groupId, ...gap }, 'Kafka no longer has messages that were not read');
  }
  return checked;
}

async function findGap(offset: StoredOffset, { low, high }: Watermarks, member: Member): Promise<FoundGap | undefined> {
  const { partition, next_offset, fingerprint } = offset;
  const gap = { partition, first_offset: next_offset, resume_offset: low };
  if (next_offset < low) {
    const isFetched = (member.fetchedFrom(partition) ?? Infinity) <= next_offset;
    return isFetched ? undefined : { ...gap, cause: 'EXPIRED', last_offset: low - 1 };
  }
  // The watermarks cannot show a replaced partition that has already grown past the stored offset.
  const holdsAnother = async () =>
    fingerprint !== null &&
    next_offset > low &&
    ((await member.fingerprintAt(partition, next_offset - 1)) ?? fingerprint) !== fingerprint;
  return next_offset > high || (await holdsAnother()) ? { ...gap, cause: 'REPLACED', last_offset: null } : undefined;
}
