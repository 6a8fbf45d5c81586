import {
  MAX_SOURCE_CHARACTERS,
  type NewAccount,
  type NewQuery,
  type SourceChanges,
  type SourceCopy,
  type SourceFields,
} from '../../core/contracts/source-drafts.ts';
import type { Source } from '../../core/contracts/sources.ts';
import { AppError } from '../../core/errors.ts';
import { newAccountKeyOf } from '../../core/platforms/account-key.ts';
import { queryKeyOf } from '../../core/query-key.ts';
import type { Actor } from '../../core/roles.ts';
import { onlyRow, type Queryable, type Transaction } from '../../infra/postgres/database.ts';
import { allOf, sql } from '../../infra/postgres/sql.ts';
import { recordAudit } from '../../people/audit.ts';
import { changedFields, invalidField, MAX_KEY_BYTES, type SourceIdentity, type SourceSettings } from '../fields.ts';
import { markDraftChanged } from '../packages/package-status.ts';
import { lockForEditing } from '../packages/read-packages.ts';
import { openDraft } from '../packages/versions.ts';
import type { CatalogContext, InheritedControls } from '../schedules.ts';
import { getSources, type SourceKey, type SourceList } from '../sources/read-sources.ts';
import { addSources, newSourceId, stageChanges, updateSources, type SourceWrite } from '../sources/write-sources.ts';
import { getStoredSource, pendingEdit } from './stored-source.ts';

export function addSource(
  { db, clock, schedules }: CatalogContext,
  actor: Actor,
  list: SourceList,
  { draft_revision, status, ...values }: NewQuery | NewAccount,
): Promise<Source> {
  return db.transaction(async (tx) => {
    await lockForEditing(tx, list.package_id, draft_revision);
    return addToDraft({ ...list, tx, schedules, now: clock.now() }, actor, {
      ...values,
      ...(status === 'paused' && { starts_paused: true }),
    });
  });
}

/** Copies the source as it is in force, without its pending edits. The copy has a schedule and figures of its own. */
export function copySource(
  { db, clock, schedules }: CatalogContext,
  actor: Actor,
  { source_type, source_id }: SourceKey,
  { package_id, draft_revision }: SourceCopy,
): Promise<Source> {
  return db.transaction(async (tx) => {
    await lockForEditing(tx, package_id, draft_revision);
    const { fields, priority, schedule_period } = await getStoredSource(tx, source_id, source_type);
    const copy = { ...fields, priority, schedule_period, copied_from_source_id: source_id };
    return addToDraft({ package_id, source_type, tx, schedules, now: clock.now() }, actor, copy);
  });
}

async function addToDraft(
  write: SourceWrite,
  actor: Actor,
  values: SourceFields & SourceSettings & InheritedControls & { copied_from_source_id?: string },
): Promise<Source> {
  const { tx, now, package_id, source_type } = write;
  const source_key = sourceKeyOf(values);
  await refuseDuplicate(tx, write, { platform: values.platform, source_key });
  const source_id = newSourceId(source_type);
  await addSources(write, [{ ...values, source_id, source_key, idempotency_key: null }]);
  await recordAudit(tx, { actor: actor.name, at: now, package_id }, [
    { action: values.copied_from_source_id ? 'source.copy' : 'source.create', source_id, after_value: values },
  ]);
  return onlyRow(await getSources(tx, write, [source_id]));
}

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
    // If a restored version was going to remove this source, editing it keeps it.
    await stageChanges(tx, source.source_type, [pendingEdit(source, after, source_key)]);
  }
  await markDraftChanged(tx, package_id, now);
  await recordAudit(tx, { actor: actor.name, at: now, package_id }, [
    { action: 'source.edit', source_id, before_value: before, after_value: after },
  ]);
}

function sourceKeyOf({ query_text = '', account_url, platform }: SourceFields): string {
  if (account_url !== undefined) {
    const { key, refusal } = newAccountKeyOf(account_url, platform);
    if (refusal) throw invalidField('account_url', refusal.code, refusal.reason);
    return key;
  }
  const key = queryKeyOf(query_text);
  if (key === '') throw invalidField('query_text', 'REQUIRED', 'Must not be blank');
  if (Buffer.byteLength(key) > MAX_KEY_BYTES) {
    throw invalidField('query_text', 'TOO_LONG', `Longer than ${MAX_KEY_BYTES} bytes once normalized`, {
      max: MAX_SOURCE_CHARACTERS.query,
    });
  }
  return key;
}

/**
 * A pending edit only has to be unique after the next publish, so it may take the text that another source is giving
 * up. A draft source is stored at once, and has to be unique now as well.
 */
async function refuseDuplicate(
  db: Queryable,
  { package_id, source_type }: SourceList,
  { platform, source_key }: SourceIdentity,
  edited?: { source_id: string; status: 'draft' | 'published' },
): Promise<void> {
  const equalNow = sql`platform = ${platform} AND source_key = ${source_key}`;
  const equalOncePublished = sql`
    NOT draft_removal AND coalesce(draft_changes ->> 'platform', platform) = ${platform}
    AND coalesce(draft_source_key, source_key) = ${source_key}
  `;
  const filter = allOf(
    edited && sql`source_id <> ${edited.source_id}`,
    edited?.status === 'published' ? equalOncePublished : sql`(${equalNow}) OR (${equalOncePublished})`,
  );
  const [equal] = await db.query<{ source_id: string; label: string }>(sql`
    SELECT source_id, label FROM source
    WHERE package_id = ${package_id} AND source_type = ${source_type} AND deleted_at IS NULL AND ${filter}
    LIMIT 1
  `);
  if (!equal) return;
  const message = `The package or its draft already has this ${source_type} on ${platform}: ${equal.label} (${equal.source_id}).`;
  throw new AppError('conflict', 'DUPLICATE_SOURCE', message, { source_id: equal.source_id });
}
