// Kept apart from the schemas, so that the dashboard can use these without zod.

/** In the order in which they are tried. */
export const BUSINESS_RULE_IDS = [
  'blacklist',
  'game_exclusion',
  'quality',
  'popularity',
  'language',
  'year',
  'access',
] as const;
export type BusinessRuleId = (typeof BUSINESS_RULE_IDS)[number];

export const SEARCHED_FIELDS = ['title', 'author', 'author_id', 'description', 'tags', 'categories'] as const;
export type SearchedField = (typeof SEARCHED_FIELDS)[number];

export const TEXT_LIMITS = {
  words: 500,
  wordLength: 100,
  patterns: 20,
  patternLength: 200,
  /** Instructions that the patterns of one rule may compile to, which bounds the work for each character. */
  programSize: 2000,
  searchedLength: 5000,
} as const;

export const MAX_LANGUAGES = 50;
export const LANGUAGE_TAG = /^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8}){0,3}$/;

/** The lowest and highest value of each numeric setting. */
export const BOUNDS = {
  min_resolution: [1, 10_000],
  min_duration_seconds: [1, 1_000_000],
  max_duration_seconds: [1, 1_000_000],
  min_views: [1, 1e12],
  min_likes: [1, 1e12],
  from_year: [1900, 2200],
  to_year: [1900, 2200],
} as const;
export type Bound = keyof typeof BOUNDS;

export const PASS_REASONS = ['RULE_MET', 'NO_RULES_ENABLED'] as const;

export const REJECT_REASONS = [
  'BLACKLISTED',
  'GAME_CONTENT',
  'LOW_RESOLUTION',
  'TOO_SHORT',
  'TOO_LONG',
  'TOO_FEW_VIEWS',
  'TOO_FEW_LIKES',
  'OTHER_LANGUAGE',
  'TOO_OLD',
  'TOO_NEW',
  'RESTRICTED_ACCESS',
  'AGE_RESTRICTED',
  'LIVE_STREAM',
] as const;
export type RejectReason = (typeof REJECT_REASONS)[number];

/** These go with a pass or a rejection, as the rule's `when_unknown` says. */
export const UNKNOWN_REASONS = [
  'TEXT_UNKNOWN',
  'RESOLUTION_UNKNOWN',
  'DURATION_UNKNOWN',
  'VIEWS_UNKNOWN',
  'LIKES_UNKNOWN',
  'LANGUAGE_UNKNOWN',
  'YEAR_UNKNOWN',
  'ACCESS_UNKNOWN',
] as const;
export type UnknownReason = (typeof UNKNOWN_REASONS)[number];

export const RULE_REASONS = [...PASS_REASONS, ...REJECT_REASONS, ...UNKNOWN_REASONS] as const;
export type RuleReason = (typeof RULE_REASONS)[number];
