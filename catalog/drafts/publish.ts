import type { Package } from '../../core/contracts/packages.ts';
import type { VersionKey } from '../../core/contracts/versions.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { SOURCE_TYPES } from '../../core/vocabulary.ts';
import type { Transaction } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { recordAudit, type AuditEntry } from '../../people/audit.ts';
import { markPackagesCompleted } from '../packages/package-status.ts';
import { getPackage, lockForEditing } from '../packages/read-packages.ts';
import { findDraft, getVersion } from '../packages/versions.ts';
import type { CatalogContext } from '../schedules.ts';
import {
  addSources,
  deleteSources,
  newSourceId,
  publishSources,
  updateSources,
  type PackageWrite,
  type SourceToAdd,
  type SourceUpdate,
  type SourceWrite,
} from '../sources/write-sources.ts';
import { refuseUnlessPublishable } from './read-draft.ts';
import { changedSources, controlsOf, relativesAmong, type StoredSource } from './stored-source.ts';

/** Makes the draft the package's version. Its new sources are due at once, unless the package is paused. */
export function publishPackage(
  { db, clock, schedules }: CatalogContext,
  actor: Actor,
  package_id: string,
  draftRevision?: number,
): Promise<Package> {
  return db.transaction(async (tx) => {
    const before = await lockForEditing(tx, package_id, draftRevision);
    const draft = await findDraft(tx, package_id);
    if (!draft) throw new AppError('conflict', 'NOTHING_TO_PUBLISH', 'The package has no unpublished changes.');
    await refuseUnlessPublishable(tx, draft);

    const now = clock.now();
    const sourceEntries = await applyPendingChanges({ tx, schedules, now, package_id });
    await publishSources(tx, package_id);
    await recordVersionSources(tx, draft);
    await publishVersion(tx, package_id, actor, now);
    await schedules.publish(tx, package_id, now);
    // A restored version may hold only sources that are done.
    await markPackagesCompleted(tx, [package_id], now);

    const after = await getPackage(tx, package_id);
    const replaced = before.version_id === null ? null : await getVersion(tx, before.version_id);
    await recordAudit(tx, { actor: actor.name, at: now, package_id }, [
      {
        action: 'package.publish',
        before_value: { status: before.status, ...replaced },
        after_value: { status: after.status, ...draft },
      },
      ...sourceEntries,
    ]);
    return after;
  });
}

/** Stores how the version's sources differ from those of the version before. */
async function recordVersionSources(tx: Transaction, { package_id, version_number }: VersionKey): Promise<void> {
  await tx.query(sql`
    INSERT INTO version_source (package_id, source_id, version_number, source_type, source_key, fields)
    SELECT ${package_id}::text, source_id, ${version_number}::int,
      coalesce(live.source_type, was.source_type), coalesce(live.source_key, was.source_key), live.fields
    FROM (
      SELECT source_id, source_type, source_key, versioned_fields(s) AS fields
      FROM source s
      WHERE package_id = ${package_id} AND deleted_at IS NULL
    ) live
    FULL JOIN sources_of_version(${package_id}, ${version_number}::int - 1) was USING (source_id)
    WHERE live.fields IS DISTINCT FROM was.fields
  `);
}

/** Counts the package's sources, so the draft's changes to them must have been applied. */
async function publishVersion(tx: Transaction, packageId: string, actor: Actor, now: Date): Promise<void> {
  await tx.query(sql`
    WITH published AS (
      UPDATE package_version
      SET published_at = ${now}, published_by = ${actor.name},
        query_count = (SELECT count(*) FROM crawl_query WHERE package_id = ${packageId} AND deleted_at IS NULL),
        account_count = (SELECT count(*) FROM subscription_account
          WHERE package_id = ${packageId} AND deleted_at IS NULL)
      WHERE package_id = ${packageId} AND published_at IS NULL
      RETURNING *
    )
    UPDATE strategy_package p
    SET version_id = v.version_id, name = v.name, owner = v.owner, owner_user_id = v.owner_user_id,
      description = v.description, updated_at = ${now}, draft_revision = draft_revision + 1,
      is_kept_open = is_kept_open AND NOT EXISTS (
        SELECT FROM schedule_policy WHERE package_id = ${packageId} AND status NOT IN ('completed', 'deleted')
      ),
      status = CASE p.status WHEN 'draft' THEN 'pending' ELSE p.status END
    FROM published v
    WHERE p.package_id = v.package_id
  `);
}

/** Carries out the draft's edits and removals of published sources, and returns the audit entries. */
async function applyPendingChanges(write: PackageWrite): Promise<AuditEntry[]> {
  const entries: AuditEntry[][] = [];
  for (const source_type of SOURCE_TYPES) entries.push(await applyToList({ ...write, source_type }));
  return entries.flat();
}

async function applyToList(write: SourceWrite): Promise<AuditEntry[]> {
  const leaving: string[] = [];
  const successors: SourceToAdd[] = [];
  const updates: SourceUpdate[] = [];
  const entries: AuditEntry[] = [];

  const changed = await changedSources(write.tx, write, ['edited', 'replaced', 'removed']);
  for (const source of changed) {
    const { source_id, change, fields, priority, schedule_period } = source;
    const after = { ...fields, ...source.draft_changes };
    const source_key = source.draft_source_key ?? source.source_key;
    if (change === 'edited') {
      updates.push({ ...after, source_id, source_key });
      entries.push({ action: 'source.update', source_id, before_value: fields, after_value: after });
      continue;
    }
    leaving.push(source_id);
    if (change === 'removed') {
      entries.push({ action: 'source.delete', source_id, before_value: fields });
      continue;
    }
    const successor = {
      ...after,
      priority,
      schedule_period,
      ...controlsOf(source),
      source_id: newSourceId(write.source_type),
      replaces_source_id: source_id,
    };
    successors.push({ ...successor, source_key, idempotency_key: null });
    entries.push(
      { action: 'source.replace', source_id, before_value: fields, after_value: successor },
      { action: 'source.create', source_id: successor.source_id, after_value: successor },
    );
  }

  await passOnControls(
    write,
    changed.filter(({ change }) => change === 'removed'),
  );
  // Deletions come first, because a successor may take the text of a deleted source.
  await deleteSources(write, leaving);
  await addSources(write, successors);
  await updateSources(write.tx, write.source_type, updates);
  return entries;
}

/** A source that a restored version replaces may have been paused or locked since. Its replacement inherits that. */
async function passOnControls(write: SourceWrite, removed: StoredSource[]): Promise<void> {
  if (removed.length === 0) return;
  const relativeOf = await relativesAmong(write.tx, write, removed);
  const replacements = (await changedSources(write.tx, write, ['added'])).flatMap(({ source_id }) => {
    const relative = relativeOf(source_id);
    return relative ? { source_id, ...controlsOf(relative) } : [];
  });
  await write.schedules.passOnControls(write.tx, replacements);
}
