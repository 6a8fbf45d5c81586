import { z } from 'zod';
import { requirePackage } from '../../catalog/packages/require-package.ts';
import type { ListedDayRevision, RevisionsQuery } from '../../core/contracts/revisions.ts';
import { requireForwardRange } from '../../core/day-span.ts';
import { readPageToken, toPage, type Page } from '../../core/page-token.ts';
import type { Queryable } from '../../storage/database.ts';
import { statement } from '../../storage/sql-files.ts';

const LIST_REVISIONS = statement('postgres', 'warehouse/list-revisions');

/** Newest first. */
export async function listRevisions(db: Queryable, query: RevisionsQuery): Promise<Page<ListedDayRevision>> {
  requireForwardRange(query);
  const filters = [query.package_id, query.from, query.to, query.cause, query.batch_id];
  const rows = await db.query<ListedDayRevision>(LIST_REVISIONS, [
    ...filters.map((value) => value ?? null),
    readPageToken(query.page_token, z.int()),
    query.page_size + 1,
  ]);
  return toPage(rows, query.page_size, (row) => row.revision_number);
}

export async function listPackageRevisions(
  db: Queryable,
  packageId: string,
  query: RevisionsQuery,
): Promise<Page<ListedDayRevision>> {
  await requirePackage(db, packageId);
  return listRevisions(db, { ...query, package_id: packageId });
}
