import { z } from 'zod';
import { STAGES } from '../vocabulary.ts';
import { businessDay, count, listFilters, pageQuery, time, userText } from './common.ts';
import { runChainSchema, runFilters } from './runs.ts';

export const VIDEO_STATUSES = ['ingested', 'written', 'dropped', 'pending', 'all'] as const;
export type VideoStatus = (typeof VIDEO_STATUSES)[number];

export const videoSchema = runChainSchema.extend({
  candidate_id: z.string(),
  download_task_id: z.string().nullable().describe('Null when no download was tried or is waiting'),
  asset_id: z.string().nullable().describe('Null unless it was written'),
  asset_key: z.string().nullable().describe('Null when the URL is not the address of a video'),
  original_url: z.string().describe('As the crawler sent it, so not always http(s)'),
  title: z.string().nullable(),
  author: z.string().nullable(),
  published_at: time.nullable(),
  fetched_at: time.nullable(),
  written_at: time.nullable(),
  is_primary: z.boolean().describe('Whether this is the write that the video counts for in its package'),
  outcome: z.enum(['ingested', 'already_in_package', 'pending', 'dropped']),
  dropped: z
    .object({
      stage: z.enum(STAGES).describe('The first stage that it did not pass'),
      rule_id: z.string().nullable(),
      rule_version: z.string().nullable(),
      reason_code: z.string().nullable(),
    })
    .nullable(),
});
export type Video = z.infer<typeof videoSchema>;

export const videoQuery = pageQuery.extend({
  ...runFilters.shape,
  keyword: listFilters.shape.keyword.describe('Part of the title, author, URL, candidate id or asset key'),
  status: z
    .enum(VIDEO_STATUSES)
    .default('ingested')
    .describe('`written` adds the repeats to `ingested`; `written`, `dropped` and `pending` make up `all`'),
});
export type VideoQuery = z.infer<typeof videoQuery>;

export const MAX_SAMPLE_SIZE = 100;

export const videoSampleQuery = runFilters.omit({ from: true, to: true }).extend({
  day: businessDay.optional().describe('By default today'),
  size: z.coerce.number().int().min(1).max(MAX_SAMPLE_SIZE).default(12),
  seed: userText.max(100).default('').describe('The same seed draws the same videos'),
});
export type VideoSampleQuery = z.infer<typeof videoSampleQuery>;

export const videoSampleSchema = z.object({
  business_day: businessDay,
  ingested_count: count,
  undeduplicated_count: count.describe('The part of ingested_count that came as counts only, and cannot be drawn'),
  items: z.array(videoSchema),
});
export type VideoSample = z.infer<typeof videoSampleSchema>;
