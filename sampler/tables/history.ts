import { DAY } from '../../core/clock.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { RatioEntry } from '../contracts/sampler.ts';
import type { Change } from './tally.ts';
import { after } from './values.ts';

const KEPT_ENTRIES = 20;
const KEPT_MS = 365 * DAY;
const COLUMNS = sql`sampled_at, kind, signal, verdict, reason_code, ratio, drift, render_count, effect`;

/** Newest first. */
export const historyOf = (db: Queryable, domain: string): Promise<RatioEntry[]> =>
  db.query(sql`SELECT ${COLUMNS} FROM sampler.ratio_history WHERE domain = ${domain} ORDER BY id DESC`);

export async function addToHistory({ tx, now }: Change, domain: string, entry: RatioEntry): Promise<void> {
  const { sampled_at, kind, signal, verdict, reason_code, ratio, drift, render_count, effect } = entry;
  await tx.query(sql`
    INSERT INTO sampler.ratio_history (domain, ${COLUMNS})
    VALUES (${domain}, ${sampled_at}, ${kind}, ${signal}, ${verdict}, ${reason_code}, ${ratio}, ${drift}, ${render_count}, ${effect})`);
  await tx.query(sql`
    DELETE FROM sampler.ratio_history WHERE domain = ${domain} AND (sampled_at < ${after(now, -KEPT_MS)} OR id <= (
      SELECT id FROM sampler.ratio_history WHERE domain = ${domain} ORDER BY id DESC OFFSET ${KEPT_ENTRIES} LIMIT 1
    ))`);
}

/**
 * The domains that have had `allowed` signalled rechecks in the last 24 hours, and when each may have the next.
 * That is never after its scheduled check, since the waiting task takes the place of that check's.
 */
export async function signalsUsedUp(
  db: Queryable,
  now: Date,
  domains: string[],
  allowed: number,
): Promise<Map<string, Date>> {
  const rows = await db.query<{ domain: string; first_at: string; next_check_at: string }>(sql`
    SELECT domain, min(sampled_at) AS first_at, next_check_at
    FROM sampler.ratio_history JOIN sampler.domain_rule USING (domain)
    WHERE domain = ANY(${domains}::text[]) AND kind = 'signal' AND sampled_at > ${after(now, -DAY)}
    GROUP BY domain, next_check_at HAVING count(*) >= ${allowed}`);
  return new Map(
    rows.map(({ domain, first_at, next_check_at }) => [
      domain,
      new Date(Math.min(Date.parse(first_at) + DAY, Date.parse(next_check_at))),
    ]),
  );
}
