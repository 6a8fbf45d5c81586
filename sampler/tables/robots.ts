import type { RobotsCopy } from '../contracts/judgement.ts';
import type { RobotsRow } from '../contracts/sampler.ts';
import type { Page } from '../../core/contracts/page-token.ts';
import { sumOf } from '../../core/sum.ts';
import { toStorableText } from '../../core/text.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { pageByDomain, toJson, type Search } from './values.ts';

const ROW = 'domain, url, status, access, fetched_at, rule_count, sitemap_count';

export async function findRobots(db: Queryable, domain: string): Promise<RobotsCopy | null> {
  const [row] = await db.query<{ copy: RobotsCopy }>('SELECT copy FROM sampler.robots_rule WHERE domain = $1', [
    domain,
  ]);
  return row?.copy ?? null;
}

export async function saveRobots(db: Queryable, domain: string, copy: RobotsCopy): Promise<void> {
  const ruleCount = sumOf(copy.rules, ({ allow, disallow }) => allow.length + disallow.length);
  await db.query(
    `INSERT INTO sampler.robots_rule (${ROW}, copy) VALUES ($1, $2, $3, $4, $5, $6, $7, $8::text::jsonb)
     ON CONFLICT (domain) DO UPDATE
     SET url = $2, status = $3, access = $4, fetched_at = $5, rule_count = $6, sitemap_count = $7, copy = excluded.copy`,
    [
      domain,
      toStorableText(copy.url),
      copy.status,
      copy.access,
      copy.fetched_at,
      ruleCount,
      copy.sitemaps.length,
      toJson(copy),
    ],
  );
}

export const listRobots = (db: Queryable, search: Search): Promise<Page<RobotsRow>> =>
  pageByDomain(db, `SELECT ${ROW} FROM sampler.robots_rule WHERE true`, [], search);
