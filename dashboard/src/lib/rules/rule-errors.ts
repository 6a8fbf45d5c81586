import { findPatternProblem } from '$core/business-rules/patterns';
import { findReversedRange } from '$core/business-rules/problems';
import type { BusinessRules } from '$core/business-rules/settings';
import { BOUNDS, LANGUAGE_TAG, MAX_LANGUAGES, TEXT_LIMITS, type Bound } from '$core/business-rules/vocabulary';
import { ruleErrors } from '$lib/messages/rule-settings';
import type { BusinessRule, RuleSetting } from '$lib/packages/business-rule-text';

export type RuleErrors = Partial<Record<RuleSetting, string>>;

export const boundsOf = (rule: BusinessRule): [Bound, number | null][] =>
  Object.entries(rule).filter((entry): entry is [Bound, number | null] => entry[0] in BOUNDS);

function listError(entries: string[], maxCount: number, maxLength: number): string | undefined {
  if (entries.length > maxCount) return ruleErrors.tooMany({ max: maxCount });
  const long = entries.find((entry) => entry.length > maxLength);
  return long && ruleErrors.tooLong({ entry: long.slice(0, 20), max: maxLength });
}

function patternError(patterns: string[]): string | undefined {
  const problem = findPatternProblem(patterns);
  return problem && ruleErrors[problem.code]({ entry: patterns[problem.index] ?? '' });
}

function languageError(tags: string[]): string | undefined {
  if (tags.length > MAX_LANGUAGES) return ruleErrors.tooMany({ max: MAX_LANGUAGES });
  const entry = tags.find((tag) => !LANGUAGE_TAG.test(tag));
  return entry ? ruleErrors.notLanguage({ entry }) : emptyError(tags);
}

const emptyError = (chosen: string[]) => (chosen.length === 0 ? ruleErrors.chooseOne() : undefined);

/** What the server would refuse, found while it is typed and worded in the page's language. */
export function errorsOf(rule: BusinessRule): RuleErrors {
  const errors: RuleErrors = {};
  if ('words' in rule) {
    const { words, wordLength, patterns, patternLength } = TEXT_LIMITS;
    errors.words = listError(rule.words, words, wordLength);
    errors.patterns = listError(rule.patterns, patterns, patternLength) ?? patternError(rule.patterns);
    errors.search_in = emptyError(rule.search_in);
  }
  if ('languages' in rule) errors.languages = languageError(rule.languages);
  if ('availabilities' in rule) errors.availabilities = emptyError(rule.availabilities);
  const end = findReversedRange(rule);
  if (end) errors[end] = ruleErrors.RANGE_REVERSED();
  for (const [setting, value] of boundsOf(rule)) {
    const [min, max] = BOUNDS[setting];
    if (value === null || (Number.isInteger(value) && value >= min && value <= max)) continue;
    errors[setting] = ruleErrors.outOfRange({ min, max });
  }
  return errors;
}

export const hasErrors = (errors: RuleErrors): boolean => Object.values(errors).some(Boolean);

export const isAnyFaulty = (rules: BusinessRules): boolean =>
  Object.values(rules).some((rule) => hasErrors(errorsOf(rule)));
