import { markDraftChanged } from '../../catalog/packages/package-status.ts';
import { lockForEditing } from '../../catalog/packages/read-packages.ts';
import { getLatestVersion, openDraft, saveDraft, settingsOf } from '../../catalog/packages/versions.ts';
import { fingerprintOf } from '../../catalog/sources/match-sources.ts';
import { sumOf } from '../../core/collections.ts';
import {
  SUGGESTION_KINDS,
  type AppliedSuggestions,
  type ApplySuggestions,
  type SeenAction,
  type StaleSuggestion,
  type Suggestion,
  type SuggestionKind,
  type Suggestions,
  type SuggestionsQuery,
} from '../../core/contracts/suggestions.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { LADDER } from '../../core/vocabulary.ts';
import type { Queryable, Transaction } from '../../infra/postgres/database.ts';
import { recordAudit, type AuditScope } from '../../people/audit.ts';
import { applyChanges } from '../../scheduler/manual-changes.ts';
import { lockSchedules } from '../../scheduler/schedule-lock.ts';
import type { ReadContext } from '../../warehouse/read/query.ts';
import { nameSources, rankedPage } from '../overlap/read-overlap.ts';
import { findBlockingRules } from './blocking-rules.ts';
import { COMPARED_DAYS, readEvidence, readPeriodChanges, readSchedules, readScheduleState } from './evidence.ts';
import { idsOf, makePlan, roundTasks, tasksAt, type Finding, type Plan } from './plan.ts';

// Sorts by kind and then by saving. No suggestion saves or adds more than a task a day, so the kinds never interleave.
const rankOf = ({ kind, tasks_saved_30d }: Finding) =>
  SUGGESTION_KINDS.indexOf(kind) * 2 * COMPARED_DAYS - tasks_saved_30d;

const ofKind = ({ findings }: Plan, kind: SuggestionKind) => findings.filter((finding) => finding.kind === kind);

export async function listSuggestions(
  context: ReadContext,
  package_id: string,
  query: SuggestionsQuery,
): Promise<Suggestions> {
  const { db, clock } = context;
  const [evidence, schedules] = await Promise.all([readEvidence(context, package_id), readSchedules(db, package_id)]);
  const periodChangedAt = await readPeriodChanges(db, [...evidence.full.keys()]);
  const plan = makePlan(evidence, { ...schedules, periodChangedAt }, clock.now());
  const page = rankedPage(query.kind ? ofKind(plan, query.kind) : plan.findings, rankOf, query);
  const items = await describeFindings(db, plan, page.items);
  const blocking_rules = await findBlockingRules(context, package_id, evidence);
  return { ...evidence.range, ...page, items, blocking_rules, totals: totalsOf(plan) };
}

function totalsOf(plan: Plan): Suggestions['totals'] {
  const { writes } = plan.evidence;
  const running = new Set(idsOf(plan.running));
  const totalOf = (kind: SuggestionKind) => {
    const findings = ofKind(plan, kind);
    return { ...plan.total(findings), fingerprint: fingerprintOfFindings(findings) };
  };
  return {
    ...plan.total(plan.findings),
    running_source_count: running.size,
    tasks_30d: roundTasks(sumOf(plan.running, (source) => tasksAt(source.schedule_period))),
    video_count: writes.countVideosOf(running),
    by_kind: {
      covered: totalOf('covered'),
      barren: totalOf('barren'),
      rejected: totalOf('rejected'),
      saturated: totalOf('saturated'),
    },
  };
}

/** Completes findings of the plan, for a page or the audit log. */
async function describeFindings(db: Queryable, plan: Plan, findings: Finding[]): Promise<Suggestion[]> {
  const { writes, runs } = plan.evidence;
  const covers = findings.map(({ kind, source_id }) =>
    kind === 'covered' ? writes.bestCover(source_id, (id) => plan.kept.has(id)) : null,
  );
  const named = await nameSources(db, idsOf([...findings, ...covers.filter((cover) => cover !== null)]));

  return findings.map((finding, index) => {
    const { source_id } = finding;
    const { tasks_saved_30d, lost_count } = plan.total([finding]);
    const shown = { ...named(source_id), tasks_saved_30d, lost_count };
    if (finding.kind !== 'covered') return { ...finding, ...shown };

    const cover = covers[index];
    if (!cover) throw new Error(`${source_id} was chosen as covered, but has no cover`);
    const { written_count } = writes.of(source_id);
    const evidence = {
      run_count: runs.get(source_id)?.succeeded_run_count ?? 0,
      written_count,
      covered_count: written_count - lost_count,
      covered_by: { ...named(cover.source_id), ...cover },
    };
    return { ...finding, ...shown, evidence };
  });
}

/** Applies all that the request names, or none. */
export async function applySuggestions(
  context: ReadContext,
  actor: Actor,
  package_id: string,
  request: ApplySuggestions,
): Promise<AppliedSuggestions> {
  // Evidence is read before the locks, so that no lease waits for the warehouse. Schedules are read under them.
  const evidence = await readEvidence(context, package_id);
  return context.db.transaction(async (tx) => {
    await lockForEditing(tx, package_id);
    await lockSchedules(tx);
    const now = context.clock.now();
    const plan = makePlan(evidence, await readScheduleState(tx, package_id, [...evidence.full.keys()]), now);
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

const REASONS: Record<StaleSuggestion['reason'], string> = {
  NOT_RUNNING: 'is not a running, recurring source of this package',
  NO_LONGER_SUGGESTED: 'no longer has this suggestion',
  LOSES_MORE: 'would now lose more videos than was shown',
  LIST_CHANGED: 'has changed since it was shown',
};

function describeAction(action: SeenAction): string {
  if (action.type === 'pause') return action.type;
  return `${action.type} ${action.type === 'speed_up' ? action.schedule_period : action.listing_limit}`;
}

const fingerprintOfFindings = (findings: Finding[]): string =>
  fingerprintOf(findings.map(({ source_id, action }) => `${source_id} ${describeAction(action)}`));

/** The findings that a request names. Refuses the whole request if any of them no longer holds. */
function recheck(plan: Plan, { all, suggestions = [] }: ApplySuggestions): Finding[] {
  if (all) {
    const findings = plan.findings.filter((finding) => finding.kind === all.kind);
    const { source_count, lost_count } = plan.total(findings);
    const isOtherList = all.fingerprint !== undefined && all.fingerprint !== fingerprintOfFindings(findings);
    if (source_count !== all.source_count || isOtherList)
      throw refusal({ source_id: null, kind: all.kind, reason: 'LIST_CHANGED' });
    if (lost_count > all.lost_count) throw refusal({ source_id: null, kind: all.kind, reason: 'LOSES_MORE' });
    return findings;
  }

  const running = new Set(idsOf(plan.running));
  const findingOf = new Map(plan.findings.map((finding) => [finding.source_id, finding]));
  const valid = new Set<Finding>();
  const stale: StaleSuggestion[] = [];
  for (const { source_id, kind, lost_count = Infinity, action } of suggestions) {
    const finding = findingOf.get(source_id);
    const isAsShown =
      finding?.kind === kind && describeAction(finding.action) === describeAction(action ?? finding.action);
    if (!running.has(source_id)) stale.push({ source_id, kind, reason: 'NOT_RUNNING' });
    else if (!isAsShown) stale.push({ source_id, kind, reason: 'NO_LONGER_SUGGESTED' });
    else if (plan.total([finding]).lost_count > lost_count) stale.push({ source_id, kind, reason: 'LOSES_MORE' });
    else valid.add(finding);
  }
  const [first, ...more] = stale;
  if (first) throw refusal(first, more);
  return [...valid];
}

function refusal(first: StaleSuggestion, more: StaleSuggestion[] = []): AppError {
  const subject = first.source_id ?? `The list of ${first.kind} sources`;
  const others = more.length > 0 ? `, and ${more.length} more no longer hold` : '';
  const message = `${subject} ${REASONS[first.reason]}${others}. Nothing was applied. Read the suggestions again.`;
  return new AppError('conflict', 'SUGGESTION_STALE', message, { stale: [first, ...more] });
}
