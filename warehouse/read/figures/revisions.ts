import { z } from 'zod';
import { requirePackage } from '../../../catalog/packages/require-package.ts';
import type { ListedRevision, RevisionsQuery } from '../../../core/contracts/revisions.ts';
import { requireForwardRange } from '../../../core/day-span.ts';
import { readPageToken, toPage, type Page } from '../../../core/contracts/page-token.ts';
import { anyCasePattern } from '../../../infra/postgres/any-case.ts';
import type { Queryable } from '../../../infra/postgres/database.ts';
import { statement } from '../../../infra/sql-files.ts';

const LIST_REVISIONS = statement('postgres', 'warehouse/list-revisions');

/** Changes to sealed days, newest first: of one package, or of all. */
export async function listRevisions(db: Queryable, query: RevisionsQuery): Promise<Page<ListedRevision>> {
  const { package_id, from, to, cause, batch_id, keyword, page_size } = query;
  if (package_id) await requirePackage(db, package_id);
  requireForwardRange(query);
  const filters = [
    readPageToken(query.page_token, z.int()),
    package_id,
    from,
    to,
    cause,
    batch_id,
    keyword && anyCasePattern(keyword),
  ];
  const rows = await db.query<ListedRevision>(LIST_REVISIONS, [
    ...filters.map((value) => value ?? null),
    page_size + 1,
  ]);
  return toPage(rows, page_size, (row) => row.revision_number);
}
