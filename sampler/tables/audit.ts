import { z } from 'zod';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { SamplerAudit } from '../contracts/sampler.ts';
import type { Change } from './tally.ts';

const COLUMNS = sql`at, domain, actor, action, verdict_before, verdict_after, reason`;

export async function audit({ tx, now }: Change, record: Omit<SamplerAudit, 'id' | 'at'>): Promise<void> {
  const { domain, actor, action, verdict_before, verdict_after, reason } = record;
  await tx.query(sql`
    INSERT INTO sampler.audit_log (${COLUMNS})
    VALUES (${now}, ${domain}, ${actor}, ${action}, ${verdict_before}, ${verdict_after}, ${reason})`);
}

export async function auditOf(
  db: Queryable,
  domain: string,
  { page_size, page_token }: PageRequest,
): Promise<Page<SamplerAudit>> {
  const beforeId = readPageToken(page_token, z.int()) ?? Number.MAX_SAFE_INTEGER;
  const rows = await db.query<SamplerAudit>(sql`
    SELECT id, ${COLUMNS} FROM sampler.audit_log
    WHERE domain = ${domain} AND id < ${beforeId} ORDER BY id DESC LIMIT ${page_size + 1}`);
  return toPage(rows, page_size, ({ id }) => id);
}
