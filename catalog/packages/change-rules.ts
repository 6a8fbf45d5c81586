import { findRuleProblems } from '../../core/business-rules/problems.ts';
import type { BusinessRules } from '../../core/business-rules/settings.ts';
import { BUSINESS_RULE_IDS } from '../../core/business-rules/vocabulary.ts';
import type { PackageRuleChanges, PackageRules } from '../../core/package-rules.ts';
import { changedFields } from '../drafts/changed-fields.ts';
import { invalidField } from '../invalid-field.ts';

/** Whatever is left out keeps its value, down to one setting of one business rule. A list is replaced whole. */
export function changeRules(before: PackageRules, { business_rules, ...limits }: PackageRuleChanges): PackageRules {
  const after = { ...before, ...changedFields(before, limits) };
  if (!business_rules) return after;

  const entries = BUSINESS_RULE_IDS.map((id) => [id, { ...before.business_rules[id], ...business_rules[id] }]);
  after.business_rules = Object.fromEntries(entries) as BusinessRules;
  const [problem] = findRuleProblems(after.business_rules);
  if (problem) throw invalidField(problem.field, problem.code, problem.reason, { entry: problem.entry ?? '' });
  return after;
}
