import type { Package } from '../../core/contracts/packages.ts';
import type { Draft, PackageVersion, Restoration, VersionKey } from '../../core/contracts/versions.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { SOURCE_TYPES } from '../../core/vocabulary.ts';
import { forEachInTurns } from '../../infra/batches.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import type { AuditEntry } from '../../people/audit.ts';
import { changePackages } from '../changes/change-packages.ts';
import { auditSteps, sourceSteps, type Step } from '../changes/steps.ts';
import { identityOf } from '../fields.ts';
import { markDraftChanged, type ProposedChange } from '../packages/package-status.ts';
import { getPackage, refuseIfCompleted, refuseIfDraftChanged, type PackageRow } from '../packages/read-packages.ts';
import { deleteDraft, findDraft, getPublishedVersion, getVersion, openDraft, saveDraft } from '../packages/versions.ts';
import { restoredRules } from '../rule-sets/package-rules.ts';
import type { CatalogContext } from '../schedules.ts';
import { sourceIdsOf, type SourceList } from '../sources/read-sources.ts';
import { newSourceId, type PendingChange, type SourceToAdd } from '../sources/write-sources.ts';
import { getDraft } from './read-draft.ts';
import {
  changedSources,
  controlsOf,
  pendingEdit,
  readStoredSources,
  relativesAmong,
  sourcesOfVersion,
  type PastSource,
  type StoredSource,
} from './stored-source.ts';

/** Changes to sources, and what the audit log says of them. */
interface Audited {
  steps: Step[];
  entries: AuditEntry[];
}

const stepsOf = (actor: Actor, package_id: string, parts: Audited[]): Step[] => [
  ...parts.flatMap((part) => part.steps),
  ...auditSteps(
    { actor: actor.name, package_id },
    parts.flatMap((part) => part.entries),
  ),
];

function getLiveVersion(db: Queryable, { version_id }: PackageRow): Promise<PackageVersion> {
  if (version_id !== null) return getVersion(db, version_id);
  throw new AppError('conflict', 'NEVER_PUBLISHED', 'There is no version to go back to. Delete the package instead.');
}

/** Allowed on a completed package too, since its last run may have ended while someone was editing. */
export function discardDraft(
  context: CatalogContext,
  actor: Actor,
  package_id: string,
  draftRevision?: number,
): Promise<Package> {
  return changePackages(context, [package_id], async (db, packs) => {
    const pack = onlyRow(packs);
    refuseIfDraftChanged(pack, draftRevision);
    const live = await getLiveVersion(db, pack);
    const draft = await findDraft(db, package_id);
    if (!draft) throw new AppError('conflict', 'NOTHING_TO_DISCARD', 'The package has no unpublished changes.');
    return {
      steps: [
        ...stepsOf(actor, package_id, await planEmptying(db, draft, live)),
        { kind: 'drop_draft', package_id },
        // The draft's new sources may have been all that was left to run.
        { kind: 'settle', package_id },
      ],
      answer: (reader) => getPackage(reader, package_id),
    };
  });
}

/** Takes back what the draft does to sources. */
async function planEmptying(db: Queryable, draft: PackageVersion, live: PackageVersion): Promise<Audited[]> {
  const parts: Audited[] = [
    { steps: [], entries: [{ action: 'package.discard_draft', before_value: draft, after_value: live }] },
  ];
  for (const source_type of SOURCE_TYPES) {
    const list = { package_id: draft.package_id, source_type };
    const deleteIds: string[] = [];
    const pending: PendingChange[] = [];
    const entries: AuditEntry[] = [];
    for (const { source_id, change, fields, draft_changes } of await changedSources(db, list)) {
      if (change === 'added') {
        deleteIds.push(source_id);
        entries.push({ action: 'source.delete', source_id, before_value: fields });
      } else {
        pending.push({ source_id });
        const before_value = change === 'removed' ? null : { ...fields, ...draft_changes };
        entries.push({ action: 'source.discard_edit', source_id, before_value, after_value: fields });
      }
    }
    parts.push({ steps: sourceSteps(list, { deleteIds, pending }), entries });
  }
  return parts;
}

/** Opens the draft that, once published, gives the package the settings and sources of an earlier version. */
export function restoreVersion(
  context: CatalogContext,
  actor: Actor,
  key: VersionKey,
  { confirm, draft_revision }: Restoration,
): Promise<Draft> {
  const { package_id, version_number } = key;
  return changePackages(context, [package_id], async (db, packs, now) => {
    const pack = onlyRow(packs);
    refuseIfCompleted(pack);
    refuseIfDraftChanged(pack, draft_revision);
    const version = await getPublishedVersion(db, key);
    const draft = await findDraft(db, package_id);
    if (draft && !confirm) {
      throw new AppError(
        'conflict',
        'DRAFT_EXISTS',
        'Restoring discards the current draft. Send "confirm": true to go ahead.',
      );
    }

    const live = await getLiveVersion(db, pack);
    const parts = draft ? await planEmptying(db, draft, live) : [];
    parts.push({ steps: [], entries: [{ action: 'package.restore', before_value: live, after_value: version }] });
    for (const source_type of SOURCE_TYPES)
      parts.push(await planRestoredList(db, { package_id, source_type }, version_number));
    return {
      async begin(tx) {
        await deleteDraft(tx, package_id);
        await openDraft(tx, package_id, now);
        await saveDraft(tx, package_id, { ...version, ...(await restoredRules(tx, version)) }, version_number);
        await markDraftChanged(tx, package_id, now);
      },
      steps: stepsOf(actor, package_id, parts),
      answer: (reader) => getDraft(reader, package_id),
    };
  });
}

const identityOfPast = ({ fields, source_key }: PastSource) => identityOf({ platform: fields.platform, source_key });

/** Matches by what a source fetches, not by id, so one that was deleted and imported again keeps running. */
async function compareWithVersion(db: Queryable, list: SourceList, versionNumber: number) {
  const wanted = await sourcesOfVersion(db, list, versionNumber);
  const missing = new Map(wanted.map((source) => [identityOfPast(source), source]));
  const staying: { source: StoredSource; was: PastSource }[] = [];
  const leaving: StoredSource[] = [];
  const present = await readStoredSources(db, await sourceIdsOf(db, list.package_id, list.source_type));
  await forEachInTurns(present, (source) => {
    if (source.status === 'draft') return;
    const was = missing.get(identityOfPast(source));
    missing.delete(identityOfPast(source));
    if (was) staying.push({ source, was });
    else leaving.push(source);
  });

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

async function planRestoredList(db: Queryable, list: SourceList, versionNumber: number): Promise<Audited> {
  const { staying, leaving, returning } = await compareWithVersion(db, list, versionNumber);
  const pending: PendingChange[] = [];
  const entries: AuditEntry[] = [];
  function stage({ source_id, fields }: StoredSource, change: PendingChange, after_value: object): void {
    pending.push(change);
    entries.push({ action: 'source.edit', source_id, before_value: fields, after_value });
  }
  await forEachInTurns(staying, ({ source, was }) => {
    const edit = pendingEdit(source, was.fields, was.source_key);
    if (edit.draft_changes) stage(source, edit, was.fields);
  });
  for (const source of leaving) {
    stage(source, { source_id: source.source_id, draft_removal: true }, { draft_removal: true });
  }

  const additions: SourceToAdd[] = [];
  await forEachInTurns(returning, ({ values, source_key }) => {
    const source_id = newSourceId(list.source_type);
    additions.push({ ...values, source_id, source_key, idempotency_key: null });
    entries.push({ action: 'source.create', source_id, after_value: values });
  });
  return { steps: sourceSteps(list, { pending, additions }), entries };
}

/** What restoring a version and then publishing it would do to the package's sources. */
export async function proposeRestoration(db: Queryable, key: VersionKey): Promise<ProposedChange> {
  await getPublishedVersion(db, key);
  const plans = [];
  for (const source_type of SOURCE_TYPES)
    plans.push(await compareWithVersion(db, { ...key, source_type }, key.version_number));
  return {
    draft: 'discarded',
    deletedIds: plans.flatMap(({ leaving }) => leaving.map((source) => source.source_id)),
    addedPeriods: plans.flatMap(({ returning }) => returning.map(({ values }) => values.schedule_period)),
  };
}
