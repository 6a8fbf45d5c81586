import type { NewPackage, Package, PackageChanges } from '../../core/contracts/packages.ts';
import { newId } from '../../core/ids.ts';
import { DEFAULT_RULES } from '../../core/package-rules.ts';
import type { Actor } from '../../core/roles.ts';
import { PLATFORMS } from '../../core/vocabulary.ts';
import type { Queryable, Transaction } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { recordAudit } from '../../people/audit.ts';
import { changedFields, invalidField } from '../fields.ts';
import { changeRulesAndSet } from '../rule-sets/package-rules.ts';
import type { CatalogContext } from '../schedules.ts';
import { markDraftChanged } from './package-status.ts';
import { getPackage, lockForEditing } from './read-packages.ts';
import { getLatestVersion, openDraft, readDrafts, saveDraft, settingsOf } from './versions.ts';

export function createPackage(
  { db, clock }: CatalogContext,
  actor: Actor,
  request: NewPackage & { is_sample?: boolean },
): Promise<Package> {
  return db.transaction(async (tx) => {
    const package_id = newId('pkg');
    await insertPackages(tx, clock.now(), actor, [{ ...request, package_id }]);
    return getPackage(tx, package_id);
  });
}

/** A package starts with a draft. Unless told otherwise, that has the default rules and every platform. */
export async function insertPackages(
  tx: Transaction,
  now: Date,
  actor: Actor,
  requests: (NewPackage & { package_id: string; is_sample?: boolean })[],
): Promise<void> {
  const rows = [];
  for (const request of requests) {
    const { package_id, name, owner, owner_user_id = actor.userId, description, is_sample = false } = request;
    const { rules = {}, enabled_platforms = PLATFORMS } = request;
    const platforms = PLATFORMS.filter((platform) => enabled_platforms.includes(platform));
    const ruled = await changeRulesAndSet(tx, { rules: DEFAULT_RULES, rule_set: null }, rules, request.rule_set_id);
    rows.push({
      package_id,
      version_id: newId('ver'),
      name,
      owner,
      owner_user_id,
      description,
      is_sample,
      platforms,
      ...ruled,
    });
  }
  for (const userId of new Set(rows.map((row) => row.owner_user_id))) await refuseUnknownOwner(tx, userId);
  await tx.query(sql`
    WITH given AS (
      SELECT * FROM jsonb_to_recordset(${JSON.stringify(rows)}::text::jsonb) AS given (package_id text, version_id text,
        name text, owner text, owner_user_id text, description text, is_sample boolean, platforms text[], rules jsonb,
        rule_set jsonb)
    ), created AS (
      INSERT INTO strategy_package (package_id, name, owner, owner_user_id, description, status, is_sample,
        created_at, updated_at)
      SELECT package_id, name, owner, owner_user_id, description, 'draft', is_sample, ${now}, ${now} FROM given
    )
    INSERT INTO package_version (version_id, package_id, version_number, name, owner, owner_user_id, description,
      rules, rule_set, rule_version, enabled_platforms, created_at)
    SELECT version_id, package_id, 1, name, owner, owner_user_id, description, rules, rule_set, '1', platforms, ${now}
    FROM given
  `);
  const drafts = await readDrafts(
    tx,
    rows.map((row) => row.package_id),
  );
  await recordAudit(
    tx,
    { actor: actor.name, at: now, package_id: null },
    drafts.map((draft) => ({ action: 'package.create', package_id: draft.package_id, after_value: draft })),
  );
}

/** Writes into the draft. A request that changes nothing opens none. */
export function editPackage(
  { db, clock }: CatalogContext,
  actor: Actor,
  package_id: string,
  { draft_revision, rules = {}, rule_set_id, enabled_platforms, ...basics }: PackageChanges,
): Promise<Package> {
  return db.transaction(async (tx) => {
    await lockForEditing(tx, package_id, draft_revision);
    const before = settingsOf(await getLatestVersion(tx, package_id));
    const edits = changedFields(before, {
      ...basics,
      ...(await changeRulesAndSet(tx, before, rules, rule_set_id)),
      enabled_platforms: enabled_platforms && PLATFORMS.filter((platform) => enabled_platforms.includes(platform)),
    });
    if (Object.keys(edits).length === 0) return getPackage(tx, package_id);
    await refuseUnknownOwner(tx, edits.owner_user_id);

    const now = clock.now();
    const after = { ...before, ...edits };
    await openDraft(tx, package_id, now);
    await saveDraft(tx, package_id, after);
    await markDraftChanged(tx, package_id, now);
    await recordAudit(tx, { actor: actor.name, at: now, package_id }, [
      { action: 'package.edit', before_value: before, after_value: after },
    ]);
    return getPackage(tx, package_id);
  });
}

async function refuseUnknownOwner(db: Queryable, userId: string | null | undefined): Promise<void> {
  if (!userId) return;
  const users = await db.query(sql`SELECT 1 FROM app_user WHERE user_id = ${userId}`);
  if (users.length === 0) throw invalidField('owner_user_id', 'USER_NOT_FOUND', `There is no user ${userId}`);
}
