import type { Verdict } from '../contracts/judgement.ts';
import type { DomainRow, DomainRule, Submitted } from '../contracts/sampler.ts';
import { AppError } from '../../core/errors.ts';
import type { Page } from '../../core/contracts/page-token.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import type { Change } from './tally.ts';
import { pageByDomain, toJson, type Search } from './values.ts';

const ROW = 'domain, verdict, source, version, reason_code, language, ratio, judged_at, next_check_at, exported_at';
const RULE = `${ROW}, base_verdict, failure_count, evidence, hint, overrule`;
const SELECT_RULE = `SELECT ${RULE} FROM sampler.domain_rule WHERE domain = $1`;
const REPLACEMENTS = RULE.split(', ')
  .map((column) => `${column} = excluded.${column}`)
  .slice(1)
  .join(', ');

export const findRule = async (db: Queryable, domain: string): Promise<DomainRule | undefined> =>
  (await db.query<DomainRule>(SELECT_RULE, [domain]))[0];

export const lockRule = async ({ tx }: Change, domain: string): Promise<DomainRule | undefined> =>
  (await tx.query<DomainRule>(`${SELECT_RULE} FOR UPDATE`, [domain]))[0];

export function refuseUnjudged(domain: string): never {
  throw new AppError('not_found', 'NOT_JUDGED', `${domain} has no verdict yet.`);
}

export const verdictsOf = (db: Queryable, domains: string[]): Promise<Submitted['judged']> =>
  db.query('SELECT domain, verdict FROM sampler.domain_rule WHERE domain = ANY($1::text[]) ORDER BY domain', [domains]);

export const listRules = (
  db: Queryable,
  search: Search & { verdict?: Verdict | undefined },
): Promise<Page<DomainRow>> =>
  pageByDomain(
    db,
    `SELECT ${ROW} FROM sampler.domain_rule WHERE ($1::sampler.verdict IS NULL OR verdict = $1)`,
    [search.verdict ?? null],
    search,
  );

export async function saveRule(change: Change, before: DomainRule | undefined, rule: DomainRule): Promise<void> {
  await change.tx.query(
    `INSERT INTO sampler.domain_rule (${RULE})
     VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13::text::jsonb, $14::text::jsonb, $15::text::jsonb)
     ON CONFLICT (domain) DO UPDATE SET ${REPLACEMENTS}`,
    [
      ...[rule.domain, rule.verdict, rule.source, rule.version, rule.reason_code, rule.language, rule.ratio],
      ...[rule.judged_at, rule.next_check_at, rule.exported_at, rule.base_verdict, rule.failure_count],
      ...[rule.evidence, rule.hint, rule.overrule].map(toJson),
    ],
  );
  if (before) countRule(change, before, -1);
  countRule(change, rule, 1);
}

function countRule({ count }: Change, { verdict, next_check_at, exported_at }: DomainRule, sign: number): void {
  count(verdict, sign);
  count('due', sign, new Date(next_check_at));
  if (exported_at) count('awaiting_outside', sign);
}
