import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';

/** The packages whose change is being planned outside a transaction. Only the embedded database's one process does so. */
export const packagesInPlanning = new Set<string>();

/** Leaves out the packages that a long change has closed. Lock them first, so that none closes after this has looked. */
export async function withoutClosedPackages(db: Queryable, packageIds: string[]): Promise<string[]> {
  if (packageIds.length === 0) return [];
  const open = await db.query<{ package_ids: string[] }>(
    sql`SELECT package_ids FROM long_change WHERE NOT is_finished`,
  );
  const closed = new Set(open.flatMap((change) => change.package_ids));
  return packageIds.filter((id) => !closed.has(id) && !packagesInPlanning.has(id));
}
