import type { Draft, Restoration, VersionKey } from '../../core/contracts/versions.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { SOURCE_TYPES } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { recordAudit, type AuditEntry } from '../../people/audit/record-audit.ts';
import type { ProposedChange } from '../packages/completion.ts';
import { markDraftChanged } from '../packages/package-status.ts';
import { lockForEditing } from '../packages/require-package.ts';
import { findDraft, getLatestVersion, getPublishedVersion, openDraft, saveDraft } from '../packages/versions.ts';
import type { CatalogContext } from '../schedules.ts';
import type { SourceList } from '../sources/read-sources.ts';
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
import { controlsOf, pendingEdit, relativesAmong, storedSources, type StoredSource } from './stored-source.ts';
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
    for (const source_type of SOURCE_TYPES) entries.push(await restoreList({ ...write, source_type }, past));
    await markDraftChanged(tx, package_id, now);
    await recordAudit(tx, { actor: actor.name, at: now, package_id }, entries.flat());
    return getDraft(tx, package_id);
  });
}

const identityOf = ({ fields, source_key }: PastSource): string => `${fields.platform} ${source_key}`;

/** Matches by what a source fetches, not by id, so one that was deleted and imported again keeps running. */
async function planList(db: Queryable, list: SourceList, past: PastSource[]) {
  const wanted = past.filter((source) => source.source_type === list.source_type);
  const missing = new Map(wanted.map((source) => [identityOf(source), source]));
  const staying: { source: StoredSource; was: PastSource }[] = [];
  const leaving: StoredSource[] = [];
  for (const source of await storedSources(db, list)) {
    if (source.status === 'draft') continue;
    const was = missing.get(identityOf(source));
    missing.delete(identityOf(source));
    if (was) staying.push({ source, was });
    else leaving.push(source);
  }

  // One whose text was edited since is scheduled as its successor is now.
  const successorOf = await relativesAmong(db, list, leaving);
  const returning = [...missing.values()].map((was) => {
    const latest = successorOf(was.source_id) ?? was;
    const { priority, schedule_period } = latest;
    const values = {
      ...was.fields,
      priority,
      schedule_period,
      ...controlsOf(latest),
      replaces_source_id: was.source_id,
    };
    return { values, source_key: was.source_key };
  });
  return { staying, leaving, returning };
}

async function restoreList(write: SourceWrite, past: PastSource[]): Promise<AuditEntry[]> {
  const { staying, leaving, returning } = await planList(write.tx, write, past);
  const pending: PendingChange[] = [];
  const entries: AuditEntry[] = [];
  function stage({ source_id, fields }: StoredSource, change: PendingChange, after_value: object): void {
    pending.push(change);
    entries.push({ action: 'source.edit', source_id, before_value: fields, after_value });
  }
  for (const { source, was } of staying) {
    const edit = pendingEdit(source, was.fields, was.source_key);
    if (edit.draft_changes) stage(source, edit, was.fields);
  }
  for (const source of leaving) {
    stage(source, { source_id: source.source_id, draft_removal: true }, { draft_removal: true });
  }

  const toAdd: SourceToAdd[] = [];
  for (const { values, source_key } of returning) {
    const source_id = newSourceId(write.source_type);
    toAdd.push({ ...values, source_id, source_key, idempotency_key: null });
    entries.push({ action: 'source.create', source_id, after_value: values });
  }
  await stageChanges(write.tx, write.source_type, pending);
  await addSources(write, toAdd);
  return entries;
}

/** What restoring a version and then publishing it would do to the package's sources. */
export async function proposeRestoration(db: Queryable, key: VersionKey): Promise<ProposedChange> {
  await getPublishedVersion(db, key);
  const past = await sourcesOfVersion(db, key);
  const plans = [];
  for (const source_type of SOURCE_TYPES) plans.push(await planList(db, { ...key, source_type }, past));
  return {
    draft: 'discarded',
    deletedIds: plans.flatMap(({ leaving }) => leaving.map((source) => source.source_id)),
    addedPeriods: plans.flatMap(({ returning }) => returning.map(({ values }) => values.schedule_period)),
  };
}
