import type { Package } from '../../core/contracts/packages.ts';
import {
  SOURCE_CHANGE_KINDS,
  type Draft,
  type PackageVersion,
  type Restoration,
  type VersionKey,
} from '../../core/contracts/versions.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { SOURCE_TYPES } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { recordAudit, type AuditEntry } from '../../people/audit.ts';
import { identityOf } from '../fields.ts';
import { markDraftChanged, markPackagesCompleted, type ProposedChange } from '../packages/package-status.ts';
import { getPackage, lockForEditing, lockPackage, refuseIfDraftChanged } from '../packages/read-packages.ts';
import {
  deleteDraft,
  findDraft,
  getLatestVersion,
  getPublishedVersion,
  openDraft,
  saveDraft,
} from '../packages/versions.ts';
import { restoredRules } from '../rule-sets/package-rules.ts';
import type { CatalogContext } from '../schedules.ts';
import type { SourceList } from '../sources/read-sources.ts';
import {
  addSources,
  deleteSources,
  newSourceId,
  stageChanges,
  type PackageWrite,
  type PendingChange,
  type SourceToAdd,
  type SourceWrite,
} from '../sources/write-sources.ts';
import { getDraft } from './read-draft.ts';
import {
  changedSources,
  controlsOf,
  pendingEdit,
  relativesAmong,
  sourcesOfVersion,
  storedSources,
  type PastSource,
  type StoredSource,
} from './stored-source.ts';

/** Allowed on a completed package too, since its last run may have ended while someone was editing. */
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

/** Returns the audit entries for what was discarded. */
async function dropDraft(write: PackageWrite, draft: PackageVersion): Promise<AuditEntry[]> {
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
    await saveDraft(tx, package_id, { ...version, ...(await restoredRules(tx, version)) }, version_number);

    const past = await sourcesOfVersion(tx, key);
    for (const source_type of SOURCE_TYPES) entries.push(await restoreList({ ...write, source_type }, past));
    await markDraftChanged(tx, package_id, now);
    await recordAudit(tx, { actor: actor.name, at: now, package_id }, entries.flat());
    return getDraft(tx, package_id);
  });
}

const identityOfPast = ({ fields, source_key }: PastSource) => identityOf({ platform: fields.platform, source_key });

/** Matches by what a source fetches, not by id, so one that was deleted and imported again keeps running. */
async function planList(db: Queryable, list: SourceList, past: PastSource[]) {
  const wanted = past.filter((source) => source.source_type === list.source_type);
  const missing = new Map(wanted.map((source) => [identityOfPast(source), source]));
  const staying: { source: StoredSource; was: PastSource }[] = [];
  const leaving: StoredSource[] = [];
  for (const source of await storedSources(db, list)) {
    if (source.status === 'draft') continue;
    const was = missing.get(identityOfPast(source));
    missing.delete(identityOfPast(source));
    if (was) staying.push({ source, was });
    else leaving.push(source);
  }

  // A source whose text has been edited since comes back with its successor's current schedule.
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
