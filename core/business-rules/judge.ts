import type { VideoFacts } from './video-facts.ts';
import { conditionsOf, type Condition } from './conditions.ts';
import type { RuleReason } from './reasons.ts';
import type { BusinessRules } from './settings.ts';
import { BUSINESS_RULE_IDS, type BusinessRuleId } from './vocabulary.ts';

export interface RuleResult {
  /** `none` stands in when no rule is enabled, since a stage is passed only if it has a step. */
  rule_id: BusinessRuleId | 'none';
  result: 'pass' | 'reject';
  reason_code: RuleReason;
}

/** Both give one result for each rule tried, in order, ending at the first rejection. */
export interface Judge {
  /** Decides on a listing's facts, passing over rules that cannot decide yet. Null when the details are needed. */
  screen(facts: VideoFacts): RuleResult[] | null;
  /** Final: a rule whose field is still unknown does what its `when_unknown` says. */
  decide(facts: VideoFacts): RuleResult[];
}

interface Rule {
  rule_id: BusinessRuleId;
  conditions: Condition[];
  when_unknown: RuleResult['result'];
}

/** A broken condition settles the rule, whatever else is unknown. */
function apply({ rule_id, conditions, when_unknown }: Rule, facts: VideoFacts): [RuleResult, isCertain: boolean] {
  let unknown: RuleReason | undefined;
  for (const condition of conditions) {
    const holds = condition.holds(facts);
    if (holds === false) return [{ rule_id, result: 'reject', reason_code: condition.broken }, true];
    if (holds === null) unknown ??= condition.unknown;
  }
  if (unknown) return [{ rule_id, result: when_unknown, reason_code: unknown }, false];
  return [{ rule_id, result: 'pass', reason_code: 'RULE_MET' }, true];
}

/** Throws if an enabled rule has a pattern that could not have been saved. */
export function compileRules(settings: BusinessRules): Judge {
  const rules = BUSINESS_RULE_IDS.filter((id) => settings[id].enabled).map((rule_id): Rule => {
    const rule = settings[rule_id];
    return { rule_id, conditions: conditionsOf(rule_id, rule), when_unknown: rule.when_unknown };
  });
  if (rules.length === 0) {
    const pass = (): RuleResult[] => [{ rule_id: 'none', result: 'pass', reason_code: 'NO_RULES_ENABLED' }];
    return { screen: pass, decide: pass };
  }

  return {
    screen(facts) {
      const results: RuleResult[] = [];
      for (const rule of rules) {
        const [result, isCertain] = apply(rule, facts);
        if (!isCertain) continue;
        results.push(result);
        if (result.result === 'reject') return results;
      }
      return results.length === rules.length ? results : null;
    },
    decide(facts) {
      const results: RuleResult[] = [];
      for (const rule of rules) {
        const [result] = apply(rule, facts);
        results.push(result);
        if (result.result === 'reject') break;
      }
      return results;
    },
  };
}
