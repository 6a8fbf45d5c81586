import { z } from 'zod';
import { businessRuleChangesSchema, businessRulesSchema, DEFAULT_BUSINESS_RULES } from './business-rules/settings.ts';

export const SEARCH_MODES = ['new', 'relevance'] as const;
export type SearchMode = (typeof SEARCH_MODES)[number];

const limits = {
  low_yield_threshold: z.int().min(0).max(5000).describe('A run under this moves one step slower'),
  high_yield_threshold: z.int().min(0).max(5000).describe('A run over this moves one step faster'),
  max_retries: z.int().min(0).max(10).describe('Further attempts after a failed or expired run'),
  min_ingest_rate: z.number().min(0).max(1).describe('A package under this needs attention'),
  listing_limit: z.int().min(1).max(5000).describe("The most candidates of a search, or of an account's first run"),
  search_mode: z.enum(SEARCH_MODES).describe('Whether a repeated search looks for new videos, or ranks all time'),
};

/** What stored rules mean when they lack these keys. Changing it would change published versions. */
export const IMPLIED_RULES = {
  listing_limit: 100,
  search_mode: 'new',
  business_rules: DEFAULT_BUSINESS_RULES,
} as const;

/** The rules that are versioned with a package and handed to a worker with each task. */
export const packageRulesSchema = z.object({
  ...limits,
  listing_limit: limits.listing_limit.default(IMPLIED_RULES.listing_limit),
  search_mode: limits.search_mode.default(IMPLIED_RULES.search_mode),
  business_rules: businessRulesSchema.default(IMPLIED_RULES.business_rules),
});
export type PackageRules = z.infer<typeof packageRulesSchema>;

/** Strict, so that a misspelt rule is refused instead of being published as no change. */
export const packageRuleChangesSchema = z
  .strictObject({ ...limits, business_rules: businessRuleChangesSchema })
  .partial();
export type PackageRuleChanges = z.infer<typeof packageRuleChangesSchema>;

export const DEFAULT_RULES: PackageRules = {
  low_yield_threshold: 5,
  high_yield_threshold: 20,
  max_retries: 3,
  min_ingest_rate: 0.05,
  ...IMPLIED_RULES,
};

/** Stored rules with the defaults for what they lack. A response needs this: encoding applies no schema default. */
export const completeRules = (stored: z.input<typeof packageRulesSchema>): PackageRules => ({
  ...stored,
  listing_limit: stored.listing_limit ?? IMPLIED_RULES.listing_limit,
  search_mode: stored.search_mode ?? IMPLIED_RULES.search_mode,
  business_rules: stored.business_rules ?? IMPLIED_RULES.business_rules,
});
