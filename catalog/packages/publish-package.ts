import type { Package } from '../../core/contracts/packages.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { statement } from '../../infra/sql-files.ts';
import { recordAudit } from '../../people/audit/record-audit.ts';
import { applyPendingChanges } from '../drafts/apply-pending.ts';
import { refuseUnlessPublishable } from '../drafts/publish-checks.ts';
import type { CatalogContext } from '../schedules.ts';
import { publishSources } from '../sources/write-sources.ts';
import { markPackagesCompleted } from './package-status.ts';
import { getPackage } from './read-packages.ts';
import { lockForEditing } from './require-package.ts';
import { findDraft, getVersion } from './versions.ts';

const PUBLISH_VERSION = statement('postgres', 'catalog/publish-version');
const RECORD_VERSION_SOURCES = statement('postgres', 'catalog/record-version-sources');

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
    await tx.query(RECORD_VERSION_SOURCES, [package_id, draft.version_number]);
    await tx.query(PUBLISH_VERSION, [package_id, now, actor.name]);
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
