import { foundPackage, type PackageRow } from '../../catalog/packages/require-package.ts';
import type { Database, Queryable } from '../../infra/postgres/database.ts';

/** All that `read` reads is of one moment, so a task that starts meanwhile is not counted both as due and as started. */
export const inSnapshot = <Result>(db: Database, read: (db: Queryable) => Promise<Result>): Promise<Result> =>
  db.transaction(async (tx) => {
    await tx.runScript('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY');
    // The statements count many rows into few groups. Without statistics, which the embedded database never gathers,
    // the planner would sort the rows rather than hash them. Compiling would take longer than running.
    await tx.runScript('SET LOCAL enable_sort = off; SET LOCAL jit = off');
    return read(tx);
  });

type PackageState = Pick<PackageRow, 'status' | 'draft_revision'> & { is_sample: boolean };

export async function readPackageState(db: Queryable, packageId: string): Promise<PackageState> {
  const rows = await db.query<PackageState>(
    'SELECT status, draft_revision, is_sample FROM strategy_package WHERE package_id = $1 AND deleted_at IS NULL',
    [packageId],
  );
  return foundPackage(rows, packageId);
}
