import { userText } from '../../core/contracts/common.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import { toStorableJson } from '../../core/text.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { allOf, sql, type Sql } from '../../infra/postgres/sql.ts';
import { toHostName } from '../host-name.ts';

export const after = (time: Date, ms: number): Date => new Date(time.getTime() + ms);

/** A site's text may hold what Postgres refuses. */
export const jsonb = (value: object | null): Sql => sql`${value && toStorableJson(value)}::text::jsonb`;

export interface Search extends PageRequest {
  keyword?: string | undefined;
}

/** One page of `select`, filtered by the search and the conditions, in the order of the domains. */
export async function pageByDomain<Row extends { domain: string }>(
  db: Queryable,
  select: Sql,
  { keyword = '', page_size, page_token }: Search,
  ...conditions: Parameters<typeof allOf>
): Promise<Page<Row>> {
  const part = (/\P{ASCII}/u.test(keyword) && toHostName(keyword)) || keyword.toLowerCase();
  const last = readPageToken(page_token, userText) ?? '';
  const rows = await db.query<Row>(sql`
    ${select} WHERE ${allOf(...conditions)} AND domain > ${last} AND strpos(domain, ${part}) > 0
    ORDER BY domain LIMIT ${page_size + 1}`);
  return toPage(rows, page_size, ({ domain }) => domain);
}
