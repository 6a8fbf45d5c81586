import { sumOf } from '../../core/collections.ts';
import type { Page } from '../../core/contracts/page-token.ts';
import { toStorableText } from '../../core/text.ts';
import type { Database, Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { RobotsCopy } from '../contracts/judgement.ts';
import type { RobotsRow } from '../contracts/sampler.ts';
import { pageByDomain, type Search } from './search.ts';
import { jsonb } from './values.ts';

const ROW = sql`domain, url, status, access, fetched_at, rule_count, sitemap_count`;

export async function findRobots(db: Queryable, domain: string): Promise<RobotsCopy | null> {
  const [row] = await db.query<{ copy: RobotsCopy }>(
    sql`SELECT copy FROM sampler.robots_rule WHERE domain = ${domain}`,
  );
  return row?.copy ?? null;
}

export async function saveRobots(db: Queryable, domain: string, copy: RobotsCopy): Promise<void> {
  const ruleCount = sumOf(copy.rules, ({ allow, disallow }) => allow.length + disallow.length);
  await db.query(sql`
    INSERT INTO sampler.robots_rule (${ROW}, copy)
    VALUES (${domain}, ${toStorableText(copy.url)}, ${copy.status}, ${copy.access}, ${copy.fetched_at}, ${ruleCount},
      ${copy.sitemaps.length}, ${jsonb(copy)})
    ON CONFLICT (domain) DO UPDATE
    SET url = excluded.url, status = excluded.status, access = excluded.access, fetched_at = excluded.fetched_at,
      rule_count = excluded.rule_count, sitemap_count = excluded.sitemap_count, copy = excluded.copy`);
}

export const listRobots = (db: Database, search: Search): Promise<Page<RobotsRow>> =>
  pageByDomain(db, { columns: ROW, table: sql`sampler.robots_rule` }, search);
