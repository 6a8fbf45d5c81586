import { compilePatterns } from './patterns.ts';
import type { BusinessRules, TextRule } from './settings.ts';
import type { VideoFacts } from './video-facts.ts';
import {
  BUSINESS_RULE_IDS,
  TEXT_LIMITS,
  type BusinessRuleId,
  type RejectReason,
  type RuleReason,
  type UnknownReason,
} from './vocabulary.ts';
import { compileWords, plainForm } from './words.ts';

/** One demand of a rule on one field. */
export interface Condition {
  /** Null when the field is unknown. */
  holds(facts: VideoFacts): boolean | null;
  broken: RejectReason;
  unknown: UnknownReason;
}

type Read<Value> = (facts: VideoFacts) => Value | null | undefined;

function condition<Value>(
  read: Read<Value>,
  accepts: (value: Value) => boolean,
  broken: RejectReason,
  unknown: UnknownReason,
): Condition {
  const holds = (facts: VideoFacts) => {
    const value = read(facts);
    return value === null || value === undefined ? null : accepts(value);
  };
  return { holds, broken, unknown };
}

const atLeast = (limit: number | null, read: Read<number>, broken: RejectReason, unknown: UnknownReason) =>
  limit === null ? [] : [condition(read, (value) => value >= limit, broken, unknown)];
const atMost = (limit: number | null, read: Read<number>, broken: RejectReason, unknown: UnknownReason) =>
  limit === null ? [] : [condition(read, (value) => value <= limit, broken, unknown)];

/** The start of a text, or the first items of a list. One character can have a plain form of 18, so that counts too. */
function searchedPart(value: string | string[]): string[] {
  const parts: string[] = [];
  let room: number = TEXT_LIMITS.searchedLength;
  for (const text of typeof value === 'string' ? [value] : value) {
    let part = '';
    for (const character of text) {
      room -= Math.max(character.length, plainForm(character).length);
      if (room < 0) break;
      part += character;
    }
    parts.push(part);
    if (--room < 0) break;
  }
  return parts;
}

function textConditions({ words, patterns, search_in }: TextRule, broken: RejectReason): Condition[] {
  if (words.length + patterns.length === 0) return [];
  const hasWord = compileWords(words);
  const hasPattern = compilePatterns(patterns);
  const isClean = (value: string | string[]) => !searchedPart(value).some((text) => hasWord(text) || hasPattern(text));
  return search_in.map((field) => condition((facts) => facts[field], isClean, broken, 'TEXT_UNKNOWN'));
}

const duration: Read<number> = (facts) => facts.duration_seconds;
export const year: Read<number> = (facts) =>
  facts.published_at ? new Date(facts.published_at).getUTCFullYear() : null;

export function language(facts: VideoFacts): string | null {
  const tag = facts.language?.trim().toLowerCase().replaceAll('_', '-');
  return !tag || tag === 'und' ? null : tag;
}

const CONDITIONS: { [Id in BusinessRuleId]: (rule: BusinessRules[Id]) => Condition[] } = {
  blacklist: (rule) => textConditions(rule, 'BLACKLISTED'),
  game_exclusion: (rule) => textConditions(rule, 'GAME_CONTENT'),
  quality: (rule) => [
    ...atLeast(rule.min_resolution, (facts) => facts.height, 'LOW_RESOLUTION', 'RESOLUTION_UNKNOWN'),
    ...atLeast(rule.min_resolution, (facts) => facts.width, 'LOW_RESOLUTION', 'RESOLUTION_UNKNOWN'),
    ...atLeast(rule.min_duration_seconds, duration, 'TOO_SHORT', 'DURATION_UNKNOWN'),
    ...atMost(rule.max_duration_seconds, duration, 'TOO_LONG', 'DURATION_UNKNOWN'),
  ],
  popularity: (rule) => [
    ...atLeast(rule.min_views, (facts) => facts.view_count, 'TOO_FEW_VIEWS', 'VIEWS_UNKNOWN'),
    ...atLeast(rule.min_likes, (facts) => facts.like_count, 'TOO_FEW_LIKES', 'LIKES_UNKNOWN'),
  ],
  language: ({ languages }) => {
    const isWanted = (tag: string) => languages.some((wanted) => `${tag}-`.startsWith(`${wanted.toLowerCase()}-`));
    return [condition(language, isWanted, 'OTHER_LANGUAGE', 'LANGUAGE_UNKNOWN')];
  },
  year: (rule) => [
    ...atLeast(rule.from_year, year, 'TOO_OLD', 'YEAR_UNKNOWN'),
    ...atMost(rule.to_year, year, 'TOO_NEW', 'YEAR_UNKNOWN'),
  ],
  access: ({ availabilities, reject_age_restricted, reject_live }) => {
    const isOpen: Read<boolean> = ({ availability }) => availability && availabilities.includes(availability);
    const isLive: Read<boolean> = (facts) => facts.is_live;
    return [
      condition(isOpen, Boolean, 'RESTRICTED_ACCESS', 'ACCESS_UNKNOWN'),
      ...atMost(reject_age_restricted ? 0 : null, (facts) => facts.age_limit, 'AGE_RESTRICTED', 'ACCESS_UNKNOWN'),
      ...(reject_live ? [condition(isLive, (live) => !live, 'LIVE_STREAM', 'ACCESS_UNKNOWN')] : []),
    ];
  },
};

/** A setting that is not used makes no condition, so its field is never asked for. */
export const conditionsOf = <Id extends BusinessRuleId>(id: Id, rule: BusinessRules[Id]): Condition[] =>
  CONDITIONS[id](rule);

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
