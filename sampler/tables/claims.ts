import { toBusinessTime } from '../../core/business-day.ts';
import { SECOND } from '../../core/clock.ts';
import type { Claim, Claimed, ClaimRequest } from '../contracts/sampler.ts';
import type { Page } from '../../core/contracts/page-token.ts';
import { hashSecret, newSecret } from '../../infra/http/secrets.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import type { Change } from './tally.ts';
import { after, pageByDomain, type Search } from './values.ts';

export async function claimDomains(change: Change, { claimant, limit, ttl_seconds }: ClaimRequest): Promise<Claimed> {
  const { tx, now } = change;
  await returnExpiredClaims(change);
  const offered = await tx.query<Claimed['items'][number]>(
    `SELECT domain, reason_code, exported_at FROM sampler.domain_rule AS rule
     WHERE exported_at IS NOT NULL AND NOT EXISTS (SELECT FROM sampler.domain_claim_task WHERE domain = rule.domain)
     ORDER BY exported_at LIMIT $1 FOR UPDATE SKIP LOCKED`,
    [limit],
  );
  const claim_id = newSecret();
  const expiresAt = after(now, ttl_seconds * SECOND);
  // A claim that was committed during the query above still wins.
  const taken = await tx.query<{ domain: string }>(
    `INSERT INTO sampler.domain_claim_task SELECT unnest($1::text[]), $2, $3, $4, $5 ON CONFLICT DO NOTHING RETURNING domain`,
    [offered.map(({ domain }) => domain), hashSecret(claim_id), claimant, now, expiresAt],
  );
  const domains = new Set(taken.map(({ domain }) => domain));
  return {
    claim_id,
    expires_at: toBusinessTime(expiresAt),
    items: offered.filter(({ domain }) => domains.has(domain)),
  };
}

export async function returnExpiredClaims({ tx, now, count }: Change): Promise<void> {
  const returned = await tx.query(
    `DELETE FROM sampler.domain_claim_task WHERE domain IN (
       SELECT domain FROM sampler.domain_claim_task WHERE expires_at <= $1 FOR UPDATE SKIP LOCKED
     ) RETURNING 1`,
    [now],
  );
  count('expired', returned.length);
}

/** The claimant, if this claim holds the domain. */
export async function holderOf({ tx, now }: Change, domain: string, claimId: string): Promise<string | undefined> {
  const [claim] = await tx.query<{ claimant: string }>(
    'SELECT claimant FROM sampler.domain_claim_task WHERE domain = $1 AND claim_hash = $2 AND expires_at > $3',
    [domain, hashSecret(claimId), now],
  );
  return claim?.claimant;
}

export async function endClaim({ tx }: Change, domain: string): Promise<void> {
  await tx.query('DELETE FROM sampler.domain_claim_task WHERE domain = $1', [domain]);
}

export const countClaims = async (db: Queryable, now: Date): Promise<number> =>
  onlyRow(
    await db.query<{ count: number }>('SELECT count(*) FROM sampler.domain_claim_task WHERE expires_at > $1', [now]),
  ).count;

export const listClaims = (db: Queryable, now: Date, search: Search): Promise<Page<Claim>> =>
  pageByDomain(
    db,
    'SELECT domain, claimant, claimed_at, expires_at FROM sampler.domain_claim_task WHERE expires_at > $1',
    [now],
    search,
  );
