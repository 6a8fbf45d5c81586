import { findCompletingPackages } from '../../catalog/packages/completion.ts';
import { lockPackage } from '../../catalog/packages/require-package.ts';
import { fingerprintOf, refuseIfSelectionChanged } from '../../catalog/selection.ts';
import { matchSources } from '../../catalog/sources/match-sources.ts';
import { MOST_BULK_IDS, type BulkChange, type BulkResult } from '../../core/contracts/source-controls.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { ONE_OFF } from '../../core/vocabulary.ts';
import { lockSchedules, type SchedulerContext } from '../schedule-lock.ts';
import { applyChanges, findAltered } from './manual-changes.ts';

const MOST_SOURCES = 200_000;

/** Changes all that can take the change, in one transaction. The others are matched, but not changed. */
export async function changeInBulk(
  { db, clock }: SchedulerContext,
  actor: Actor,
  { filter = {}, source_ids, changes: change, dry_run, fingerprint }: BulkChange,
): Promise<BulkResult> {
  const matches = await matchSources(db, filter, { among: source_ids, limit: MOST_SOURCES + 1 });
  if (matches.length > MOST_SOURCES) {
    const message = `More than ${MOST_SOURCES.toLocaleString('en')} sources match. Narrow the filter.`;
    throw new AppError('too_large', 'TOO_MANY_SOURCES', message);
  }
  const sourceIds = matches.map((source) => source.source_id);
  const packageIds = [...new Set(matches.map((source) => source.package_id))].sort();
  const matched_count = matches.length;
  if (dry_run) {
    const altered = await findAltered(db, { sourceIds, change, now: clock.now() });
    const makesOneOffs = change.schedule_period === ONE_OFF;
    return {
      dry_run,
      matched_count,
      changed_count: altered.length,
      source_ids: altered.length <= MOST_BULK_IDS ? altered : null,
      fingerprint: fingerprintOf(altered),
      completing_packages: makesOneOffs ? await findCompletingPackages(db, packageIds, { oneOffIds: altered }) : [],
    };
  }
  const changed_count = await db.transaction(async (tx) => {
    for (const packageId of packageIds) await lockPackage(tx, packageId);
    await lockSchedules(tx);
    const request = { sourceIds, change, now: clock.now() };
    if (fingerprint) refuseIfSelectionChanged(await findAltered(tx, request), fingerprint);
    return applyChanges(tx, actor, request);
  });
  return { dry_run, matched_count, changed_count };
}
