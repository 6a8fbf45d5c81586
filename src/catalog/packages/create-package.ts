import type { NewPackage, Package } from '../../core/contracts/packages.ts';
import { newId } from '../../core/ids.ts';
import { DEFAULT_RULES } from '../../core/package-rules.ts';
import type { Actor } from '../../core/roles.ts';
import { PLATFORMS } from '../../core/vocabulary.ts';
import { statement } from '../../storage/sql-files.ts';
import { recordAudit } from '../audit/record-audit.ts';
import type { CatalogContext } from '../schedules.ts';
import { refuseUnknownOwner } from './owner.ts';
import { getPackage } from './read-packages.ts';
import { findDraft } from './versions.ts';

const CREATE_PACKAGE = statement('postgres', 'catalog/create-package');

/** A package starts with a draft that has the default rules and every platform. */
export function createPackage(
  { db, clock }: CatalogContext,
  actor: Actor,
  { name, owner, owner_user_id = null, description, is_sample = false }: NewPackage & { is_sample?: boolean },
): Promise<Package> {
  return db.transaction(async (tx) => {
    await refuseUnknownOwner(tx, owner_user_id);
    const now = clock.now();
    const package_id = newId('pkg');
    const draft = [newId('ver'), JSON.stringify(DEFAULT_RULES), PLATFORMS];
    await tx.query(CREATE_PACKAGE, [package_id, name, owner, owner_user_id, description, is_sample, now, ...draft]);
    await recordAudit(tx, { actor: actor.name, at: now, package_id }, [
      { action: 'package.create', after_value: await findDraft(tx, package_id) },
    ]);
    return getPackage(tx, package_id);
  });
}
