// Judging a video by what was recorded of it, which may be less than the worker could have learnt.
import type { RuleExample } from '../contracts/rule-preview.ts';
import { READ_FIELD } from './distribution.ts';
import { compileRules, conditionsOf } from './judge.ts';
import { compilePatterns } from './patterns.ts';
import { DEFAULT_BUSINESS_RULES, type BusinessRules, type TextRule } from './settings.ts';
import type { VideoFacts } from './video-facts.ts';
import { BUSINESS_RULE_IDS, type BusinessRuleId, type RuleReason } from './vocabulary.ts';
import { compileWords } from './words.ts';

export type JudgedField = Exclude<keyof VideoFacts, 'url' | 'thumbnail_url' | 'attributes'>;

const FIELDS_OF_RULE = {
  quality: ['width', 'height', 'duration_seconds'],
  popularity: ['view_count', 'like_count'],
  language: ['language'],
  year: ['published_at'],
  access: ['availability', 'age_limit', 'is_live'],
} as const;

/** What all the rules read, texts aside. */
export const MEASURED_FIELDS = Object.values(FIELDS_OF_RULE).flat();

const enabledRules = (rules: BusinessRules) => BUSINESS_RULE_IDS.filter((id) => rules[id].enabled);
const isTextRule = (id: string | null) => id === 'blacklist' || id === 'game_exclusion';

/** All that these rules read of a video. */
export function fieldsReadBy(...ruleSets: BusinessRules[]): JudgedField[] {
  const fields = ruleSets.flatMap((rules) =>
    enabledRules(rules).flatMap((id): readonly JudgedField[] =>
      isTextRule(id) ? rules[id].search_in : FIELDS_OF_RULE[id],
    ),
  );
  return [...new Set(fields)];
}

export type Verdict =
  | { result: 'pass' }
  | { result: 'reject'; rule_id: BusinessRuleId; reason_code: RuleReason }
  /** `isKept` is what `when_unknown` would make of it, if the platform said no more than was recorded. */
  | { result: 'undecided'; rule_id: BusinessRuleId; isKept: boolean };

/** Earlier workers reported only the start of these. Every other text is kept as far as rules read it. */
const CLIPPED_FIELDS = ['title', 'author'] as const;
const CLIPPED_LENGTH = 300;
/** A letter that is in nobody's words. It stands for the rest, so that "game" is not found in a cut "gamete". */
const UNKNOWN_LETTER = 'ǂ';

/** `whole` has only the fields that are known in full. `starts` has the others, if there are any. */
function splitClipped(facts: VideoFacts): { whole: VideoFacts; starts?: VideoFacts } {
  const clipped = CLIPPED_FIELDS.filter((field) => facts[field]?.length === CLIPPED_LENGTH);
  if (clipped.length === 0) return { whole: facts };
  const whole = { ...facts };
  const starts: VideoFacts = { url: facts.url };
  for (const field of clipped) {
    starts[field] = `${facts[field] ?? ''}${UNKNOWN_LETTER}`;
    whole[field] = null;
  }
  return { whole, starts };
}

const compileOne = (rule_id: BusinessRuleId, rule: BusinessRules[BusinessRuleId]) =>
  compileRules({ ...DEFAULT_BUSINESS_RULES, [rule_id]: rule });

/**
 * Gives the worker's verdict wherever the recorded fields settle it. A field that was not recorded is not one that the
 * platform withholds, since the worker reads details only when a rule needs them. So `when_unknown` settles nothing.
 */
export function compileForRecords(rules: BusinessRules): (facts: VideoFacts) => Verdict {
  const judges = enabledRules(rules).map((rule_id) => ({
    rule_id,
    judge: compileOne(rule_id, rules[rule_id]),
    // A word in the start of a text rejects it. A pattern may depend on how the text ends.
    judgeOfStarts: isTextRule(rule_id) ? compileOne(rule_id, { ...rules[rule_id], patterns: [] }) : null,
  }));
  return (facts) => {
    const { whole, starts } = splitClipped(facts);
    let unsettled: BusinessRuleId | undefined;
    let isKept = true;
    for (const { rule_id, judge, judgeOfStarts } of judges) {
      const [step] = judge.screen(whole) ?? [];
      const [stepOfStarts] = (starts && judgeOfStarts?.screen(starts)) ?? [];
      const rejection = [step, stepOfStarts].find((one) => one?.result === 'reject');
      if (rejection) return { result: 'reject', rule_id, reason_code: rejection.reason_code };
      if (step) continue;
      unsettled ??= rule_id;
      // A clipped text was known to the worker, so it does not bring `when_unknown` on.
      if (rules[rule_id].when_unknown === 'reject' && !(starts && judge.screen(facts))) isKept = false;
    }
    return unsettled ? { result: 'undecided', rule_id: unsettled, isKept } : { result: 'pass' };
  };
}

type Fault = Pick<RuleExample, 'field' | 'value'>;
const NO_FAULT: Fault = { field: null, value: null };

const FIELD_OF_REASON = new Map<string | null, keyof typeof READ_FIELD>([
  ['LOW_RESOLUTION', 'resolution'],
  ['TOO_SHORT', 'duration_seconds'],
  ['TOO_LONG', 'duration_seconds'],
  ['TOO_FEW_VIEWS', 'view_count'],
  ['TOO_FEW_LIKES', 'like_count'],
  ['OTHER_LANGUAGE', 'language'],
  ['TOO_OLD', 'year'],
  ['TOO_NEW', 'year'],
  ['RESTRICTED_ACCESS', 'availability'],
] satisfies [RuleReason, keyof typeof READ_FIELD][]);

function foundText(rule: TextRule, facts: VideoFacts): Fault {
  const broken = conditionsOf('blacklist', rule).findIndex((condition) => condition.holds(facts) === false);
  const field = rule.search_in[broken];
  if (!field) return NO_FAULT;
  const texts = [facts[field] ?? []].flat();
  const withWord = texts.find(compileWords(rule.words)) ?? '';
  const value =
    rule.words.find((word) => compileWords([word])(withWord)) ??
    rule.patterns.find((pattern) => texts.some(compilePatterns([pattern])));
  return { field, value: value ?? null };
}

/** The value that a rejection was for. `rules` are those that rejected it, and tell which word a text had. */
export function faultOf(
  { rule_id, reason_code }: Pick<RuleExample, 'rule_id' | 'reason_code'>,
  facts: VideoFacts,
  rules: BusinessRules,
): Fault {
  if (isTextRule(rule_id)) return foundText(rules[rule_id], facts);
  if (reason_code === 'AGE_RESTRICTED') return { field: 'age_limit', value: facts.age_limit ?? null };
  const field = FIELD_OF_REASON.get(reason_code);
  if (!field) return NO_FAULT;
  // One side that is too short rejects a video, even when the other is unknown.
  const oneSide = field === 'resolution' ? (facts.height ?? facts.width) : null;
  return { field, value: READ_FIELD[field](facts) ?? oneSide ?? null };
}
