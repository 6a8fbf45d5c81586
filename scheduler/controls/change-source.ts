import { recordAudit } from '../../people/audit/record-audit.ts';
import { editSourceInDraft } from '../../catalog/drafts/edit-source.ts';
import { markPackagesCompleted } from '../../catalog/packages/package-status.ts';
import { lockForEditing } from '../../catalog/packages/require-package.ts';
import type { CatalogContext } from '../../catalog/schedules.ts';
import { findSource, type SourceKey } from '../../catalog/sources/read-sources.ts';
import { deleteSources } from '../../catalog/sources/write-sources.ts';
import type { ScheduleChange } from '../../core/contracts/source-controls.ts';
import type { SourceChanges } from '../../core/contracts/source-drafts.ts';
import type { Source } from '../../core/contracts/sources.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import type { Transaction } from '../../infra/postgres/database.ts';
import { lockSchedules } from '../schedule-lock.ts';
import { applyChanges } from './manual-changes.ts';

interface SourceUpdate {
  /** Takes effect at once. */
  schedule: ScheduleChange;
  /** Go into the draft. */
  fields?: SourceChanges;
  draftRevision?: number | undefined;
}

export function changeSource(
  context: CatalogContext,
  actor: Actor,
  key: SourceKey,
  { schedule, fields = {}, draftRevision }: SourceUpdate,
): Promise<void> {
  return context.db.transaction(async (tx) => {
    const { status } = await lockSource(tx, key, draftRevision);
    if (status === 'completed') {
      throw new AppError('conflict', 'SOURCE_COMPLETED', 'This one-off source is completed, and read-only.');
    }
    if (status === 'draft' && schedule.status) {
      throw new AppError('conflict', 'SOURCE_IS_DRAFT', 'This source is a draft. Publish its package first.');
    }
    await editSourceInDraft(tx, context, actor, key.source_id, fields, draftRevision);
    await applyChanges(tx, actor, { sourceIds: [key.source_id], change: schedule, now: context.clock.now() });
  });
}

/** Its runs and figures stay with the package. */
export function deleteSource(
  { db, clock, schedules }: CatalogContext,
  actor: Actor,
  key: SourceKey,
  draftRevision?: number,
): Promise<void> {
  return db.transaction(async (tx) => {
    const source = await lockSource(tx, key, draftRevision);
    const { package_id, source_type, source_id } = source;
    const now = clock.now();
    await deleteSources({ tx, schedules, now, package_id, source_type }, [source_id]);
    await markPackagesCompleted(tx, [package_id], now);
    await recordAudit(tx, { actor: actor.name, at: now, package_id }, [
      { action: 'source.delete', source_id, before_value: source },
    ]);
  });
}

/** Gives the source as it is once neither an operator nor a report can change it. */
async function lockSource(tx: Transaction, key: SourceKey, draftRevision?: number): Promise<Source> {
  const { package_id } = await findSource(tx, key);
  await lockForEditing(tx, package_id, draftRevision);
  await lockSchedules(tx);
  return findSource(tx, key);
}
