import { z } from 'zod';
import { PLATFORMS, PRIORITIES, SOURCE_TYPES } from '../vocabulary.ts';
import { count, time } from './common.ts';

const dailyTaskBudget = count.max(1_000_000_000).nullable().describe('New tasks a business day; null for no limit');

export const platformParams = z.object({ platform: z.enum(PLATFORMS) });

export const refusalEpisodeSchema = platformParams.extend({
  worker_ids: z.array(z.string()).nullable().describe('The workers that are refused; null for all'),
  refused_since: time,
});
export type RefusalEpisode = z.infer<typeof refusalEpisodeSchema>;

export const silenceSchema = platformParams.extend({
  worker_id: z.string().nullable().describe('Null when it is not one worker alone'),
  source_types: z.array(z.enum(SOURCE_TYPES)),
  silent_since: time.describe('When its first empty run was reported'),
  held_at: time.describe('When it was noticed'),
});
export type Silence = z.infer<typeof silenceSchema>;

export const guardChangeSchema = z.strictObject({ is_enabled: z.boolean() });

export const platformSchema = platformParams.extend({
  daily_task_budget: dailyTaskBudget,
  task_count_today: count.describe('Tasks started today. A retry is not a new task'),
  remaining_budget: count.nullable(),
  due_today: z.record(z.enum(PRIORITIES), count).describe('Tasks still to start today, by priority'),
  is_ladder_frozen: z.boolean(),
  ladder_frozen_at: time.nullable(),
  is_guard_enabled: z.boolean(),
  silences: z.array(silenceSchema).describe('Where the guard holds the ladder, because runs come back empty'),
  cooldown_until: time.nullable().describe('Nothing is leased before this; null when it is not cooling down'),
  refusal: refusalEpisodeSchema.nullable().describe('While many accounts are refused together, they are not paused'),
});
export type PlatformStatus = z.infer<typeof platformSchema>;

export const platformChangeSchema = z
  .strictObject({
    daily_task_budget: dailyTaskBudget.optional(),
    is_ladder_frozen: z.boolean().optional(),
    cooldown_until: z.null({ error: 'Only null, which ends the cool-down' }).optional().describe('Ends the cool-down'),
  })
  .refine((change) => Object.keys(change).length > 0, {
    error: 'Give daily_task_budget, is_ladder_frozen or cooldown_until',
  });
export type PlatformChange = z.infer<typeof platformChangeSchema>;
