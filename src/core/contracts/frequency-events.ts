import { z } from 'zod';
import { PLATFORMS, SCHEDULE_PERIODS, SOURCE_TYPES } from '../vocabulary.ts';
import { count, time } from './common.ts';

export const FREQUENCY_REASONS = ['LOW_YIELD', 'HIGH_YIELD', 'MANUAL'] as const;

export const frequencyEventSchema = z.object({
  frequency_event_id: z.string(),
  package_id: z.string(),
  source_type: z.enum(SOURCE_TYPES),
  source_id: z.string(),
  source_label: z.string().describe("The Query's text or the account's name"),
  platform: z.enum(PLATFORMS),
  run_id: z.string().nullable().describe('The run that caused the change'),
  old_schedule_period: z.literal(SCHEDULE_PERIODS),
  new_schedule_period: z.literal(SCHEDULE_PERIODS),
  reason_code: z.enum(FREQUENCY_REASONS),
  business_pass_count: count.nullable(),
  rule_version: z.string(),
  triggered_by: z.string().describe('`system` for the ladder'),
  next_run_at: time.nullable(),
  created_at: time.describe("When the run's report was received"),
});
export type FrequencyEvent = z.infer<typeof frequencyEventSchema>;
