import type { Package, PackageChanges } from '../../core/contracts/packages.ts';
import type { Actor } from '../../core/roles.ts';
import { PLATFORMS } from '../../core/vocabulary.ts';
import { recordAudit } from '../../people/audit/record-audit.ts';
import { changedFields } from '../drafts/changed-fields.ts';
import type { CatalogContext } from '../schedules.ts';
import { changeRules } from './change-rules.ts';
import { refuseUnknownOwner } from './owner.ts';
import { markDraftChanged } from './package-status.ts';
import { getPackage } from './read-packages.ts';
import { lockForEditing } from './require-package.ts';
import { getLatestVersion, openDraft, saveDraft, settingsOf } from './versions.ts';

/** Writes into the draft. A request that changes nothing opens none. */
export function editPackage(
  { db, clock }: CatalogContext,
  actor: Actor,
  package_id: string,
  { draft_revision, rules = {}, enabled_platforms, ...basics }: PackageChanges,
): Promise<Package> {
  return db.transaction(async (tx) => {
    await lockForEditing(tx, package_id, draft_revision);
    const before = settingsOf(await getLatestVersion(tx, package_id));
    const edits = changedFields(before, {
      ...basics,
      rules: changeRules(before.rules, rules),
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
