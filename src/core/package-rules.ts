import { z } from 'zod';

/** The rules that are versioned with a package and handed to a worker with each task. */
export const packageRulesSchema = z.object({
  low_yield_threshold: z.int().min(0).max(5000).default(5).describe('A run under this moves one step slower'),
  high_yield_threshold: z.int().min(0).max(5000).default(20).describe('A run over this moves one step faster'),
  max_retries: z.int().min(0).max(10).default(3).describe('Further attempts after a failed or expired run'),
  min_ingest_rate: z.number().min(0).max(1).default(0.05).describe('A package under this needs attention'),
});
export type PackageRules = z.infer<typeof packageRulesSchema>;

export const DEFAULT_RULES: PackageRules = packageRulesSchema.parse({});
