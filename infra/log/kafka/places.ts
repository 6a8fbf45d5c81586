import type { Clock } from '../../../core/clock.ts';
import type { LogGap, LostReports } from '../../../core/contracts/notifications.ts';
import { onlyRow, type Database, type Queryable } from '../../postgres/database.ts';
import type { LogReader } from '../log.ts';
import { statement } from '../../sql-files.ts';

const ADVANCE = statement('postgres', 'kafka/advance-places');
const RECORD_GAP = statement('postgres', 'kafka/record-gap');
const BEGIN = `
  INSERT INTO log_place (topic, reader, partition, next_offset)
  SELECT $1, $2, partition, next_offset FROM jsonb_populate_recordset(NULL::log_place, $3::text::jsonb)
  ORDER BY partition ON CONFLICT DO NOTHING`;
const READ = 'SELECT partition, next_offset, fingerprint FROM log_place WHERE topic = $1 AND reader = $2';
const COUNT_LOSSES = `
  SELECT count(*) AS log_gap_count,
    coalesce(sum(last_offset - first_offset + 1) FILTER (WHERE reader = 'warehouse'), 0) AS lost_report_count
  FROM log_gap`;

export interface Place {
  partition: number;
  /** Every message before this one was handled, or is in a recorded gap. */
  next_offset: number;
  /** Of the message just before, if it was read. */
  fingerprint: string | null;
}

/** A stretch of one partition that was handled. */
export type Stretch = Place & { first_offset: number; last_message_at: Date | null };

export type FoundGap = Omit<LogGap, 'last_message_at'> & { resume_offset: number };

/** One reader's places in one topic. */
export interface Places {
  /** Leaves a partition that has a place as it is. */
  begin(places: Omit<Place, 'fingerprint'>[]): Promise<void>;
  read(): Promise<Place[]>;
  advance(stretches: Stretch[]): Promise<void>;
  /** Moves past the gaps and raises the alert, in one transaction. Gives those that no other process recorded first. */
  recordGaps(gaps: FoundGap[]): Promise<LogGap[]>;
}

export interface PlaceKeeping {
  db: Database;
  clock: Clock;
  alert: (tx: Queryable, lost: LostReports, at: Date) => Promise<void>;
}

export function placesOf({ db, clock, alert }: PlaceKeeping, topic: string, reader: LogReader): Places {
  return {
    begin: async (places) => void (await db.query(BEGIN, [topic, reader, JSON.stringify(places)])),
    read: () => db.query<Place>(READ, [topic, reader]),
    advance: async (stretches) => void (await db.query(ADVANCE, [topic, reader, JSON.stringify(stretches)])),
    recordGaps: (found) =>
      db.transaction(async (tx) => {
        const at = clock.now();
        const gaps: LogGap[] = [];
        for (const { partition, cause, first_offset, last_offset, resume_offset } of found) {
          const values = [topic, reader, partition, cause, first_offset, last_offset, resume_offset, at];
          gaps.push(...(await tx.query<LogGap>(RECORD_GAP, values)));
        }
        if (gaps.length > 0) await alert(tx, { topic, reader, count: countOf(gaps), gaps }, at);
        return gaps;
      }),
  };
}

function countOf(gaps: LogGap[]): number | null {
  let count = 0;
  for (const { first_offset, last_offset } of gaps) {
    if (last_offset === null) return null;
    count += last_offset - first_offset + 1;
  }
  return count;
}

export const countLosses = async (db: Queryable): Promise<{ log_gap_count: number; lost_report_count: number }> =>
  onlyRow(await db.query(COUNT_LOSSES));

/** Empty for a database that was last migrated before places were kept. */
export async function topicsRead(db: Queryable): Promise<string[]> {
  if ((await db.query("SELECT WHERE to_regclass('log_place') IS NOT NULL")).length === 0) return [];
  return (await db.query<{ topic: string }>('SELECT DISTINCT topic FROM log_place')).map(({ topic }) => topic);
}
