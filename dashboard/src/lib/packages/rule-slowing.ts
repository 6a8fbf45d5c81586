import { RULE_NAMES } from '$core/business-rules/names';
import type { RuleSlowing } from '$core/contracts/frequency-events';
import { api } from '$lib/api/client';
import { locale } from '$lib/i18n/locale';
import { slowing } from '$lib/messages/slowing';

export const readRuleSlowing = (package_id: string, rules: 'published' | 'draft') =>
  api.get('/strategy-packages/{package_id}/slowing', { path: { package_id }, query: { rules } });

/** The values that its messages take. */
export const wordingOf = ({ source_count, rule_ids }: RuleSlowing) => ({
  count: source_count,
  rules: rule_ids.map((id) => RULE_NAMES[id][locale.current]).join(locale.current === 'zh' ? '、' : ', '),
});

/** The steps of an action that takes back just what was shown. */
export const takingBack = (package_id: string, { fingerprint }: RuleSlowing) => ({
  call: () =>
    api.post('/strategy-packages/{package_id}/slowing:take-back', { path: { package_id }, body: { fingerprint } }),
  done: ({ source_count }: RuleSlowing) => slowing.done({ count: source_count }),
});
