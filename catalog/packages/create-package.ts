import type { NewPackage, Package } from '../../core/contracts/packages.ts';
import { newId } from '../../core/ids.ts';
import { DEFAULT_RULES } from '../../core/package-rules.ts';
import type { Actor } from '../../core/roles.ts';
import { PLATFORMS } from '../../core/vocabulary.ts';
import { statement } from '../../infra/sql-files.ts';
import { recordAudit } from '../../people/audit/record-audit.ts';
import type { CatalogContext } from '../schedules.ts';
import { changeRules } from './change-rules.ts';
import { refuseUnknownOwner } from './owner.ts';
import { getPackage } from './read-packages.ts';
import { findDraft } from './versions.ts';

const CREATE_PACKAGE = statement('postgres', 'catalog/create-package');

/** A package starts with a draft. Unless told otherwise, that has the default rules and every platform. */
export function createPackage(
  { db, clock }: CatalogContext,
  actor: Actor,
  request: NewPackage & { is_sample?: boolean },
): Promise<Package> {
  const { name, owner, owner_user_id = actor.userId, description, is_sample = false } = request;
  const { rules = {}, enabled_platforms = PLATFORMS } = request;
  return db.transaction(async (tx) => {
    await refuseUnknownOwner(tx, owner_user_id);
    const now = clock.now();
    const package_id = newId('pkg');
    const platforms = PLATFORMS.filter((platform) => enabled_platforms.includes(platform));
    const draft = [newId('ver'), JSON.stringify(changeRules(DEFAULT_RULES, rules)), platforms];
    await tx.query(CREATE_PACKAGE, [package_id, name, owner, owner_user_id, description, is_sample, now, ...draft]);
    await recordAudit(tx, { actor: actor.name, at: now, package_id }, [
      { action: 'package.create', after_value: await findDraft(tx, package_id) },
    ]);
    return getPackage(tx, package_id);
  });
}
