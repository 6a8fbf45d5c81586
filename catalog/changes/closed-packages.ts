import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';

/** The packages whose change is being planned outside a transaction. Only the embedded database's one process does so. */
export const packagesInPlanning = new Set<string>();

/** The long changes whose latest step in this process failed. */
export const failingChanges = new Set<string>();

const unfinishedChanges = (db: Queryable) =>
  db.query<{ change_id: string; package_ids: string[] }>(
    sql`SELECT change_id, package_ids FROM long_change WHERE NOT is_finished`,
  );

/** Those of the packages that a failing change keeps closed, so that a wait for them might never end. */
export async function findStuckPackages(db: Queryable, packageIds: string[]): Promise<string[]> {
  if (failingChanges.size === 0) return [];
  const failing = (await unfinishedChanges(db)).filter(({ change_id }) => failingChanges.has(change_id));
  const stuck = new Set(failing.flatMap((change) => change.package_ids));
  return packageIds.filter((id) => stuck.has(id));
}

/** Leaves out the packages that a long change has closed. Lock them first, so that none closes after this has looked. */
export async function withoutClosedPackages(db: Queryable, packageIds: string[]): Promise<string[]> {
  if (packageIds.length === 0) return [];
  const closed = new Set((await unfinishedChanges(db)).flatMap((change) => change.package_ids));
  return packageIds.filter((id) => !closed.has(id) && !packagesInPlanning.has(id));
}
