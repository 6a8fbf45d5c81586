import type { Page } from '../../core/contracts/page-token.ts';
import { AppError } from '../../core/errors.ts';
import type { Database, Queryable } from '../../infra/postgres/database.ts';
import { join, raw, sql } from '../../infra/postgres/sql.ts';
import type { Verdict } from '../contracts/judgement.ts';
import type { DomainRow, DomainRule, Submitted } from '../contracts/sampler.ts';
import { pageByDomain, type Search } from './search.ts';
import { UNDATED, type Change } from './tally.ts';
import { noteRuleDue } from './tasks.ts';
import { jsonb } from './values.ts';

const ROW = sql`domain, verdict, source, version, reason_code, language, ratio, judged_at, next_check_at, exported_at`;
const RULE = sql`${ROW}, base_verdict, failure_count, evidence, hint, overrule`;
const REPLACEMENTS = RULE.text
  .split(', ')
  .slice(1)
  .map((column) => raw(`${column} = excluded.${column}`));

const selectRule = (domain: string) => sql`SELECT ${RULE} FROM sampler.domain_rule WHERE domain = ${domain}`;

export const findRule = async (db: Queryable, domain: string): Promise<DomainRule | undefined> =>
  (await db.query<DomainRule>(selectRule(domain)))[0];

export const lockRule = async ({ tx }: Change, domain: string): Promise<DomainRule | undefined> =>
  (await tx.query<DomainRule>(sql`${selectRule(domain)} FOR UPDATE`))[0];

export function refuseUnjudged(domain: string): never {
  throw new AppError('not_found', 'NOT_JUDGED', `${domain} has no verdict yet.`);
}

export const verdictsOf = (db: Queryable, domains: string[]): Promise<Submitted['judged']> =>
  db.query(sql`SELECT domain, verdict FROM sampler.domain_rule WHERE domain = ANY(${domains}::text[]) ORDER BY domain`);

export const listRules = (db: Database, search: Search & { verdict?: Verdict | undefined }): Promise<Page<DomainRow>> =>
  pageByDomain(
    db,
    { columns: ROW, table: sql`sampler.domain_rule` },
    search,
    search.verdict && sql`verdict = ${search.verdict}::sampler.verdict`,
  );

export async function saveRule(change: Change, before: DomainRule | undefined, rule: DomainRule): Promise<void> {
  await change.tx.query(sql`
    INSERT INTO sampler.domain_rule (${RULE})
    VALUES (${rule.domain}, ${rule.verdict}, ${rule.source}, ${rule.version}, ${rule.reason_code}, ${rule.language},
      ${rule.ratio}, ${rule.judged_at}, ${rule.next_check_at}, ${rule.exported_at}, ${rule.base_verdict},
      ${rule.failure_count}, ${jsonb(rule.evidence)}, ${jsonb(rule.hint)}, ${jsonb(rule.overrule)})
    ON CONFLICT (domain) DO UPDATE SET ${join(REPLACEMENTS)}`);
  await noteRuleDue(change, rule);
  if (before) countRule(change, before, -1);
  countRule(change, rule, 1);
}

function countRule({ count }: Change, rule: DomainRule, sign: number): void {
  const { verdict, source, reason_code, next_check_at, exported_at } = rule;
  count(verdict, sign);
  count(`reason:${verdict}:${source === 'overrule' ? source : reason_code}`, sign, UNDATED);
  count('due', sign, new Date(next_check_at));
  if (exported_at) count('awaiting_outside', sign);
}
