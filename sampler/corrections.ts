import { toBusinessTime } from '../core/business-day.ts';
import type { Verdict } from './contracts/judgement.ts';
import type { DomainRule, Hint } from './contracts/sampler.ts';
import { AppError } from '../core/errors.ts';
import type { SamplerContext } from './context.ts';
import { publishRule } from './publish-rule.ts';
import { audit } from './tables/audit.ts';
import { holderOf } from './tables/claims.ts';
import { lockRule, refuseUnjudged } from './tables/rules.ts';
import { inChange } from './tables/tally.ts';
import { RECHECK_PERIOD_MS } from './weigh-sampling.ts';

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
