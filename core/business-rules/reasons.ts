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
