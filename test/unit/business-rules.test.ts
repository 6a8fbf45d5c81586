import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileRules } from '../../core/business-rules/judge.ts';
import { findPatternProblem } from '../../core/business-rules/patterns.ts';
import { compileForRecords } from '../../core/business-rules/recorded.ts';
import { businessRulesSchema, DEFAULT_BUSINESS_RULES } from '../../core/business-rules/settings.ts';
import { BUSINESS_RULE_IDS, SEARCHED_FIELDS } from '../../core/business-rules/vocabulary.ts';
import { DEFAULT_RULES, packageRulesSchema } from '../../core/package-rules.ts';
import { knownVideoFields } from '../../core/video-fields.ts';
import { anyRules, VIDEO_VALUES } from '../support/rule-cases.ts';

function judgeOf(changes) {
  const rules = structuredClone(DEFAULT_BUSINESS_RULES);
  for (const [id, settings] of Object.entries(changes)) Object.assign(rules[id], { enabled: true }, settings);
  return compileRules(businessRulesSchema.parse(rules));
}
const told = (results) => results?.map((step) => `${step.rule_id} ${step.result} ${step.reason_code}`) ?? null;
const isListed = (blacklist, title) => judgeOf({ blacklist }).decide({ title })[0].result === 'reject';
const dated = (published_at) => ({ published_at });
const OPEN = { availability: 'public', age_limit: 0, is_live: false };
const DURATION = { min_resolution: null, min_duration_seconds: 10, max_duration_seconds: 60 };

describe.each([
  ['blacklist', { words: ['bet'] }, { title: 'Better' }, { title: 'Bet!' }, 'BLACKLISTED', 'TEXT'],
  ['game_exclusion', {}, { title: 'FIFA final, full game' }, { title: 'NBA2K25 dunks' }, 'GAME_CONTENT', 'TEXT'],
  ['quality', {}, { width: 1280, height: 720 }, { width: 719, height: 1280 }, 'LOW_RESOLUTION', 'RESOLUTION'],
  ['quality', DURATION, { duration_seconds: 10 }, { duration_seconds: 9.9 }, 'TOO_SHORT', 'DURATION'],
  ['quality', DURATION, { duration_seconds: 60 }, { duration_seconds: 61 }, 'TOO_LONG', 'DURATION'],
  ['popularity', {}, { view_count: 1000 }, { view_count: 0 }, 'TOO_FEW_VIEWS', 'VIEWS'],
  ['popularity', { min_views: null, min_likes: 5 }, { like_count: 5 }, { like_count: 4 }, 'TOO_FEW_LIKES', 'LIKES'],
  ['language', {}, { language: 'ZH_Hans' }, { language: 'enm' }, 'OTHER_LANGUAGE', 'LANGUAGE'],
  ['year', { from_year: 2024 }, dated('2024-01-01T00:00:00Z'), dated('2024-01-01T07:00:00+08:00'), 'TOO_OLD', 'YEAR'],
  ['year', { to_year: 2024 }, dated('2024-12-31T23:59:59Z'), dated('2025-01-01T00:00:00Z'), 'TOO_NEW', 'YEAR'],
  ['access', {}, OPEN, { availability: 'private' }, 'RESTRICTED_ACCESS', 'ACCESS'],
  ['access', {}, OPEN, { age_limit: 18 }, 'AGE_RESTRICTED', 'ACCESS'],
  ['access', {}, OPEN, { is_live: true }, 'LIVE_STREAM', 'ACCESS'],
])('%s %j', (id, settings, good, bad, reason, field) => {
  it.each(['pass', 'reject'])(`rejects as ${reason}, and can %s what is unknown`, (when_unknown) => {
    const judge = judgeOf({ [id]: { ...settings, when_unknown } });
    for (const decide of [judge.screen, judge.decide]) {
      expect(told(decide(good))).toEqual([`${id} pass RULE_MET`]);
      expect(told(decide(bad))).toEqual([`${id} reject ${reason}`]);
    }
    for (const unknown of [{}, Object.fromEntries(Object.keys(good).map((name) => [name, null]))]) {
      expect(judge.screen(unknown)).toBeNull();
      expect(told(judge.decide(unknown))).toEqual([`${id} ${when_unknown} ${field}_UNKNOWN`]);
    }
  });
});

describe('a judge', () => {
  it('passes with one step under rules that name no business rule', () => {
    const rules = { low_yield_threshold: 5, high_yield_threshold: 20, max_retries: 3, min_ingest_rate: 0.05 };
    expect(packageRulesSchema.parse(rules)).toEqual(DEFAULT_RULES);
    expect(told(judgeOf({}).screen({}))).toEqual(['none pass NO_RULES_ENABLED']);
    expect(told(judgeOf({}).decide({}))).toEqual(['none pass NO_RULES_ENABLED']);
  });

  it('tries the rules in order, up to the first rejection', () => {
    const judge = judgeOf(Object.fromEntries(BUSINESS_RULE_IDS.map((id) => [id, {}])));
    const order = judge.decide({}).map((step) => step.rule_id);
    expect(order.join(' ')).toBe('blacklist game_exclusion quality popularity language year access');
    const facts = { title: 'Dunks', view_count: 3, language: 'fr' };
    const [first, second] = ['blacklist pass RULE_MET', 'game_exclusion pass RULE_MET'];
    const last = 'popularity reject TOO_FEW_VIEWS';
    expect(told(judge.decide(facts))).toEqual([first, second, 'quality pass RESOLUTION_UNKNOWN', last]);
    expect(told(judge.screen(facts))).toEqual([first, second, last]);
  });

  it('asks for details only for the fields that are searched', () => {
    const deep = judgeOf({ blacklist: { words: ['free bet'], search_in: ['title', 'tags'] } });
    expect(deep.screen({ title: 'Dunks' })).toBeNull();
    expect(told(deep.screen({ title: 'Free bet' }))).toEqual(['blacklist reject BLACKLISTED']);
    expect(told(deep.screen({ title: 'Dunks', tags: ['x', 'free bet'] }))).toEqual(['blacklist reject BLACKLISTED']);
    expect(told(deep.screen({ title: 'Dunks', tags: ['free', 'bet'] }))).toEqual(['blacklist pass RULE_MET']);
    const shallow = judgeOf({ blacklist: { words: ['bet'] } });
    expect(told(shallow.screen({ title: 'Dunks', description: 'bet' }))).toEqual(['blacklist pass RULE_MET']);
  });

  it('never screens a video otherwise than it would decide with more facts', () => {
    const text = fc.constantFrom('dunks', 'rally', 'goal', 'bet', 'gameplay');
    const values = {
      ...Object.fromEntries(['title', 'author', 'author_id', 'description'].map((name) => [name, text])),
      tags: fc.array(text, { maxLength: 2 }),
      categories: fc.array(text, { maxLength: 2 }),
      ...Object.fromEntries(['width', 'height', 'view_count'].map((name) => [name, fc.constantFrom(5, 1080, 1920)])),
      duration_seconds: fc.constantFrom(5, 30, 40, 90),
      language: fc.constantFrom('en', 'zh-Hans', 'fr', 'und'),
      published_at: fc.constantFrom('2020-05-01T00:00:00Z', '2025-05-01T00:00:00Z'),
      availability: fc.constantFrom('public', 'unlisted', 'private'),
      age_limit: fc.constantFrom(0, 0, 18),
      is_live: fc.boolean(),
    };
    const facts = fc.record(values, { requiredKeys: [] });
    const rule = (settings = {}) =>
      fc.record({ enabled: fc.boolean(), when_unknown: fc.constantFrom('pass', 'reject'), ...settings });
    const search_in = fc.subarray([...SEARCHED_FIELDS], { minLength: 1, maxLength: 2 });
    const rules = fc.record({
      blacklist: rule({ words: fc.constant(['bet']), search_in }),
      game_exclusion: rule({ search_in }),
      quality: rule({ max_duration_seconds: fc.constantFrom(null, 60) }),
      popularity: rule(),
      language: rule(),
      year: rule({ from_year: fc.constantFrom(null, 2024) }),
      access: rule({ reject_live: fc.boolean() }),
    });
    const seen = new Set();
    const agrees = fc.property(rules, facts, facts, (changes, listed, details) => {
      const judge = judgeOf(changes);
      const screened = judge.screen(listed)?.at(-1).result;
      seen.add(screened);
      return !screened || screened === judge.decide({ ...details, ...listed }).at(-1).result;
    });
    fc.assert(agrees, { seed: 1, numRuns: 1000 });
    expect(seen).toEqual(new Set(['pass', 'reject', undefined]));
  });
});

describe('words', () => {
  it.each([
    ['bet', 'alphabet, then a BET', true],
    ['bet', 'alphabet betting', false],
    ['cafe', 'cafe\u0301', false],
    ['nba', '看ＮＢＡ集锦', true],
    ['博彩', '体育博\u200b彩推荐', true],
    ['게임', '게임을 하다', true],
    ['ставка', 'доставка', false],
    ['Fußball', 'FUSSBALL', true],
    ['istanbul', 'İSTANBUL', true],
    ['free bet', '𝐅𝐫𝐞𝐞\n  bet', true],
    ['a.c', 'abc', false],
    ['#ad', 'dunks#ad', true],
    ['\u200b', 'anything', false],
  ])('%j in %j: %s', (word, title, isFound) => {
    expect(isListed({ words: [word] }, title)).toBe(isFound);
  });

  it('are looked for in the first 5,000 characters', () => {
    expect(isListed({ words: ['彩'] }, `${'球'.repeat(4999)}彩`)).toBe(true);
    expect(isListed({ words: ['彩'] }, `${'球'.repeat(5000)}彩`)).toBe(false);
  });
});

describe('patterns', () => {
  it('match the text as written and in its plain form', () => {
    expect(isListed({ patterns: ['（广告）'] }, '（广告）球鞋')).toBe(true);
    expect(isListed({ patterns: ['^top \\d+'] }, 'ＴＯＰ １０')).toBe(true);
    expect(isListed({ patterns: ['^top \\d+'] }, 'My top 10')).toBe(false);
  });

  it.each(['(a+)+$', '(a|aa)+$', '^(\\w+\\s?)+$', '(.*a){20}$'])(
    'finish where %s would backtrack for ever',
    (pattern) => {
      expect(isListed({ patterns: [pattern] }, `${'a'.repeat(4000)}!`)).toBe(false);
      expect(isListed({ patterns: [pattern] }, 'a'.repeat(4000))).toBe(true);
    },
  );

  it.each([
    ['(?=a)b', 'PATTERN_UNSUPPORTED'],
    ['(?<!a)b', 'PATTERN_UNSUPPORTED'],
    ['(a)\\1', 'PATTERN_UNSUPPORTED'],
    ['(a', 'PATTERN_UNSUPPORTED'],
    ['(a{1000}){1000}', 'PATTERN_UNSUPPORTED'],
    ['a{1000}b{1000}', 'PATTERNS_TOO_LARGE'],
    ['bet|', 'PATTERN_MATCHES_EVERYTHING'],
  ])('refuse %s as %s', (pattern, code) => {
    expect(findPatternProblem(['^$', pattern])).toMatchObject({ code, index: 1 });
    expect(() => judgeOf({ blacklist: { patterns: [pattern] } })).toThrow(pattern);
  });
});

describe('a record of a video', () => {
  const forgotten = fc.subarray(Object.keys(VIDEO_VALUES), { maxLength: 4 });

  it("gets the worker's verdict on the whole video, or none, however it was cut", () => {
    const results = new Set();
    const agrees = fc.property(
      anyRules,
      fc.record(VIDEO_VALUES),
      forgotten,
      fc.boolean(),
      (rules, video, lost, isOld) => {
        const record = { ...video, ...knownVideoFields(video) };
        if (isOld) for (const field of ['title', 'author']) record[field] = video[field].slice(0, 300);
        for (const field of lost) record[field] = null;

        const verdict = compileForRecords(rules)(record);
        const step = compileRules(rules).decide(video).at(-1);
        results.add(verdict.result);
        if (verdict.result !== 'undecided') expect(verdict.result).toBe(step.result);
        const isWhole = lost.length === 0 && record.title.length !== 300 && record.author.length !== 300;
        if (isWhole) expect(step).toMatchObject(verdict);
      },
    );
    fc.assert(agrees, { seed: 1, numRuns: 500 });
    expect(results.size).toBe(3);
  });

  it.each([
    ['has the word', { words: ['bet'] }, 'bet '.padEnd(300, 'z'), 'reject'],
    ['lacks the word', { words: ['bet'] }, 'z'.repeat(300), 'undecided'],
    ['ends in what may be a longer word', { words: ['bet'] }, ' bet'.padStart(300, 'z'), 'undecided'],
    ['ends as a pattern wants', { patterns: ['bet$'] }, ' bet'.padStart(300, 'z'), 'undecided'],
    ['is ASCII, as a pattern wants', { patterns: ['[^ -~]'] }, 'z'.repeat(300), 'undecided'],
  ])('whose title was cut and %s', (_, settings, title, result) => {
    const blacklist = { ...DEFAULT_BUSINESS_RULES.blacklist, enabled: true, ...settings };
    expect(compileForRecords({ ...DEFAULT_BUSINESS_RULES, blacklist })({ title }).result).toBe(result);
  });
});
