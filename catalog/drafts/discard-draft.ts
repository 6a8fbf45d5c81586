import type { Package } from '../../core/contracts/packages.ts';
import { SOURCE_CHANGE_KINDS, type PackageVersion } from '../../core/contracts/versions.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { SOURCE_TYPES } from '../../core/vocabulary.ts';
import { recordAudit, type AuditEntry } from '../../people/audit/record-audit.ts';
import { markDraftChanged, markPackagesCompleted } from '../packages/package-status.ts';
import { getPackage } from '../packages/read-packages.ts';
import { lockPackage, refuseIfDraftChanged } from '../packages/require-package.ts';
import { deleteDraft, findDraft, getLatestVersion } from '../packages/versions.ts';
import type { CatalogContext } from '../schedules.ts';
import { deleteSources, stageChanges, type PackageWrite } from '../sources/write-sources.ts';
import { changedSources } from './stored-source.ts';

/** Open to a completed package too: its last run may have ended while someone was editing. */
export function discardDraft(
  { db, clock, schedules }: CatalogContext,
  actor: Actor,
  package_id: string,
  draftRevision?: number,
): Promise<Package> {
  return db.transaction(async (tx) => {
    const pack = await lockPackage(tx, package_id);
    refuseIfDraftChanged(pack, draftRevision);
    if (pack.version_id === null) {
      throw new AppError(
        'conflict',
        'NEVER_PUBLISHED',
        'There is no version to go back to. Delete the package instead.',
      );
    }
    const draft = await findDraft(tx, package_id);
    if (!draft) throw new AppError('conflict', 'NOTHING_TO_DISCARD', 'The package has no unpublished changes.');

    const now = clock.now();
    const entries = await dropDraft({ tx, schedules, now, package_id }, draft);
    // The draft's new sources may have been all that was left to run.
    await markPackagesCompleted(tx, [package_id], now);
    await recordAudit(tx, { actor: actor.name, at: now, package_id }, entries);
    return getPackage(tx, package_id);
  });
}

/** Gives what was lost, for the audit log. */
export async function dropDraft(write: PackageWrite, draft: PackageVersion): Promise<AuditEntry[]> {
  const { tx, now, package_id } = write;
  await deleteDraft(tx, package_id);
  const entries: AuditEntry[] = [
    { action: 'package.discard_draft', before_value: draft, after_value: await getLatestVersion(tx, package_id) },
  ];
  for (const source_type of SOURCE_TYPES) {
    const added: string[] = [];
    const withdrawn: { source_id: string }[] = [];
    for (const { source_id, change, fields, draft_changes } of await changedSources(
      tx,
      { package_id, source_type },
      SOURCE_CHANGE_KINDS,
    )) {
      if (change === 'added') {
        added.push(source_id);
        entries.push({ action: 'source.delete', source_id, before_value: fields });
      } else {
        withdrawn.push({ source_id });
        const before_value = change === 'removed' ? null : { ...fields, ...draft_changes };
        entries.push({ action: 'source.discard_edit', source_id, before_value, after_value: fields });
      }
    }
    await deleteSources({ ...write, source_type }, added);
    await stageChanges(tx, source_type, withdrawn);
  }
  await markDraftChanged(tx, package_id, now);
  return entries;
}
