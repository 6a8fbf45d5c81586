import { z } from 'zod';
import { count } from './common.ts';

export const demoSchema = z.object({
  status: z.enum(['absent', 'loading', 'running', 'removing']),
  loaded_days: count.describe('How much of the history is simulated'),
  total_days: count,
  has_real_packages: z.boolean().describe('Whether any package is not a sample'),
});
export type Demo = z.infer<typeof demoSchema>;
