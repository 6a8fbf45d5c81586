import type { DomainRule } from './contracts/sampler.ts';
import type { SamplerContext } from './context.ts';
import { endClaim } from './tables/claims.ts';
import { queueCallback } from './tables/outbox.ts';
import { saveRule } from './tables/rules.ts';
import type { Change } from './tables/tally.ts';

export type RuleDraft = Omit<DomainRule, 'verdict' | 'source' | 'version'>;

/** Stores a rule, and with it a callback if the verdict is new or somebody waits for an answer. */
export async function publishRule(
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
