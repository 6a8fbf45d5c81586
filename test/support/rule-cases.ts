// Random videos and business rules, with few distinct values so that limits are often met exactly.
import fc from 'fast-check';
import { SEARCHED_FIELDS } from '../../core/business-rules/vocabulary.ts';

const oneOf = fc.constantFrom;
const phrase = fc
  .array(oneOf('dunk', 'final', 'alphabet', 'betting', '集锦', 'Bet', '体育博彩', 'odds 7'), {
    minLength: 1,
    maxLength: 2,
  })
  .map((words) => words.join(' '));
/** The phrase lies across the place where earlier workers cut a title, or where the store cuts a text. */
const longText = fc
  .tuple(oneOf(300, 5000), fc.integer({ min: -9, max: 1 }), phrase)
  .map(([cut, shift, words]) => `${'z'.repeat(cut + shift - 1)} ${words} end`);
const text = fc.oneof({ arbitrary: phrase, weight: 3 }, longText);

export const VIDEO_VALUES = {
  title: text,
  author: text,
  author_id: phrase,
  description: text,
  tags: fc.array(text, { maxLength: 2 }),
  categories: fc.array(phrase, { maxLength: 1 }),
  width: oneOf(719, 720, 1920),
  height: oneOf(480, 720, 1080),
  duration_seconds: oneOf(0, 59.5, 60, 600, 601),
  view_count: oneOf(0, 999, 1000, 5e12),
  like_count: oneOf(0, 10, 500),
  language: oneOf('en', 'zh_Hans', 'ja'),
  published_at: oneOf('2022-06-01T00:00:00Z', '2024-01-01T07:59:00+08:00', '2024-01-01T00:00:00Z'),
  availability: oneOf('public', 'public', 'private'),
  age_limit: oneOf(0, 0, 18),
  is_live: oneOf(false, false, true),
};

const rule = (settings) =>
  fc.record({ enabled: oneOf(true, false, false), when_unknown: oneOf('pass', 'reject'), ...settings });
const textRule = rule({
  words: fc.subarray(['bet', '博彩']),
  patterns: fc.subarray(['odds \\d', 'bet$', '[^\\x00-\\x7f]$'], { maxLength: 1 }),
  search_in: fc.subarray([...SEARCHED_FIELDS], { minLength: 1, maxLength: 3 }),
});

export const anyRules = fc.record({
  blacklist: textRule,
  game_exclusion: textRule,
  quality: rule({
    min_resolution: oneOf(null, 720),
    min_duration_seconds: oneOf(null, 60),
    max_duration_seconds: oneOf(null, 60, 600),
  }),
  popularity: rule({ min_views: oneOf(null, 1000), min_likes: oneOf(null, 10) }),
  language: rule({ languages: fc.subarray(['zh', 'en'], { minLength: 1 }) }),
  year: rule({ from_year: oneOf(null, 2023), to_year: oneOf(null, 2023) }),
  access: rule({ availabilities: oneOf(['public']), reject_age_restricted: fc.boolean(), reject_live: fc.boolean() }),
});
