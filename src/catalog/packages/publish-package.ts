import type { Package } from '../../core/contracts/packages.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { statement } from '../../storage/sql-files.ts';
import { recordAudit } from '../audit/record-audit.ts';
import type { CatalogContext } from '../schedules.ts';
import { hasSources } from '../sources/read-sources.ts';
import { publishSources } from '../sources/write-sources.ts';
import { getPackage } from './read-packages.ts';
import { lockPackage, refuseIfCompleted } from './require-package.ts';
import { findDraft, getVersion } from './versions.ts';

const PUBLISH_VERSION = statement('postgres', 'catalog/publish-version');

/** Makes the draft the package's version. Its new sources are due at once. */
export function publishPackage(
  { db, clock, schedules }: CatalogContext,
  actor: Actor,
  packageId: string,
): Promise<Package> {
  return db.transaction(async (tx) => {
    const before = await lockPackage(tx, packageId);
    refuseIfCompleted(before);
    const draft = await findDraft(tx, packageId);
    if (!draft) throw new AppError('conflict', 'NOTHING_TO_PUBLISH', 'The package has no unpublished changes.');
    if (!(await hasSources(tx, packageId))) {
      throw new AppError('conflict', 'PACKAGE_HAS_NO_SOURCES', 'Import a Query or an account before publishing.');
    }

    const now = clock.now();
    await tx.query(PUBLISH_VERSION, [draft.version_id, now, actor.name]);
    await publishSources(tx, packageId);
    await schedules.publish(tx, packageId, now);

    const after = await getPackage(tx, packageId);
    const replaced = before.version_id === null ? null : await getVersion(tx, before.version_id);
    await recordAudit(tx, { actor: actor.name, at: now, package_id: packageId }, [
      {
        action: 'package.publish',
        before_value: { status: before.status, ...replaced },
        after_value: { status: after.status, ...(await getVersion(tx, draft.version_id)) },
      },
    ]);
    return after;
  });
}
