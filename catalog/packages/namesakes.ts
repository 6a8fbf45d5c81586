import type { Namesake } from '../../core/contracts/package-actions.ts';
import { queryKeyOf } from '../../core/query-key.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';

/** The packages that have this name, or will once they are published. Names are compared as Queries are. */
export async function findNamesakes(db: Queryable, name: string): Promise<Namesake[]> {
  const packages = await db.query<Namesake & { draft_name: string | null }>(sql`
    SELECT p.package_id, p.name, p.owner, p.status, draft.name AS draft_name
    FROM strategy_package p
    LEFT JOIN package_version draft ON draft.package_id = p.package_id AND draft.published_at IS NULL
    WHERE p.deleted_at IS NULL
    ORDER BY p.package_id
  `);
  const key = queryKeyOf(name);
  return packages.filter((pack) => [pack.name, pack.draft_name].some((one) => one && queryKeyOf(one) === key));
}
