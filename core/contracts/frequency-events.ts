import { z } from 'zod';
import { BUSINESS_RULE_IDS } from '../business-rules/vocabulary.ts';
import { PLATFORMS, SCHEDULE_PERIODS, SOURCE_TYPES } from '../vocabulary.ts';
import { businessDay, count, fingerprint, idText, listFilters, pageQuery, time } from './common.ts';

/** Why slowing was taken back: a broken crawler caused it, or a business rule that has since been loosened. */
export const TAKE_BACK_REASONS = ['CRAWLER_FAULT', 'RULE_LOOSENED'] as const;
export type TakeBackReason = (typeof TAKE_BACK_REASONS)[number];

export const FREQUENCY_REASONS = ['LOW_YIELD', 'HIGH_YIELD', 'MANUAL', 'REVERT', ...TAKE_BACK_REASONS] as const;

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

export const frequencyEventQuery = pageQuery.extend({
  ...listFilters.shape,
  reason_code: z.enum(FREQUENCY_REASONS).optional(),
  reason: z.enum(FREQUENCY_REASONS).optional().describe('Short for `reason_code`'),
  source_id: idText.optional(),
});
export type FrequencyEventQuery = z.infer<typeof frequencyEventQuery>;

const timeOrDay = z.union([businessDay, z.iso.datetime({ offset: true }).regex(/^(19|2[01])/)], {
  error: 'Expected a day (2026-03-10) or a time with its offset (2026-03-10T09:00:00+08:00)',
});

// Strict, because a misspelt `dry_run` or filter must not widen what is reverted.
export const revertRequestSchema = z.strictObject({
  from: timeOrDay.describe('A time, or the first business day'),
  to: timeOrDay.optional().describe('A time, or the last business day, included either way; now when left out'),
  platform: z.enum(PLATFORMS).optional(),
  package_id: idText.optional(),
  dry_run: z.boolean().default(false),
  fingerprint,
});
export type RevertRequest = z.infer<typeof revertRequestSchema>;

export const MAX_LISTED_REVERSIONS = 1000;

export const revertResultSchema = z.object({
  dry_run: z.boolean(),
  to: z.string().describe('The end of the span. Sent back after a dry run, it leaves later changes alone'),
  fingerprint: z.string(),
  source_count: count.describe('Sources whose period goes back'),
  changes: z
    .array(
      frequencyEventSchema.pick({
        package_id: true,
        source_type: true,
        source_id: true,
        source_label: true,
        platform: true,
        old_schedule_period: true,
        new_schedule_period: true,
        next_run_at: true,
      }),
    )
    .describe('The first 1,000'),
});
export type RevertResult = z.infer<typeof revertResultSchema>;

export const ruleSlowingQuery = z.object({
  rules: z.enum(['published', 'draft']).default('published').describe('With `draft`, as if the draft were published'),
});

export const takeBackRequestSchema = z.strictObject({ fingerprint });

export const ruleSlowingSchema = revertResultSchema.omit({ dry_run: true, to: true }).extend({
  rule_ids: z.array(z.enum(BUSINESS_RULE_IDS)).describe('The loosened rules that caused it'),
});
export type RuleSlowing = z.infer<typeof ruleSlowingSchema>;
