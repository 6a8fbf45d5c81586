import { toStorableJson } from '../../core/json.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import { toHostName } from '../host-name.ts';
import { userText } from '../../core/contracts/common.ts';
import type { Queryable } from '../../infra/postgres/database.ts';

export const after = (time: Date, ms: number): Date => new Date(time.getTime() + ms);

/** A site's text may hold what Postgres refuses. */
export const toJson = (value: object | null): string | null => value && toStorableJson(value);

export interface Search extends PageRequest {
  keyword?: string | undefined;
}

/** One page of `select`, which ends in a WHERE clause, in the order of the domains. */
export async function pageByDomain<Row extends { domain: string }>(
  db: Queryable,
  select: string,
  parameters: unknown[],
  { keyword = '', page_size, page_token }: Search,
): Promise<Page<Row>> {
  const part = (/\P{ASCII}/u.test(keyword) && toHostName(keyword)) || keyword.toLowerCase();
  const last = parameters.length;
  const rows = await db.query<Row>(
    `${select} AND domain > $${last + 1} AND strpos(domain, $${last + 2}) > 0 ORDER BY domain LIMIT $${last + 3}`,
    [...parameters, readPageToken(page_token, userText) ?? '', part, page_size + 1],
  );
  return toPage(rows, page_size, ({ domain }) => domain);
}
