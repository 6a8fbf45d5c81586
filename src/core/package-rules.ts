import { z } from 'zod';

const rules = {
  low_yield_threshold: z.int().min(0).max(5000).describe('A run under this moves one step slower'),
  high_yield_threshold: z.int().min(0).max(5000).describe('A run over this moves one step faster'),
  max_retries: z.int().min(0).max(10).describe('Further attempts after a failed or expired run'),
  min_ingest_rate: z.number().min(0).max(1).describe('A package under this needs attention'),
};

/** The rules that are versioned with a package and handed to a worker with each task. */
export const packageRulesSchema = z.object(rules);
export type PackageRules = z.infer<typeof packageRulesSchema>;

/** Strict, so that a misspelt rule is refused instead of being published as no change. */
export const packageRuleChangesSchema = z.strictObject(rules).partial();

export const DEFAULT_RULES: PackageRules = {
  low_yield_threshold: 5,
  high_yield_threshold: 20,
  max_retries: 3,
  min_ingest_rate: 0.05,
};
