import type { Package } from '../../core/contracts/packages.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import type { PackageStatus } from '../../core/vocabulary.ts';
import { statement } from '../../infra/sql-files.ts';
import { recordAudit } from '../../people/audit/record-audit.ts';
import type { CatalogContext } from '../schedules.ts';
import { getPackage } from './read-packages.ts';
import { lockForEditing, lockPackage } from './require-package.ts';

const PAUSE_PACKAGE = statement('postgres', 'catalog/pause-package');
const DELETE_PACKAGE = statement('postgres', 'catalog/delete-package');

const isScheduled = (status: PackageStatus): boolean => ['pending', 'running', 'needs_attention'].includes(status);

export function pausePackage(
  { db, clock, schedules }: CatalogContext,
  actor: Actor,
  package_id: string,
): Promise<Package> {
  return db.transaction(async (tx) => {
    const { status } = await lockForEditing(tx, package_id);
    if (!isScheduled(status)) {
      const message = status === 'paused' ? 'The package is paused already.' : 'The package was never published.';
      throw new AppError('conflict', 'PACKAGE_NOT_RUNNING', message, { status });
    }
    const now = clock.now();
    await tx.query(PAUSE_PACKAGE, [package_id, now]);
    await schedules.pausePackage(tx, package_id, now);
    await recordAudit(tx, { actor: actor.name, at: now, package_id }, [
      { action: 'package.pause', before_value: { status }, after_value: { status: 'paused' } },
    ]);
    return getPackage(tx, package_id);
  });
}

export function resumePackage(
  { db, clock, schedules }: CatalogContext,
  actor: Actor,
  package_id: string,
  { catch_up }: { catch_up: boolean },
): Promise<Package> {
  return db.transaction(async (tx) => {
    const { status } = await lockForEditing(tx, package_id);
    if (status !== 'paused')
      throw new AppError('conflict', 'PACKAGE_NOT_PAUSED', 'The package is not paused.', { status });
    const now = clock.now();
    await tx.query(
      'UPDATE strategy_package SET status = resumes_as, resumes_as = NULL, updated_at = $2 WHERE package_id = $1',
      [package_id, now],
    );
    await schedules.resumePackage(tx, package_id, now, { catchUp: catch_up });
    const after = await getPackage(tx, package_id);
    await recordAudit(tx, { actor: actor.name, at: now, package_id }, [
      { action: 'package.resume', before_value: { status }, after_value: { status: after.status, catch_up } },
    ]);
    return after;
  });
}

/** Its completed sources stay completed. It stays open until it has published another, and that is done too. */
export function reopenPackage({ db, clock }: CatalogContext, actor: Actor, package_id: string): Promise<Package> {
  return db.transaction(async (tx) => {
    const { status } = await lockPackage(tx, package_id);
    if (status !== 'completed') {
      throw new AppError('conflict', 'PACKAGE_NOT_COMPLETED', 'Only a completed package can be reopened.', { status });
    }
    const now = clock.now();
    await tx.query(
      `UPDATE strategy_package SET status = 'running', is_kept_open = true, updated_at = $2 WHERE package_id = $1`,
      [package_id, now],
    );
    await recordAudit(tx, { actor: actor.name, at: now, package_id }, [
      { action: 'package.reopen', before_value: { status }, after_value: { status: 'running' } },
    ]);
    return getPackage(tx, package_id);
  });
}

/** Only the configuration goes. Runs, videos and figures stay in the warehouse. */
export function deletePackage(
  { db, clock, schedules }: CatalogContext,
  actor: Actor,
  package_id: string,
): Promise<void> {
  return db.transaction(async (tx) => {
    const { status } = await lockPackage(tx, package_id);
    if (isScheduled(status)) {
      throw new AppError('conflict', 'PACKAGE_NOT_PAUSED', 'Pause the package before deleting it.', { status });
    }
    const before = await getPackage(tx, package_id);
    const now = clock.now();
    await tx.query(DELETE_PACKAGE, [package_id, now]);
    await schedules.removePackage(tx, package_id, now);
    await recordAudit(tx, { actor: actor.name, at: now, package_id }, [
      { action: 'package.delete', before_value: before, after_value: { status: 'deleted' } },
    ]);
  });
}
