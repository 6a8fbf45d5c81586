import type { Package } from '../../core/contracts/packages.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { SOURCE_TYPES, type PackageStatus } from '../../core/vocabulary.ts';
import { onlyRow, type Queryable, type Transaction } from '../../infra/postgres/database.ts';
import { raw, sql } from '../../infra/postgres/sql.ts';
import { recordAudit } from '../../people/audit.ts';
import { changePackages } from '../changes/change-packages.ts';
import { inSteps, sourceSteps, type Step } from '../changes/steps.ts';
import type { CatalogContext } from '../schedules.ts';
import { sourceIdsOf, type SourceList } from '../sources/read-sources.ts';
import { getPackage, lockPackage, refuseIfCompleted } from './read-packages.ts';

const isScheduled = (status: PackageStatus): boolean => ['pending', 'running', 'needs_attention'].includes(status);

export function refuseUnlessScheduled(status: PackageStatus): void {
  if (isScheduled(status)) return;
  const message = status === 'paused' ? 'The package is paused already.' : 'The package was never published.';
  throw new AppError('conflict', 'PACKAGE_NOT_RUNNING', message, { status });
}

export function refuseUnlessPaused(status: PackageStatus): void {
  if (status !== 'paused')
    throw new AppError('conflict', 'PACKAGE_NOT_PAUSED', 'The package is not paused.', { status });
}

export function pausePackage(context: CatalogContext, actor: Actor, package_id: string): Promise<Package> {
  return changePackages(context, [package_id], async (db, packs, now) => {
    const pack = onlyRow(packs);
    refuseIfCompleted(pack);
    refuseUnlessScheduled(pack.status);
    return {
      async begin(tx) {
        // Whether it needs attention is worked out afresh once it runs again.
        await tx.query(sql`
          UPDATE strategy_package
          SET status = 'paused', resumes_as = CASE status WHEN 'pending' THEN 'pending' ELSE 'running' END,
            attention_reasons = '{}', updated_at = ${now}
          WHERE package_id = ${package_id}
        `);
        await recordAudit(tx, { actor: actor.name, at: now, package_id }, [
          { action: 'package.pause', before_value: { status: pack.status }, after_value: { status: 'paused' } },
        ]);
      },
      steps: await stepsForSources(db, package_id, (ids) =>
        inSteps(ids, (rows) => ({ kind: 'pause', package_id, rows })),
      ),
      answer: (db) => getPackage(db, package_id),
    };
  });
}

export function resumePackage(
  context: CatalogContext,
  actor: Actor,
  package_id: string,
  { catch_up }: { catch_up: boolean },
): Promise<Package> {
  return changePackages(context, [package_id], async (db, packs, now) => {
    const pack = onlyRow(packs);
    refuseIfCompleted(pack);
    refuseUnlessPaused(pack.status);
    return {
      async begin(tx) {
        const { status } = onlyRow(
          await tx.query<{ status: PackageStatus }>(sql`
            UPDATE strategy_package SET status = resumes_as, resumes_as = NULL, updated_at = ${now}
            WHERE package_id = ${package_id} RETURNING status
          `),
        );
        await recordAudit(tx, { actor: actor.name, at: now, package_id }, [
          { action: 'package.resume', before_value: { status: pack.status }, after_value: { status, catch_up } },
        ]);
      },
      steps: await stepsForSources(db, package_id, (ids) =>
        inSteps(ids, (rows) => ({ kind: 'resume', package_id, catch_up, rows })),
      ),
      answer: (db) => getPackage(db, package_id),
    };
  });
}

/** The steps for each of the package's two lists of sources, without the deleted ones. */
async function stepsForSources(
  db: Queryable,
  package_id: string,
  stepsOf: (sourceIds: string[], list: SourceList) => Step[],
): Promise<Step[]> {
  const steps: Step[] = [];
  for (const source_type of SOURCE_TYPES) {
    steps.push(...stepsOf(await sourceIdsOf(db, package_id, source_type), { package_id, source_type }));
  }
  return steps;
}

/** Completed sources stay completed. The package stays open until a new source has been published and has completed. */
export function reopenPackage({ db, clock }: CatalogContext, actor: Actor, package_id: string): Promise<Package> {
  return db.transaction(async (tx) => {
    const { status } = await lockPackage(tx, package_id);
    if (status !== 'completed') {
      throw new AppError('conflict', 'PACKAGE_NOT_COMPLETED', 'Only a completed package can be reopened.', { status });
    }
    const now = clock.now();
    await tx.query(sql`
      UPDATE strategy_package SET status = 'running', is_kept_open = true, updated_at = ${now}
      WHERE package_id = ${package_id}
    `);
    await recordAudit(tx, { actor: actor.name, at: now, package_id }, [
      { action: 'package.reopen', before_value: { status }, after_value: { status: 'running' } },
    ]);
    return getPackage(tx, package_id);
  });
}

/** Only the configuration goes. Runs, videos and figures stay in the warehouse. */
export function deletePackage(context: CatalogContext, actor: Actor, package_id: string): Promise<void> {
  return changePackages(context, [package_id], async (db, packs, now) => {
    const { status } = onlyRow(packs);
    if (isScheduled(status)) {
      throw new AppError('conflict', 'PACKAGE_NOT_PAUSED', 'Pause the package before deleting it.', { status });
    }
    const before = await getPackage(db, package_id);
    return {
      async begin(tx) {
        // The rows stay, so that figures and the audit log keep their names.
        await tx.query(sql`
          UPDATE strategy_package SET status = 'deleted', deleted_at = ${now}, resumes_as = NULL, updated_at = ${now}
          WHERE package_id = ${package_id}
        `);
        await recordAudit(tx, { actor: actor.name, at: now, package_id }, [
          { action: 'package.delete', before_value: before, after_value: { status: 'deleted' } },
        ]);
      },
      steps: await stepsForSources(db, package_id, (deleteIds, list) => sourceSteps(list, { deleteIds })),
      answer: async () => undefined,
    };
  });
}

// A table comes before those that it refers to.
const PACKAGE_TABLES = [
  'notification',
  'operation_audit',
  'version_source',
  'crawl_query',
  'subscription_account',
  'package_version',
  'strategy_package',
];

/** Includes deleted packages, because their figures still count. */
export const listSamplePackages = async (db: Queryable): Promise<string[]> =>
  (await db.query<{ package_id: string }>(sql`SELECT package_id FROM strategy_package WHERE is_sample`)).map(
    (row) => row.package_id,
  );

export async function lockSamplePackages(tx: Transaction): Promise<void> {
  await tx.query(sql`SELECT FROM strategy_package WHERE is_sample ORDER BY package_id FOR UPDATE`);
}

/** Deletes the packages without a trace. The database refuses this for a published package that is real. */
export async function eraseSamplePackages(tx: Transaction, packageIds: string[]): Promise<void> {
  await tx.query(sql`
    WITH batches AS (DELETE FROM import_batch WHERE package_id = ANY (${packageIds}) RETURNING upload_id),
      error_rows AS (DELETE FROM import_error_row WHERE upload_id IN (SELECT upload_id FROM batches))
    DELETE FROM import_upload WHERE upload_id IN (SELECT upload_id FROM batches)
  `);
  await tx.query(sql`
    DELETE FROM reported_account_name
    WHERE account_id IN (SELECT account_id FROM subscription_account WHERE package_id = ANY (${packageIds}))
  `);
  for (const table of PACKAGE_TABLES) {
    await tx.query(sql`DELETE FROM ${raw(table)} WHERE package_id = ANY (${packageIds})`);
  }
}
