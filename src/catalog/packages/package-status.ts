import type { Transaction } from '../../storage/database.ts';
import { statement } from '../../storage/sql-files.ts';

const COMPLETE_PACKAGES = statement('postgres', 'catalog/complete-packages');

/** Those that were waiting for their first task. */
export async function markPackagesRunning(tx: Transaction, packageIds: string[], now: Date): Promise<void> {
  if (packageIds.length === 0) return;
  await tx.query(
    `UPDATE strategy_package SET status = 'running', updated_at = $2 WHERE package_id = ANY ($1) AND status = 'pending'`,
    [packageIds, now],
  );
}

/** Those whose undeleted sources are all completed. */
export async function markPackagesCompleted(tx: Transaction, packageIds: string[], now: Date): Promise<void> {
  if (packageIds.length === 0) return;
  // Locked in a statement of its own, so that the next one sees the sources that the last holder added or completed.
  await tx.query('SELECT FROM strategy_package WHERE package_id = ANY ($1) ORDER BY package_id FOR NO KEY UPDATE', [
    packageIds,
  ]);
  await tx.query(COMPLETE_PACKAGES, [packageIds, now]);
}

export async function markPackageChanged(tx: Transaction, packageId: string, now: Date): Promise<void> {
  await tx.query('UPDATE strategy_package SET updated_at = $2 WHERE package_id = $1', [packageId, now]);
}
