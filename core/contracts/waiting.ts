import { z } from 'zod';
import { time } from './common.ts';

/** Of several that hold, the first is given. `queue` is none of the others: its turn has not come. */
export const WAIT_REASONS = ['paused', 'cooldown', 'retry_delay', 'budget', 'no_worker', 'queue'] as const;
export type WaitReason = (typeof WAIT_REASONS)[number];

export const waitSchema = z.object({
  wait_reason: z.enum(WAIT_REASONS).nullable().describe('Why its task waits; null when none does'),
  wait_until: time.nullable().describe("The end of the cool-down, of the retry's delay, or of the budget's day"),
});
export type Wait = z.infer<typeof waitSchema>;
