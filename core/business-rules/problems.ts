import { findPatternProblem, type PatternProblem } from './patterns.ts';
import type { BusinessRules } from './settings.ts';
import { BUSINESS_RULE_IDS } from './vocabulary.ts';

export interface RuleProblem {
  /** As a request names it, such as `rules.business_rules.year.to_year`. */
  field: string;
  code: PatternProblem['code'] | 'RANGE_REVERSED';
  reason: string;
  /** The pattern at fault. */
  entry?: string;
}

type AnyRule = BusinessRules[keyof BusinessRules];

/** The setting that is the upper end of a range, if it is under the lower end. */
export function findReversedRange(rule: AnyRule): 'max_duration_seconds' | 'to_year' | undefined {
  const isReversed = (low: number | null, high: number | null) => low !== null && high !== null && low > high;
  if ('to_year' in rule) return isReversed(rule.from_year, rule.to_year) ? 'to_year' : undefined;
  if (!('max_duration_seconds' in rule)) return undefined;
  return isReversed(rule.min_duration_seconds, rule.max_duration_seconds) ? 'max_duration_seconds' : undefined;
}

/** What the schema cannot see. A rule that is off is checked too, so that switching it on is always safe. */
export function findRuleProblems(rules: BusinessRules): RuleProblem[] {
  return BUSINESS_RULE_IDS.flatMap((id): RuleProblem[] => {
    const rule = rules[id];
    const path = `rules.business_rules.${id}`;
    const patterns = 'patterns' in rule ? rule.patterns : [];
    const problem = findPatternProblem(patterns);
    if (problem) {
      const { index, code, message } = problem;
      return [{ field: `${path}.patterns.${index}`, code, reason: message, entry: patterns[index] }];
    }
    const end = findReversedRange(rule);
    const reason = 'The end of the range is under its start, so no video could pass.';
    return end ? [{ field: `${path}.${end}`, code: 'RANGE_REVERSED', reason }] : [];
  });
}
