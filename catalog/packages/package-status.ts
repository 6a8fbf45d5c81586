import type { AttentionReason, CompletingPackage, Completion } from '../../core/contracts/packages.ts';
import type { SchedulePeriod } from '../../core/vocabulary.ts';
import type { Queryable, Transaction } from '../../infra/postgres/database.ts';
import { allOf, sql } from '../../infra/postgres/sql.ts';
import { recordAudit } from '../../people/audit.ts';

interface AttentionChange {
  package_id: string;
  reasons: AttentionReason[];
}

interface FlaggedPackage extends AttentionChange {
  name: string;
  owner: string;
  owner_user_id: string | null;
}

/** Changes only the packages that were waiting for their first task. */
export async function markPackagesRunning(tx: Transaction, packageIds: string[], now: Date): Promise<void> {
  if (packageIds.length === 0) return;
  const idle = await lockIdlePackages(tx, packageIds);
  await tx.query(sql`
    UPDATE strategy_package SET status = 'running', updated_at = ${now}
    WHERE package_id = ANY (${idle}) AND status = 'pending'
  `);
}

/** Changes only the packages whose undeleted sources are all completed. */
export async function markPackagesCompleted(tx: Transaction, packageIds: string[], now: Date): Promise<void> {
  if (packageIds.length === 0) return;
  const idle = await lockIdlePackages(tx, packageIds);
  // A package whose sources were all deleted is not completed: it can still take new ones.
  await tx.query(sql`
    UPDATE strategy_package p
    SET status = 'completed', attention_reasons = '{}', resumes_as = NULL, updated_at = ${now}
    WHERE package_id = ANY (${idle})
      AND status IN ('pending', 'running', 'needs_attention', 'paused') AND NOT is_kept_open
      AND EXISTS (SELECT FROM schedule_policy s WHERE s.package_id = p.package_id AND s.status = 'completed')
      AND NOT EXISTS (
        SELECT FROM schedule_policy s WHERE s.package_id = p.package_id AND s.status NOT IN ('completed', 'deleted')
      )
  `);
}

/** Ends a change of the package's sources. It waits for the row, which others take only for a moment meanwhile. */
export async function settlePackage(tx: Transaction, packageId: string, now: Date): Promise<void> {
  await tx.query(sql`SELECT FROM strategy_package WHERE package_id = ${packageId} FOR NO KEY UPDATE`);
  await markPackagesCompleted(tx, [packageId], now);
}

export async function markDraftChanged(tx: Transaction, packageId: string, now: Date): Promise<void> {
  await tx.query(sql`
    UPDATE strategy_package SET updated_at = ${now}, draft_revision = draft_revision + 1
    WHERE package_id = ${packageId}
  `);
}

export async function markPackageChanged(tx: Transaction, packageId: string, now: Date): Promise<void> {
  await tx.query(sql`UPDATE strategy_package SET updated_at = ${now} WHERE package_id = ${packageId}`);
}

/** Moves packages between running and needs_attention, and no others. Returns those that newly need attention. */
export async function setAttention(tx: Transaction, changes: AttentionChange[], now: Date): Promise<FlaggedPackage[]> {
  if (changes.length === 0) return [];
  const idle = await lockIdlePackages(
    tx,
    changes.map((change) => change.package_id),
  );
  const given = changes
    .filter(({ package_id }) => idle.includes(package_id))
    .map(({ package_id, reasons }) => ({ package_id, reasons: [...new Set(reasons)].sort() }));
  const changed = await tx.query<FlaggedPackage & { reasons_before: AttentionReason[] }>(sql`
    UPDATE strategy_package p
    SET attention_reasons = given.reasons, updated_at = ${now},
      status = CASE WHEN given.reasons = '{}' THEN 'running' ELSE 'needs_attention' END
    FROM jsonb_to_recordset(${JSON.stringify(given)}::text::jsonb) AS given (package_id text, reasons text[])
    JOIN strategy_package was ON was.package_id = given.package_id
    WHERE p.package_id = was.package_id AND p.status IN ('running', 'needs_attention')
      AND p.attention_reasons <> given.reasons
    RETURNING p.package_id, p.name, p.owner, p.owner_user_id, p.attention_reasons AS reasons,
      was.attention_reasons AS reasons_before
  `);

  const newlyFlagged: FlaggedPackage[] = [];
  for (const { reasons_before, ...pack } of changed) {
    await recordAudit(tx, { actor: 'system', at: now, package_id: pack.package_id }, [
      {
        action: 'package.attention',
        before_value: { attention_reasons: reasons_before },
        after_value: { attention_reasons: pack.reasons },
      },
    ]);
    if (reasons_before.length === 0) newlyFlagged.push(pack);
  }
  return newlyFlagged;
}

/**
 * Skips a package that another transaction holds, because readers and the fold must not wait for an import. Their next
 * pass picks it up. The lock is a separate statement so that the update after it sees the last holder's changes.
 */
async function lockIdlePackages(tx: Transaction, packageIds: string[]): Promise<string[]> {
  const rows = await tx.query<{ package_id: string }>(sql`
    SELECT package_id FROM strategy_package
    WHERE package_id = ANY (${packageIds}) FOR NO KEY UPDATE SKIP LOCKED
  `);
  return rows.map(({ package_id }) => package_id);
}

/** A change that has not been made yet. */
export interface ProposedChange {
  deletedIds?: string[];
  oneOffIds?: string[];
  addedPeriods?: SchedulePeriod[];
  draft?: 'published' | 'discarded' | undefined;
}

/** The packages that the change would leave without a recurring source. They complete, and become read-only. */
export function findCompletingPackages(
  db: Queryable,
  packageIds: string[],
  { deletedIds = [], oneOffIds = [], addedPeriods = [], draft }: ProposedChange,
): Promise<CompletingPackage[]> {
  const publishes = draft === 'published';
  const survivesDraft = allOf(publishes && sql`NOT s.draft_removal`, draft === 'discarded' && sql`s.status <> 'draft'`);
  return db.query(sql`
    WITH remaining AS (
      SELECT package_id,
        CASE WHEN source_id IN (SELECT unnest(${oneOffIds}::text[])) THEN 0 ELSE schedule_period END
          AS schedule_period,
        -- A replacement runs again.
        policy.status = 'completed' AND (${publishes}::boolean AND draft_change(s) = 'replaced') IS NOT TRUE
          AS is_done
      FROM source s
      JOIN schedule_policy policy USING (package_id, source_id)
      WHERE package_id = ANY (${packageIds}::text[]) AND s.deleted_at IS NULL
        AND NOT EXISTS (SELECT FROM unnest(${deletedIds}::text[]) AS deleted (id) WHERE id = s.source_id)
        AND ${survivesDraft}
      UNION ALL
      SELECT package_id, schedule_period, false
      FROM unnest(${packageIds}::text[]) AS package_id, unnest(${[...new Set(addedPeriods)]}::int[]) AS schedule_period
    )
    SELECT package_id, name, CASE WHEN bool_and(is_done) THEN 'at_once' ELSE 'after_last_runs' END AS completion
    FROM strategy_package package
    JOIN remaining USING (package_id)
    WHERE package.status <> 'completed' AND (package.status <> 'draft' OR ${publishes}::boolean)
    GROUP BY package.package_id
    HAVING max(schedule_period) = 0 AND NOT (is_kept_open AND bool_and(is_done))
    ORDER BY package_id
  `);
}

/** When the change would complete the package; null if it would stay open. */
export async function foreseeCompletion(db: Queryable, packageId: string, change: ProposedChange): Promise<Completion> {
  const [completing] = await findCompletingPackages(db, [packageId], change);
  return completing?.completion ?? null;
}
