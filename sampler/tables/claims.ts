import { toBusinessTime } from '../../core/calendar.ts';
import { SECOND } from '../../core/clock.ts';
import type { Page } from '../../core/contracts/page-token.ts';
import { hashSecret, newSecret } from '../../infra/http/credentials.ts';
import { onlyRow, type Database, type Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Claim, Claimed, ClaimRequest } from '../contracts/sampler.ts';
import { pageByDomain, type Search } from './search.ts';
import type { Change } from './tally.ts';
import { after } from './values.ts';

export async function claimDomains(change: Change, { claimant, limit, ttl_seconds }: ClaimRequest): Promise<Claimed> {
  const { tx, now } = change;
  await returnExpiredClaims(change);
  const offered = await tx.query<Claimed['items'][number]>(sql`
    SELECT domain, reason_code, exported_at FROM sampler.domain_rule AS rule
    WHERE exported_at IS NOT NULL AND NOT EXISTS (SELECT FROM sampler.domain_claim_task WHERE domain = rule.domain)
    ORDER BY exported_at LIMIT ${limit} FOR UPDATE SKIP LOCKED`);
  const claim_id = newSecret();
  const expiresAt = after(now, ttl_seconds * SECOND);
  // A claim that was committed during the query above still wins.
  const taken = await tx.query<{ domain: string }>(sql`
    INSERT INTO sampler.domain_claim_task
    SELECT unnest(${offered.map(({ domain }) => domain)}::text[]), ${hashSecret(claim_id)}, ${claimant}, ${now}, ${expiresAt}
    ON CONFLICT DO NOTHING RETURNING domain`);
  const domains = new Set(taken.map(({ domain }) => domain));
  return {
    claim_id,
    expires_at: toBusinessTime(expiresAt),
    items: offered.filter(({ domain }) => domains.has(domain)),
  };
}

export async function returnExpiredClaims({ tx, now, count }: Change): Promise<void> {
  const returned = await tx.query(sql`
    DELETE FROM sampler.domain_claim_task WHERE domain IN (
      SELECT domain FROM sampler.domain_claim_task WHERE expires_at <= ${now} FOR UPDATE SKIP LOCKED
    ) RETURNING 1`);
  count('expired', returned.length);
}

/** The claimant, if this claim holds the domain. */
export async function holderOf({ tx, now }: Change, domain: string, claimId: string): Promise<string | undefined> {
  const [claim] = await tx.query<{ claimant: string }>(sql`
    SELECT claimant FROM sampler.domain_claim_task
    WHERE domain = ${domain} AND claim_hash = ${hashSecret(claimId)} AND expires_at > ${now}`);
  return claim?.claimant;
}

export async function endClaim({ tx }: Change, domain: string): Promise<void> {
  await tx.query(sql`DELETE FROM sampler.domain_claim_task WHERE domain = ${domain}`);
}

export const countClaims = async (db: Queryable, now: Date): Promise<number> =>
  onlyRow(
    await db.query<{ count: number }>(sql`SELECT count(*) FROM sampler.domain_claim_task WHERE expires_at > ${now}`),
  ).count;

export const listClaims = (db: Database, now: Date, search: Search): Promise<Page<Claim>> =>
  pageByDomain(
    db,
    { columns: sql`domain, claimant, claimed_at, expires_at`, table: sql`sampler.domain_claim_task` },
    search,
    sql`expires_at > ${now}`,
  );
