import type { Package } from '../../core/contracts/packages.ts';
import type { PackageVersion } from '../../core/contracts/versions.ts';
import { AppError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import type { Actor } from '../../core/roles.ts';
import { SOURCE_TYPES, type SourceType } from '../../core/vocabulary.ts';
import { forEachInTurns } from '../../infra/batches.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import type { AuditEntry } from '../../people/audit.ts';
import { changePackages } from '../changes/change-packages.ts';
import { auditSteps, followSteps, inSteps, sourceSteps, type Step } from '../changes/steps.ts';
import { getPackage, refuseIfCompleted, refuseIfDraftChanged, type PackageRow } from '../packages/read-packages.ts';
import { findDraft, getVersion } from '../packages/versions.ts';
import type { CatalogContext, VersionTerms } from '../schedules.ts';
import type { SourceList } from '../sources/read-sources.ts';
import { newSourceId, type SourceToAdd, type SourceUpdate } from '../sources/write-sources.ts';
import { refuseUnlessPublishable } from './read-draft.ts';
import { scanSources, staysAfterPublish, type ScannedSource } from './scan-sources.ts';
import { controlsOf, readStoredSources, relativesAmong, type StoredSource } from './stored-source.ts';

/** Makes the draft the package's version. Its new sources are due at once, unless the package is paused. */
export function publishPackage(
  context: CatalogContext,
  actor: Actor,
  package_id: string,
  draftRevision?: number,
): Promise<Package> {
  return changePackages(context, [package_id], async (db, packs) => ({
    steps: await planPublish(db, actor, onlyRow(packs), draftRevision),
    answer: (reader) => getPackage(reader, package_id),
  }));
}

/**
 * Leases go on between the steps. What the new version drops is stopped before that version is in force, and what it
 * brings is started after, so no source runs under a version that lacks it.
 */
async function planPublish(db: Queryable, actor: Actor, pack: PackageRow, revision?: number): Promise<Step[]> {
  const { package_id } = pack;
  refuseIfCompleted(pack);
  refuseIfDraftChanged(pack, revision);
  const draft = await requireDraftToPublish(db, package_id);
  const sources = await scanSources(db, package_id);
  await refuseUnlessPublishable(draft, sources);

  const terms = {
    rule_version: draft.rule_version,
    platforms: pack.status === 'paused' ? [] : draft.enabled_platforms,
  };
  const lists: ListPlan[] = [];
  for (const source_type of SOURCE_TYPES) {
    const ofType = sources.filter((source) => source.source_type === source_type);
    lists.push(await planList(db, { package_id, source_type }, ofType, draft, terms));
  }
  const countOf = (type: SourceType) =>
    sources.filter((source) => source.source_type === type && staysAfterPublish(source)).length;
  const publication = { published_by: actor.name, query_count: countOf('query'), account_count: countOf('account') };
  const replaced = pack.version_id === null ? null : await getVersion(db, pack.version_id);
  const entry = {
    // Written last, but listed before the records of its sources.
    audit_id: newId('aud'),
    action: 'package.publish',
    before_value: { status: pack.status, ...replaced },
    after_value: draft,
  } as const;
  return [
    ...lists.flatMap((list) => list.before),
    { kind: 'publish_version', package_id, publication },
    ...lists.flatMap((list) => list.after),
    ...lists.flatMap((list) => auditSteps({ actor: actor.name, package_id }, list.entries)),
    { kind: 'conclude_publish', package_id, actor: actor.name, entry },
  ];
}

export async function requireDraftToPublish(db: Queryable, packageId: string): Promise<PackageVersion> {
  const draft = await findDraft(db, packageId);
  if (!draft) throw new AppError('conflict', 'NOTHING_TO_PUBLISH', 'The package has no unpublished changes.');
  return draft;
}

/** The steps before and after the version comes into force. */
interface ListPlan {
  before: Step[];
  after: Step[];
  entries: AuditEntry[];
}

const idsOf = (sources: { source_id: string }[]): string[] => sources.map((source) => source.source_id);

async function planList(
  db: Queryable,
  list: SourceList,
  sources: ScannedSource[],
  { version_number }: PackageVersion,
  terms: VersionTerms,
): Promise<ListPlan> {
  const { package_id } = list;
  const added = sources.filter(({ change }) => change === 'added');
  const pendingIds = idsOf(sources.filter(({ change }) => change !== null && change !== 'added'));
  const { entries, removed, ...changes } = await planPendingChanges(db, list, pendingIds);
  const heirs = await findHeirs(db, list, removed, idsOf(added));
  const differing = [...sources.filter(({ change, is_recorded }) => change || !is_recorded), ...changes.additions];
  const starting = [...added, ...changes.additions].map(({ source_id, platform }) => ({ source_id, platform }));

  const isOn = (source: ScannedSource) => terms.platforms.includes(source.platform);
  const outdated = sources.filter(
    (source) =>
      !source.is_deleted &&
      (source.change === null || source.change === 'edited') &&
      (source.rule_version !== terms.rule_version || source.enabled !== isOn(source)),
  );
  return {
    before: [
      ...followSteps(package_id, terms, idsOf(outdated.filter((source) => !isOn(source)))),
      ...inSteps(heirs, (rows) => ({ kind: 'pass_on_controls', package_id, rows })),
      ...sourceSteps(list, changes),
      ...inSteps(idsOf(differing), (rows) => ({ kind: 'record_version', package_id, version_number, rows })),
    ],
    after: [
      ...inSteps(starting, (rows) => ({ kind: 'start', ...list, terms, rows })),
      ...followSteps(package_id, terms, idsOf(outdated.filter(isOn))),
    ],
    entries,
  };
}

/** What the draft's edits and removals of published sources come to. */
async function planPendingChanges(db: Queryable, { source_type }: SourceList, sourceIds: string[]) {
  const deleteIds: string[] = [];
  const removed: StoredSource[] = [];
  const additions: SourceToAdd[] = [];
  const updates: SourceUpdate[] = [];
  const entries: AuditEntry[] = [];

  await forEachInTurns(await readStoredSources(db, sourceIds), (source) => {
    const { source_id, change, fields, priority, schedule_period } = source;
    const after = { ...fields, ...source.draft_changes };
    const source_key = source.draft_source_key ?? source.source_key;
    if (change === 'edited') {
      updates.push({ ...after, source_id, source_key });
      entries.push({ action: 'source.update', source_id, before_value: fields, after_value: after });
      return;
    }
    deleteIds.push(source_id);
    if (change === 'removed') {
      removed.push(source);
      entries.push({ action: 'source.delete', source_id, before_value: fields });
      return;
    }
    const successor = {
      ...after,
      priority,
      schedule_period,
      ...controlsOf(source),
      source_id: newSourceId(source_type),
      replaces_source_id: source_id,
    };
    additions.push({ ...successor, source_key, idempotency_key: null });
    entries.push(
      { action: 'source.replace', source_id, before_value: fields, after_value: successor },
      { action: 'source.create', source_id: successor.source_id, after_value: successor },
    );
  });
  return { deleteIds, additions, updates, removed, entries };
}

/** A source that a restored version replaces may have been paused or locked since. Its replacement inherits that. */
async function findHeirs(db: Queryable, list: SourceList, removed: StoredSource[], addedIds: string[]) {
  if (removed.length === 0) return [];
  const relativeOf = await relativesAmong(db, list, removed);
  return addedIds.flatMap((source_id) => {
    const relative = relativeOf(source_id);
    return relative ? { source_id, ...controlsOf(relative) } : [];
  });
}
