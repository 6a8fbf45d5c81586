import type { Draft, Restoration, VersionKey } from '../../core/contracts/versions.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { SOURCE_TYPES } from '../../core/vocabulary.ts';
import { recordAudit, type AuditEntry } from '../audit/record-audit.ts';
import { markDraftChanged } from '../packages/package-status.ts';
import { lockForEditing } from '../packages/require-package.ts';
import { findDraft, getLatestVersion, getPublishedVersion, openDraft, saveDraft } from '../packages/versions.ts';
import type { CatalogContext } from '../schedules.ts';
import {
  addSources,
  newSourceId,
  stageChanges,
  type PendingChange,
  type SourceToAdd,
  type SourceWrite,
} from '../sources/write-sources.ts';
import { dropDraft } from './discard-draft.ts';
import { getDraft } from './read-draft.ts';
import { pendingEdit, storedSources } from './stored-source.ts';
import { sourcesOfVersion, type PastSource } from './version-sources.ts';

/** Opens the draft that, once published, gives the package the settings and sources of an earlier version. */
export function restoreVersion(
  { db, clock, schedules }: CatalogContext,
  actor: Actor,
  key: VersionKey,
  { confirm, draft_revision }: Restoration,
): Promise<Draft> {
  const { package_id, version_number } = key;
  return db.transaction(async (tx) => {
    await lockForEditing(tx, package_id, draft_revision);
    const version = await getPublishedVersion(tx, key);
    const draft = await findDraft(tx, package_id);
    if (draft && !confirm) {
      throw new AppError(
        'conflict',
        'DRAFT_EXISTS',
        'Restoring discards the current draft. Send "confirm": true to go ahead.',
      );
    }

    const now = clock.now();
    const write = { tx, schedules, now, package_id };
    const entries = [draft ? await dropDraft(write, draft) : []];
    const live = await getLatestVersion(tx, package_id);
    entries.push([{ action: 'package.restore', before_value: live, after_value: version }]);
    await openDraft(tx, package_id, now);
    await saveDraft(tx, package_id, version, version_number);

    const past = await sourcesOfVersion(tx, key);
    for (const source_type of SOURCE_TYPES) {
      const wanted = past.filter((source) => source.source_type === source_type);
      entries.push(await restoreList({ ...write, source_type }, wanted));
    }
    await markDraftChanged(tx, package_id, now);
    await recordAudit(tx, { actor: actor.name, at: now, package_id }, entries.flat());
    return getDraft(tx, package_id);
  });
}

const identityOf = ({ fields, source_key }: PastSource): string => `${fields.platform} ${source_key}`;

/** Matches by what a source fetches, not by id, so one that was deleted and imported again keeps running. */
async function restoreList(write: SourceWrite, wanted: PastSource[]): Promise<AuditEntry[]> {
  const missing = new Map(wanted.map((source) => [identityOf(source), source]));
  const pending: PendingChange[] = [];
  const entries: AuditEntry[] = [];

  for (const source of await storedSources(write.tx, write)) {
    const { source_id, fields } = source;
    const past = missing.get(identityOf(source));
    missing.delete(identityOf(source));
    const change: PendingChange = past
      ? pendingEdit(source, past.fields, past.source_key)
      : { source_id, draft_removal: true };
    if (past && !change.draft_changes) continue;
    pending.push(change);
    entries.push({
      action: 'source.edit',
      source_id,
      before_value: fields,
      after_value: past?.fields ?? { draft_removal: true },
    });
  }

  const returning: SourceToAdd[] = [];
  for (const { source_id: replaces_source_id, source_key, fields, priority, schedule_period } of missing.values()) {
    const source_id = newSourceId(write.source_type);
    const values = { ...fields, priority, schedule_period, replaces_source_id };
    returning.push({ ...values, source_id, source_key, idempotency_key: null });
    entries.push({ action: 'source.create', source_id, after_value: values });
  }
  await stageChanges(write.tx, write.source_type, pending);
  await addSources(write, returning);
  return entries;
}
