// A package's side of a rule set: joining, leaving, and changing its own rules beside the set's.
import { combineRules, withoutShared } from '../../core/business-rules/combine.ts';
import { findPatternProblem } from '../../core/business-rules/patterns.ts';
import { findRuleProblems } from '../../core/business-rules/problems.ts';
import type { BusinessRules } from '../../core/business-rules/settings.ts';
import { BUSINESS_RULE_IDS, TEXT_LIMITS, type BusinessRuleId } from '../../core/business-rules/vocabulary.ts';
import type { RuleSet } from '../../core/contracts/rule-sets.ts';
import type { PackageSettings } from '../../core/contracts/versions.ts';
import { AppError } from '../../core/errors.ts';
import type { PackageRuleChanges } from '../../core/package-rules.ts';
import type { Queryable, Transaction } from '../../infra/postgres/database.ts';
import { changedFields, invalidField } from '../fields.ts';
import { findRuleSet, getRuleSet, getRuleSetVersion, holdRuleSet } from './read-rule-sets.ts';

/** The whole rules of a version, and the set that went into them. */
export type Ruled = Pick<PackageSettings, 'rules' | 'rule_set'>;
export type SharedRules = Pick<RuleSet, 'rule_set_id' | 'name' | 'version_number' | 'business_rules'>;

export const ownRulesOf = ({ rules, rule_set }: Ruled): BusinessRules => rule_set?.own_rules ?? rules.business_rules;

/** Takes the place of any other set, or of another version of this one. */
export function withRuleSet(before: Ruled, { rule_set_id, name, version_number, business_rules }: SharedRules): Ruled {
  const isJoining = before.rule_set?.rule_set_id !== rule_set_id;
  const own_rules = isJoining ? withoutShared(business_rules, ownRulesOf(before)) : ownRulesOf(before);
  return {
    rules: { ...before.rules, business_rules: combineRules(business_rules, own_rules) },
    rule_set: { rule_set_id, name, version_number, own_rules },
  };
}

/** The whole rules become the package's own, so that leaving a set lets no other video in. */
export const withoutRuleSet = ({ rules }: Ruled): Ruled => ({ rules, rule_set: null });

/** The rules whose words or patterns are within the limits in the set and in the package, but not together. */
export function unfitRulesOf({ rules, rule_set }: Ruled): BusinessRuleId[] {
  return BUSINESS_RULE_IDS.filter((id) => {
    const rule = rules.business_rules[id];
    if (!rule_set?.own_rules[id].enabled || !('words' in rule)) return false;
    const { words, patterns } = rule;
    return words.length > TEXT_LIMITS.words || patterns.length > TEXT_LIMITS.patterns || findPatternProblem(patterns);
  });
}

export const UNFIT_REASON =
  `Together, a set's rule and a package's own hold at most ${TEXT_LIMITS.words} words, ` +
  `and ${TEXT_LIMITS.patterns} patterns of ${TEXT_LIMITS.programSize} instructions.`;

function refuseUnfit(ruled: Ruled): Ruled {
  const rule_ids = unfitRulesOf(ruled);
  if (rule_ids.length === 0) return ruled;
  const message = `${UNFIT_REASON} Shorten the package's ${rule_ids.join(' and ')}.`;
  throw new AppError('invalid', 'COMBINED_RULES_TOO_LARGE', message, { rule_ids });
}

/** Whatever is left out keeps its value, down to one setting of one rule. A list is replaced whole. */
export function changeBusinessRules(before: BusinessRules, changes: PackageRuleChanges['business_rules']) {
  if (!changes) return before;
  const entries = BUSINESS_RULE_IDS.map((id) => [id, { ...before[id], ...changes[id] }]);
  const after = Object.fromEntries(entries) as BusinessRules;
  const [problem] = findRuleProblems(after);
  if (problem) throw invalidField(problem.field, problem.code, problem.reason, { entry: problem.entry ?? '' });
  return after;
}

function changeOwn(before: Ruled, { business_rules, ...limits }: PackageRuleChanges) {
  const own_rules = changeBusinessRules(ownRulesOf(before), business_rules);
  return { rules: { ...before.rules, ...changedFields(before.rules, limits) }, own_rules };
}

/** The changes to business rules are to the package's own. It stays on the version of the set that it has. */
export async function changeRules(db: Queryable, before: Ruled, changes: PackageRuleChanges): Promise<Ruled> {
  const { rules, own_rules } = changeOwn(before, changes);
  if (!before.rule_set) return { rules: { ...rules, business_rules: own_rules }, rule_set: null };
  const rule_set = { ...before.rule_set, own_rules };
  const { business_rules } = await getRuleSetVersion(db, rule_set);
  return refuseUnfit(withRuleSet({ rules, rule_set }, { ...rule_set, business_rules }));
}

/** An id takes that set's published version, null leaves the set, and undefined keeps it. */
export async function changeRulesAndSet(
  tx: Transaction,
  before: Ruled,
  changes: PackageRuleChanges,
  ruleSetId: string | null | undefined,
): Promise<Ruled> {
  if (!ruleSetId) return changeRules(tx, ruleSetId === null ? withoutRuleSet(before) : before, changes);
  await holdRuleSet(tx, ruleSetId);
  const { rules, own_rules } = changeOwn(before, changes);
  const changed = {
    rules: { ...rules, business_rules: own_rules },
    rule_set: before.rule_set && { ...before.rule_set, own_rules },
  };
  return refuseUnfit(withRuleSet(changed, await getRuleSet(tx, ruleSetId)));
}

/** An earlier version comes back with the very rules that it had. If their set is gone, they are the package's own. */
export async function restoredRules(tx: Transaction, { rules, rule_set }: Ruled): Promise<Ruled> {
  if (!rule_set) return { rules, rule_set };
  await holdRuleSet(tx, rule_set.rule_set_id);
  return { rules, rule_set: (await findRuleSet(tx, rule_set.rule_set_id)) ? rule_set : null };
}
