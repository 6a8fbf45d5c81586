import type { AttentionReason } from '../../core/contracts/packages.ts';
import type { Transaction } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import { recordAudit } from '../../people/audit/record-audit.ts';

const COMPLETE_PACKAGES = statement('postgres', 'catalog/complete-packages');
const SET_ATTENTION = statement('postgres', 'catalog/set-attention');

export interface AttentionChange {
  package_id: string;
  reasons: AttentionReason[];
}

export interface PackageInNeed extends AttentionChange {
  name: string;
  owner: string;
  owner_user_id: string | null;
}

/** Those that were waiting for their first task. */
export async function markPackagesRunning(tx: Transaction, packageIds: string[], now: Date): Promise<void> {
  if (packageIds.length === 0) return;
  await tx.query(
    `UPDATE strategy_package SET status = 'running', updated_at = $2 WHERE package_id = ANY ($1) AND status = 'pending'`,
    [await lockIdlePackages(tx, packageIds), now],
  );
}

/** Those whose undeleted sources are all completed. */
export async function markPackagesCompleted(tx: Transaction, packageIds: string[], now: Date): Promise<void> {
  if (packageIds.length === 0) return;
  await tx.query(COMPLETE_PACKAGES, [await lockIdlePackages(tx, packageIds), now]);
}

export async function markDraftChanged(tx: Transaction, packageId: string, now: Date): Promise<void> {
  await tx.query(
    'UPDATE strategy_package SET updated_at = $2, draft_revision = draft_revision + 1 WHERE package_id = $1',
    [packageId, now],
  );
}

export async function markPackageChanged(tx: Transaction, packageId: string, now: Date): Promise<void> {
  await tx.query('UPDATE strategy_package SET updated_at = $2 WHERE package_id = $1', [packageId, now]);
}

/** Moves packages between running and needs_attention, and no others. Gives those that newly need attention. */
export async function setAttention(tx: Transaction, changes: AttentionChange[], now: Date): Promise<PackageInNeed[]> {
  if (changes.length === 0) return [];
  const idle = await lockIdlePackages(
    tx,
    changes.map((change) => change.package_id),
  );
  const given = changes
    .filter(({ package_id }) => idle.includes(package_id))
    .map(({ package_id, reasons }) => ({ package_id, reasons: [...new Set(reasons)].sort() }));
  const changed = await tx.query<PackageInNeed & { reasons_before: AttentionReason[] }>(SET_ATTENTION, [
    JSON.stringify(given),
    now,
  ]);

  const newlyInNeed: PackageInNeed[] = [];
  for (const { reasons_before, ...pack } of changed) {
    await recordAudit(tx, { actor: 'system', at: now, package_id: pack.package_id }, [
      {
        action: 'package.attention',
        before_value: { attention_reasons: reasons_before },
        after_value: { attention_reasons: pack.reasons },
      },
    ]);
    if (reasons_before.length === 0) newlyInNeed.push(pack);
  }
  return newlyInNeed;
}

/**
 * A statement of its own, so that the next one sees what the last holder changed. One that somebody else is changing
 * is passed over, since no reader or fold may wait for an import: the next round comes back to it.
 */
async function lockIdlePackages(tx: Transaction, packageIds: string[]): Promise<string[]> {
  const rows = await tx.query<{ package_id: string }>(
    'SELECT package_id FROM strategy_package WHERE package_id = ANY ($1) FOR NO KEY UPDATE SKIP LOCKED',
    [packageIds],
  );
  return rows.map(({ package_id }) => package_id);
}
