import { businessDayOf, type BusinessDay } from '../../core/calendar.ts';
import type { Database, Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Verdict } from '../contracts/judgement.ts';

/** Summed over all days, these say how many there are now. `due` is entered under the day of the recheck. */
type Level = Verdict | 'tasks' | 'awaiting_outside' | 'due';
type Event = 'decided' | 'exported' | 'returned' | 'resolved' | 'expired';
type ByReason = `reason:${Verdict}:${string}`;
export type TallyName = Level | Event | ByReason;

/** The counts by reason are many, so they are all entered under this one day. */
export const UNDATED = new Date(0);

/** A transaction, and the counts that it changes. */
export interface Change {
  tx: Queryable;
  now: Date;
  count(name: TallyName, amount?: number, time?: Date): void;
}

/** Every transaction updates the same tally rows, so it does that last and in one order, which avoids deadlocks. */
export function inChange<Result>(db: Database, now: Date, work: (change: Change) => Promise<Result>): Promise<Result> {
  return db.transaction(async (tx) => {
    const entries: { day: BusinessDay; name: TallyName; amount: number }[] = [];
    const count: Change['count'] = (name, amount = 1, time = now) => {
      if (amount !== 0) entries.push({ day: businessDayOf(time), name, amount });
    };
    const result = await work({ tx, now, count });
    if (entries.length === 0) return result;
    await tx.query(sql`
      INSERT INTO sampler.daily_tally AS tally
      SELECT day::date, name, sum(amount) FROM unnest(
        ${entries.map(({ day }) => day)}::text[],
        ${entries.map(({ name }) => name)}::text[],
        ${entries.map(({ amount }) => amount)}::int[]
      ) AS entry (day, name, amount)
      GROUP BY 1, 2 HAVING sum(amount) <> 0 ORDER BY 1, 2
      ON CONFLICT (day, name) DO UPDATE SET amount = tally.amount + excluded.amount`);
    return result;
  });
}

export async function totalsOn(db: Queryable, today: BusinessDay): Promise<(name: Level) => number> {
  const rows = await db.query<{ name: TallyName; amount: number }>(sql`
    SELECT name, sum(amount) AS amount FROM sampler.daily_tally
    WHERE name <> 'due' OR day <= ${today}::text::date GROUP BY name`);
  return (name) => rows.find((row) => row.name === name)?.amount ?? 0;
}

export const countsByReason = (db: Queryable): Promise<{ verdict: Verdict; reason: string; amount: number }[]> =>
  db.query(sql`
    SELECT split_part(name, ':', 2) AS verdict, split_part(name, ':', 3) AS reason, amount FROM sampler.daily_tally
    WHERE day = ${businessDayOf(UNDATED)}::text::date AND starts_with(name, 'reason:') ORDER BY name`);

export interface TallyRow {
  day: BusinessDay;
  name: TallyName;
  amount: number;
}

export const talliesSince = (db: Queryable, day: BusinessDay): Promise<TallyRow[]> =>
  db.query(sql`SELECT day, name, amount FROM sampler.daily_tally WHERE day >= ${day}::text::date`);
