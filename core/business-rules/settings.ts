import { z } from 'zod';
import { refusedAs } from '../faults.ts';
import { isStorable } from '../text.ts';
import { AVAILABILITIES } from './video-facts.ts';
import { BOUNDS, LANGUAGE_TAG, MAX_LANGUAGES, SEARCHED_FIELDS, TEXT_LIMITS } from './vocabulary.ts';

const entry = (maxLength: number) =>
  z
    .string()
    .max(maxLength)
    .regex(/\S/, 'Must not be blank')
    .refine(isStorable, refusedAs('BROKEN_TEXT', 'Must be well-formed text without NUL'));
const bound = ([min, max]: readonly [number, number], meaning: string) =>
  z.int().min(min).max(max).nullable().describe(`${meaning}; null for no limit`);

const common = {
  enabled: z.boolean(),
  when_unknown: z.enum(['pass', 'reject']).describe('What becomes of a video when a field that is needed is unknown'),
};

const textRule = {
  ...common,
  words: z.array(entry(TEXT_LIMITS.wordLength)).max(TEXT_LIMITS.words).describe('Words or phrases, in any case'),
  patterns: z.array(entry(TEXT_LIMITS.patternLength)).max(TEXT_LIMITS.patterns).describe('RE2 regular expressions'),
  search_in: z.array(z.enum(SEARCHED_FIELDS)).min(1).max(SEARCHED_FIELDS.length),
};

const shapes = {
  blacklist: textRule,
  game_exclusion: textRule,
  quality: {
    ...common,
    min_resolution: bound(BOUNDS.min_resolution, "Pixels on the picture's shorter side"),
    min_duration_seconds: bound(BOUNDS.min_duration_seconds, 'The shortest that passes'),
    max_duration_seconds: bound(BOUNDS.max_duration_seconds, 'The longest that passes'),
  },
  popularity: {
    ...common,
    min_views: bound(BOUNDS.min_views, 'The fewest views that pass'),
    min_likes: bound(BOUNDS.min_likes, 'The fewest likes that pass'),
  },
  language: {
    ...common,
    languages: z
      .array(z.string().regex(LANGUAGE_TAG, 'Must be a language tag, such as en or zh-Hans'))
      .min(1)
      .max(MAX_LANGUAGES)
      .describe('Tags that pass; `zh` covers `zh-Hans`'),
  },
  year: {
    ...common,
    from_year: bound(BOUNDS.from_year, 'The first year of publication that passes, in UTC'),
    to_year: bound(BOUNDS.to_year, 'The last year of publication that passes, in UTC'),
  },
  access: {
    ...common,
    availabilities: z.array(z.enum(AVAILABILITIES)).min(1).max(AVAILABILITIES.length).describe('Those that pass'),
    reject_age_restricted: z.boolean(),
    reject_live: z.boolean().describe('Rejects streams that are live now or yet to start'),
  },
};

export const businessRulesSchema = z.object({
  blacklist: z.object(shapes.blacklist),
  game_exclusion: z.object(shapes.game_exclusion),
  quality: z.object(shapes.quality),
  popularity: z.object(shapes.popularity),
  language: z.object(shapes.language),
  year: z.object(shapes.year),
  access: z.object(shapes.access),
});
export type BusinessRules = z.infer<typeof businessRulesSchema>;
export type TextRule = BusinessRules['blacklist'];

const someOf = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial();

export const businessRuleChangesSchema = someOf({
  blacklist: someOf(shapes.blacklist),
  game_exclusion: someOf(shapes.game_exclusion),
  quality: someOf(shapes.quality),
  popularity: someOf(shapes.popularity),
  language: someOf(shapes.language),
  year: someOf(shapes.year),
  access: someOf(shapes.access),
});

const off = { enabled: false, when_unknown: 'pass' } as const;

/** Every rule is off. The settings are where an operator starts from on switching one on. */
export const DEFAULT_BUSINESS_RULES: BusinessRules = {
  blacklist: { ...off, words: [], patterns: [], search_in: ['title'] },
  game_exclusion: {
    ...off,
    // Not "game" or "FIFA": real matches are called that too.
    words: ['gameplay', 'gaming', 'esports', 'efootball', 'ea fc', 'ps5', 'xbox', '电竞', '手游', '游戏实况'],
    patterns: ['\\b2k\\d\\d\\b', 'nba ?2k'],
    search_in: ['title'],
  },
  quality: { ...off, min_resolution: 720, min_duration_seconds: null, max_duration_seconds: null },
  popularity: { ...off, min_views: 1000, min_likes: null },
  language: { ...off, languages: ['zh', 'en'] },
  year: { ...off, from_year: null, to_year: null },
  access: { ...off, availabilities: ['public', 'unlisted'], reject_age_restricted: true, reject_live: true },
};
