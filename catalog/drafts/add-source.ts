import type { NewAccount, NewQuery, SourceCopy, SourceFields } from '../../core/contracts/source-drafts.ts';
import type { Source } from '../../core/contracts/sources.ts';
import type { Actor } from '../../core/roles.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import { onlyRow } from '../../infra/postgres/database.ts';
import { recordAudit } from '../../people/audit/record-audit.ts';
import { lockForEditing } from '../packages/require-package.ts';
import type { CatalogContext, InheritedControls } from '../schedules.ts';
import type { SourceSettings } from '../sources/new-source.ts';
import { getSources, type SourceList } from '../sources/read-sources.ts';
import { addSources, newSourceId, type SourceWrite } from '../sources/write-sources.ts';
import { refuseDuplicate, sourceKeyOf } from './source-identity.ts';
import { getStoredSource } from './stored-source.ts';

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
  { source_type, source_id }: { source_type: SourceType; source_id: string },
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
