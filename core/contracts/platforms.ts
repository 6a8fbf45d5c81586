import { z } from 'zod';
import { PLATFORMS, PRIORITIES } from '../vocabulary.ts';
import { count, time } from './common.ts';

const dailyTaskBudget = count.max(1_000_000_000).nullable().describe('New tasks a business day; null for no limit');

export const platformParams = z.object({ platform: z.enum(PLATFORMS) });

export const refusalEpisodeSchema = platformParams.extend({
  worker_ids: z.array(z.string()).nullable().describe('The workers that are refused; null for all'),
  refused_since: time,
});
export type RefusalEpisode = z.infer<typeof refusalEpisodeSchema>;

export const platformSchema = platformParams.extend({
  daily_task_budget: dailyTaskBudget,
  task_count_today: count.describe('Tasks started today. A retry is not a new task'),
  remaining_budget: count.nullable(),
  due_today: z.record(z.enum(PRIORITIES), count).describe('Tasks still to start today, by priority'),
  is_ladder_frozen: z.boolean(),
  ladder_frozen_at: time.nullable(),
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
