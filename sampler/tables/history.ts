import { DAY } from '../../core/clock.ts';
import type { RatioEntry } from '../contracts/sampler.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import type { Change } from './tally.ts';
import { after } from './values.ts';

const KEPT_ENTRIES = 20;
const KEPT_MS = 365 * DAY;
const COLUMNS = 'sampled_at, kind, signal, verdict, reason_code, ratio, drift, render_count, effect';

/** Newest first. */
export const historyOf = (db: Queryable, domain: string): Promise<RatioEntry[]> =>
  db.query(`SELECT ${COLUMNS} FROM sampler.ratio_history WHERE domain = $1 ORDER BY id DESC`, [domain]);

export async function addToHistory({ tx, now }: Change, domain: string, entry: RatioEntry): Promise<void> {
  const { sampled_at, kind, signal, verdict, reason_code, ratio, drift, render_count, effect } = entry;
  await tx.query(
    `INSERT INTO sampler.ratio_history (domain, ${COLUMNS}) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
    [domain, ...[sampled_at, kind, signal, verdict, reason_code, ratio, drift, render_count, effect]],
  );
  await tx.query(
    `DELETE FROM sampler.ratio_history WHERE domain = $1 AND (sampled_at < $2 OR id <= (
       SELECT id FROM sampler.ratio_history WHERE domain = $1 ORDER BY id DESC OFFSET $3 LIMIT 1
     ))`,
    [domain, after(now, -KEPT_MS), KEPT_ENTRIES],
  );
}

/** The domains that signals had sampled `allowed` times in the last 24 hours, and when each may be again. */
export async function signalsUsedUp(
  db: Queryable,
  now: Date,
  domains: string[],
  allowed: number,
): Promise<Map<string, Date>> {
  const rows = await db.query<{ domain: string; first_at: string }>(
    `SELECT domain, min(sampled_at) AS first_at FROM sampler.ratio_history
     WHERE domain = ANY($1::text[]) AND kind = 'signal' AND sampled_at > $2 GROUP BY domain HAVING count(*) >= $3`,
    [domains, after(now, -DAY), allowed],
  );
  return new Map(rows.map(({ domain, first_at }) => [domain, after(new Date(first_at), DAY)]));
}
