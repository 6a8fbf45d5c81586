import { recordAudit, type AuditScope } from '../../people/audit/record-audit.ts';
import { markDraftChanged } from '../../catalog/packages/package-status.ts';
import { lockForEditing } from '../../catalog/packages/require-package.ts';
import { getLatestVersion, openDraft, saveDraft, settingsOf } from '../../catalog/packages/versions.ts';
import type { AppliedSuggestions, ApplySuggestions } from '../../core/contracts/suggestions.ts';
import type { Actor } from '../../core/roles.ts';
import { LADDER } from '../../core/vocabulary.ts';
import { applyChanges } from '../../scheduler/controls/manual-changes.ts';
import { lockSchedules } from '../../scheduler/schedule-lock.ts';
import type { Transaction } from '../../infra/postgres/database.ts';
import type { ReadContext } from '../../warehouse/read/subject.ts';
import { describeFindings } from './describe.ts';
import { readEvidence } from './evidence.ts';
import { idsOf, makePlan } from './plan.ts';
import { recheck } from './recheck.ts';
import { readRoster } from './roster.ts';

/** Applies all that the request names, or none. */
export async function applySuggestions(
  context: ReadContext,
  actor: Actor,
  package_id: string,
  request: ApplySuggestions,
): Promise<AppliedSuggestions> {
  // Before the locks, so that no lease waits for the warehouse. Who runs is read under them.
  const evidence = await readEvidence(context, package_id);
  return context.db.transaction(async (tx) => {
    await lockForEditing(tx, package_id);
    await lockSchedules(tx);
    const now = context.clock.now();
    const plan = makePlan(evidence, await readRoster(tx, package_id, [...evidence.full.keys()]), now);
    const findings = recheck(plan, request);

    const scope = { actor: actor.name, at: now, package_id };
    await recordAudit(
      tx,
      scope,
      (await describeFindings(tx, plan, findings)).map((suggestion) => ({
        action: 'source.apply_suggestion',
        source_id: suggestion.source_id,
        after_value: { ...suggestion, ...evidence.range },
      })),
    );

    const toPause = idsOf(findings.filter(({ action }) => action.type === 'pause'));
    const paused_count = await applyChanges(tx, actor, { sourceIds: toPause, change: { status: 'paused' }, now });
    let sped_up_count = 0;
    for (const schedule_period of LADDER) {
      const sourceIds = idsOf(
        findings.filter(({ action }) => action.type === 'speed_up' && action.schedule_period === schedule_period),
      );
      if (sourceIds.length === 0) continue;
      sped_up_count += await applyChanges(tx, actor, { sourceIds, change: { schedule_period }, now });
    }
    // The limit is the package's, so every such suggestion names the same one.
    const raise = findings.map(({ action }) => action).find((action) => action.type === 'raise_listing_limit');
    if (raise && !raise.is_in_draft) await draftListingLimit(tx, scope, raise.listing_limit);
    return { ...plan.total(findings), paused_count, sped_up_count, draft_listing_limit: raise?.listing_limit ?? null };
  });
}

/** Not published: the draft may hold other people's edits. */
async function draftListingLimit(
  tx: Transaction,
  scope: AuditScope & { package_id: string },
  listing_limit: number,
): Promise<void> {
  const { package_id, at } = scope;
  const before = settingsOf(await getLatestVersion(tx, package_id));
  const after = { ...before, rules: { ...before.rules, listing_limit } };
  await openDraft(tx, package_id, at);
  await saveDraft(tx, package_id, after);
  await markDraftChanged(tx, package_id, at);
  await recordAudit(tx, scope, [{ action: 'package.edit', before_value: before, after_value: after }]);
}
