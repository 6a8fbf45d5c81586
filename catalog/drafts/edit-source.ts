import type { SourceChanges, SourceFields } from '../../core/contracts/source-drafts.ts';
import type { Actor } from '../../core/roles.ts';
import type { Transaction } from '../../infra/postgres/database.ts';
import { recordAudit } from '../../people/audit/record-audit.ts';
import { invalidField } from '../invalid-field.ts';
import { markDraftChanged } from '../packages/package-status.ts';
import { lockForEditing } from '../packages/require-package.ts';
import { openDraft } from '../packages/versions.ts';
import type { CatalogContext } from '../schedules.ts';
import { stageChanges, updateSources } from '../sources/write-sources.ts';
import { changedFields } from './changed-fields.ts';
import { refuseDuplicate, sourceKeyOf } from './source-identity.ts';
import { getStoredSource, pendingEdit } from './stored-source.ts';

/**
 * A draft source is edited in place. A published one goes on as it is until the next publish, and setting a field back
 * to its published value withdraws that edit. Locks the package, so call it before anything that locks the scheduler.
 */
export async function editSourceInDraft(
  tx: Transaction,
  { clock }: Pick<CatalogContext, 'clock'>,
  actor: Actor,
  source_id: string,
  changes: SourceChanges,
  draftRevision?: number,
): Promise<void> {
  const { package_id } = await getStoredSource(tx, source_id);
  await lockForEditing(tx, package_id, draftRevision);
  // Read again: it may have been published or deleted while this waited for the lock.
  const source = await getStoredSource(tx, source_id);
  const before: SourceFields = { ...source.fields, ...source.draft_changes };
  const edits = changedFields(before, changes);
  if (Object.keys(edits).length === 0) return;
  const foreign = Object.keys(edits).find((field) => !(field in before));
  if (foreign) throw invalidField(foreign, 'UNKNOWN_FIELD', `Not a field of this ${source.source_type}`);

  const after = { ...before, ...edits };
  const source_key = sourceKeyOf(after);
  if (
    source.draft_removal ||
    after.platform !== before.platform ||
    source_key !== (source.draft_source_key ?? source.source_key)
  ) {
    await refuseDuplicate(tx, source, { platform: after.platform, source_key }, source);
  }

  const now = clock.now();
  await openDraft(tx, package_id, now);
  if (source.status === 'draft') {
    await updateSources(tx, source.source_type, [{ ...after, source_id, source_key }]);
  } else {
    // Whoever edits a source wants it, so the edit also withdraws its removal by a restored version.
    await stageChanges(tx, source.source_type, [pendingEdit(source, after, source_key)]);
  }
  await markDraftChanged(tx, package_id, now);
  await recordAudit(tx, { actor: actor.name, at: now, package_id }, [
    { action: 'source.edit', source_id, before_value: before, after_value: after },
  ]);
}
