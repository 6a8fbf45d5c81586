import { toBusinessTime } from '../core/calendar.ts';
import { DAY, HOUR } from '../core/clock.ts';
import { AppError } from '../core/errors.ts';
import type { SamplerContext } from './context.ts';
import type { Judgement, RobotsCopy, Verdict } from './contracts/judgement.ts';
import type { DomainRule, Hint, RatioEntry, SamplingEffect } from './contracts/sampler.ts';
import { audit } from './tables/audit.ts';
import { endClaim, holderOf } from './tables/claims.ts';
import { addToHistory, historyOf } from './tables/history.ts';
import { queueCallback } from './tables/outbox.ts';
import { saveRobots } from './tables/robots.ts';
import { lockRule, refuseUnjudged, saveRule } from './tables/rules.ts';
import { inChange, type Change } from './tables/tally.ts';
import { finishTask, type LeasedTask } from './tables/tasks.ts';

export const RECHECK_PERIOD_MS = 30 * DAY;
const RESAMPLE_DELAYS_MS = [HOUR, 6 * HOUR, DAY];
const SECOND_LOOK_MS = DAY;
/** Longer than a deployment or a maintenance page lasts. */
const CONFIRMATION_GAP_MS = 12 * HOUR;
const LARGE_DRIFT = 0.3;

interface Weighing {
  effect: SamplingEffect;
  drift: number | null;
  failureCount: number;
  nextCheckInMs: number;
}

/**
 * What a sampling does to a rule. A change to `csr` or `partial` counts at once. One to `ssr` needs a second sampling.
 * Null stands for a judge that kept crashing, which replaces no verdict but `unknown`.
 */
export function weighSampling(
  rule: Pick<DomainRule, 'base_verdict' | 'failure_count' | 'overrule' | 'next_check_at' | 'exported_at'> | undefined,
  history: RatioEntry[],
  found: { verdict: Verdict; ratio: number | null } | null,
  now: Date,
): Weighing {
  const standing = rule?.base_verdict;
  const agreement = standing === undefined ? 'set' : standing === found?.verdict ? 'confirmed' : 'changed';

  if (!found || found.verdict === 'unknown') {
    const failures = rule?.failure_count ?? 0;
    const dueInMs = rule ? Date.parse(rule.next_check_at) - now.getTime() : 0;
    // A sampling ahead of its time, as a signal causes, may start the retries. It uses none up and puts none off.
    const isEarly = dueInMs > 0;
    const failureCount = isEarly ? Math.max(failures, 1) : failures + 1;
    const delay = RESAMPLE_DELAYS_MS[failureCount - 1];
    const isSpent = isEarly ? Boolean(rule?.exported_at) : delay === undefined;
    const isGivenUp = found !== null && isSpent && !rule?.overrule;
    const isDecided = standing !== undefined && standing !== 'unknown';
    const effect = isDecided ? 'ignored' : isGivenUp ? 'exported' : agreement;
    const nextCheckInMs = Math.min(delay ?? RECHECK_PERIOD_MS, isEarly ? dueInMs : Infinity);
    return { effect, drift: null, failureCount, nextCheckInMs };
  }

  const { verdict, ratio } = found;
  const drift = driftOf(ratio, history);
  const isHeld = verdict === 'ssr' && (standing === 'csr' || standing === 'partial') && !confirmsSsr(history, now);
  const isUnsettled = isHeld || (agreement === 'confirmed' && Math.abs(drift ?? 0) >= LARGE_DRIFT);
  const nextCheckInMs = isUnsettled ? SECOND_LOOK_MS : RECHECK_PERIOD_MS;
  return { effect: isHeld ? 'held' : agreement, drift, failureCount: 0, nextCheckInMs };
}

/** Whether every sampling that succeeded has said `ssr` for long enough. */
function confirmsSsr(history: RatioEntry[], now: Date): boolean {
  for (const { verdict, sampled_at } of history.filter((entry) => entry.verdict !== 'unknown')) {
    if (verdict !== 'ssr') return false;
    if (now.getTime() - Date.parse(sampled_at) >= CONFIRMATION_GAP_MS) return true;
  }
  return false;
}

function driftOf(ratio: number | null, history: RatioEntry[]): number | null {
  const ratios = history.flatMap((entry) => entry.ratio ?? []).sort((a, b) => a - b);
  const [lower, upper] = [ratios[(ratios.length - 1) >> 1], ratios[ratios.length >> 1]];
  return ratio === null || lower === undefined || upper === undefined ? null : ratio - (lower + upper) / 2;
}

type RuleDraft = Omit<DomainRule, 'verdict' | 'source' | 'version'>;

/** Stores a rule, and with it a callback if the verdict is new or somebody waits for an answer. */
async function publishRule(
  { callbackUrl }: SamplerContext,
  change: Change,
  before: DomainRule | undefined,
  draft: RuleDraft,
  { isAwaited = false } = {},
): Promise<DomainRule> {
  const verdict = draft.overrule?.verdict ?? draft.base_verdict;
  const isNews = isAwaited || verdict !== before?.verdict;
  const rule: DomainRule = {
    ...draft,
    verdict,
    source: draft.overrule ? 'overrule' : draft.reason_code === 'hint' ? 'hint' : 'sampled',
    version: (before?.version ?? 0) + (isNews ? 1 : 0),
    exported_at: verdict === 'unknown' ? draft.exported_at : null,
  };
  await saveRule(change, before, rule);
  if (before?.exported_at && !rule.exported_at) await endClaim(change, rule.domain);
  if (isNews && callbackUrl) await queueCallback(change, rule.domain, rule.version);
  return rule;
}

// A crash usually comes from something that the site sent, and a site that answered but cannot be read is `partial`.
const JUDGE_FAILED = {
  verdict: 'partial',
  reason_code: 'judge_failed',
  language: null,
  ratio: null,
  render_count: 0,
} as const;

/** Ends a task with its verdict, history and callback in one transaction. Null stands for a judge that kept crashing. */
export function recordSampling(
  context: SamplerContext,
  task: LeasedTask,
  sampling: { judgement: Judgement; robots: RobotsCopy | null } | null,
): Promise<void> {
  const { domain } = task;
  const { verdict, reason_code, language, ratio, render_count } = sampling?.judgement ?? JUDGE_FAILED;

  return inChange(context.db, context.clock.now(), async (change) => {
    const { tx, now, count } = change;
    const before = await lockRule(change, domain);
    const cause = await finishTask(change, task);
    if (!cause) return;

    const history = await historyOf(tx, domain);
    const { effect, drift, failureCount, nextCheckInMs } = weighSampling(
      before,
      history,
      sampling?.judgement ?? null,
      now,
    );
    const at = toBusinessTime(now);
    const found = {
      base_verdict: verdict,
      reason_code,
      language,
      ratio,
      judged_at: at,
      evidence: sampling?.judgement ?? null,
    };
    const standing: DomainRule | undefined = effect === 'held' || effect === 'ignored' ? before : undefined;
    const draft = {
      domain,
      hint: before?.hint ?? null,
      overrule: before?.overrule ?? null,
      ...(standing ?? found),
      failure_count: failureCount,
      next_check_at: toBusinessTime(now.getTime() + nextCheckInMs),
      exported_at: effect === 'exported' ? (before?.exported_at ?? at) : null,
    };
    await publishRule(context, change, before, draft, { isAwaited: cause.kind === 'signal' });
    await addToHistory(change, domain, {
      ...cause,
      sampled_at: at,
      verdict,
      reason_code,
      ratio,
      drift,
      render_count,
      effect,
    });
    if (sampling?.robots) await saveRobots(tx, domain, sampling.robots);

    // Each domain counts once in the export rate: by how its first run of samplings ended.
    const isFirstOutcome =
      (before?.base_verdict ?? 'unknown') === 'unknown' && !history.some((entry) => entry.effect === 'exported');
    if (isFirstOutcome && verdict !== 'unknown') count('decided');
    if (isFirstOutcome && effect === 'exported') count('exported');
  });
}

/** A hint of `unknown` takes the domain off offer until its next sampling fails too. */
export function acceptHint(context: SamplerContext, { claim_id, domain, verdict, note }: Hint): Promise<DomainRule> {
  return inChange(context.db, context.clock.now(), async (change) => {
    const before = await lockRule(change, domain);
    const claimant = await holderOf(change, domain, claim_id);
    if (!before || claimant === undefined) {
      const message = `This claim does not hold ${domain}: it never did, it has expired, or the domain has been decided.`;
      throw new AppError('conflict', 'CLAIM_NOT_HELD', message);
    }
    const isResolved = verdict !== 'unknown';
    const at = toBusinessTime(change.now);
    const reason = note ?? null;
    const rule = await publishRule(context, change, before, {
      ...before,
      ...(isResolved && { base_verdict: verdict, reason_code: 'hint', judged_at: at }),
      hint: { claimant, note: reason, at },
      exported_at: null,
      next_check_at: toBusinessTime(change.now.getTime() + RECHECK_PERIOD_MS),
    });
    await audit(change, {
      domain,
      actor: claimant,
      action: 'hint',
      verdict_before: before.verdict,
      verdict_after: verdict,
      reason,
    });
    change.count('returned');
    if (isResolved) change.count('resolved');
    return rule;
  });
}

/** Sets an operator's verdict, or with null removes it. The domain is still sampled meanwhile. */
export function setOverrule(
  context: SamplerContext,
  actor: string,
  domain: string,
  wanted: { verdict: Verdict; reason: string } | null,
): Promise<DomainRule> {
  return inChange(context.db, context.clock.now(), async (change) => {
    const before = (await lockRule(change, domain)) ?? refuseUnjudged(domain);
    if (!wanted && !before.overrule) throw new AppError('conflict', 'NOT_OVERRULED', `${domain} is not overruled.`);
    const at = toBusinessTime(change.now);
    const isUnknownAgain = !wanted && before.base_verdict === 'unknown';
    const rule = await publishRule(context, change, before, {
      ...before,
      overrule: wanted && { ...wanted, actor, at },
      ...(isUnknownAgain && { next_check_at: at }),
    });
    await audit(change, {
      domain,
      actor,
      action: wanted ? 'overrule' : 'undo_overrule',
      verdict_before: before.verdict,
      verdict_after: rule.verdict,
      reason: wanted?.reason ?? null,
    });
    return rule;
  });
}
