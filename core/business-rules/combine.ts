// How a package's own rules and those of its rule set become the one set of rules that it is judged by.
import type { BusinessRules, TextRule } from './settings.ts';
import { BUSINESS_RULE_IDS, type BusinessRuleId } from './vocabulary.ts';

type Rule = BusinessRules[BusinessRuleId];

const mapRules = (ruleOf: (id: BusinessRuleId) => Rule) =>
  Object.fromEntries(BUSINESS_RULE_IDS.map((id) => [id, ruleOf(id)])) as BusinessRules;

const union = <Item>(first: Item[], second: Item[]) => [...new Set([...first, ...second])];
const without = <Item>(items: Item[], others: Item[]) => items.filter((item) => !others.includes(item));

function joinText(shared: TextRule, own: TextRule): TextRule {
  return {
    enabled: true,
    when_unknown: shared.when_unknown === 'reject' ? 'reject' : own.when_unknown,
    words: union(shared.words, own.words),
    patterns: union(shared.patterns, own.patterns),
    search_in: union(shared.search_in, own.search_in),
  };
}

function combine(shared: Rule, own: Rule): Rule {
  if (!shared.enabled) return own;
  if (!own.enabled) return shared;
  return 'words' in shared && 'words' in own ? joinText(shared, own) : own;
}

/** Where both have a rule on, words add up. Any other rule of the package's own takes the place of the set's. */
export const combineRules = (shared: BusinessRules, own: BusinessRules): BusinessRules =>
  mapRules((id) => combine(shared[id], own[id]));

/** The set's rules that do not apply, because the package has its own. */
export const replacedRules = (shared: BusinessRules, own: BusinessRules): BusinessRuleId[] =>
  BUSINESS_RULE_IDS.filter((id) => shared[id].enabled && own[id].enabled && !('words' in own[id]));

/** Neither the order of settings counts, nor that of a list. */
const contentOf = (rule: Rule) =>
  JSON.stringify(
    Object.entries(rule)
      .toSorted(([a], [b]) => a.localeCompare(b))
      .map(([, value]): unknown => (Array.isArray(value) ? value.toSorted() : value)),
  );

function trim(shared: Rule, own: Rule): Rule {
  if (!shared.enabled || !own.enabled) return own;
  const rest =
    'words' in shared && 'words' in own
      ? { ...own, words: without(own.words, shared.words), patterns: without(own.patterns, shared.patterns) }
      : own;
  return { ...rest, enabled: contentOf(combine(shared, own)) !== contentOf(shared) };
}

/** Own rules, less what the set says too. A copy that was left would hide the set's later changes. */
export const withoutShared = (shared: BusinessRules, own: BusinessRules): BusinessRules =>
  mapRules((id) => trim(shared[id], own[id]));
