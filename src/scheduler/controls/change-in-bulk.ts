import { lockPackage } from '../../catalog/packages/require-package.ts';
import { matchSources } from '../../catalog/sources/match-sources.ts';
import type { BulkChange, BulkResult } from '../../core/contracts/source-controls.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import type { SchedulerContext } from '../schedule-lock.ts';
import { applyChanges, countChanges } from './manual-changes.ts';

const MOST_SOURCES = 200_000;

/** Changes all that can take the change, in one transaction. The others are matched, but not changed. */
export async function changeInBulk(
  { db, clock }: SchedulerContext,
  actor: Actor,
  { filter = {}, source_ids, changes: change, dry_run }: BulkChange,
): Promise<BulkResult> {
  const matches = await matchSources(db, filter, { among: source_ids, limit: MOST_SOURCES + 1 });
  if (matches.length > MOST_SOURCES) {
    const message = `More than ${MOST_SOURCES.toLocaleString('en')} sources match. Narrow the filter.`;
    throw new AppError('too_large', 'TOO_MANY_SOURCES', message);
  }
  const sourceIds = matches.map((source) => source.source_id);
  const packageIds = [...new Set(matches.map((source) => source.package_id))].sort();
  const changed_count = dry_run
    ? await countChanges(db, { sourceIds, change, now: clock.now() })
    : await db.transaction(async (tx) => {
        for (const packageId of packageIds) await lockPackage(tx, packageId);
        return applyChanges(tx, actor, { sourceIds, change, now: clock.now() });
      });
  return { dry_run, matched_count: matches.length, changed_count };
}
