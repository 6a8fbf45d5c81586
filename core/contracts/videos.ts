import { z } from 'zod';
import { STAGES } from '../vocabulary.ts';
import { businessDay, idText, listFilters, pageQuery, time } from './common.ts';
import { runChainSchema, sourceFilters } from './runs.ts';

export const OUTCOMES = ['ingested', 'duplicate', 'pending', 'dropped'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const ALL_STAGES = ['candidate_saved', ...STAGES] as const;

const text = z.string().nullable();

export const videoSchema = runChainSchema.extend({
  candidate_id: z.string(),
  download_task_id: text.describe('Null when it never came to a download'),
  asset_id: text.describe('Null unless it was written'),
  asset_key: text.describe('Null when the URL is not that of a video'),
  original_url: z.string().describe('As the crawler sent it; not necessarily http(s)'),
  title: text,
  author: text,
  media_ref: text,
  published_at: time.nullable(),
  fetched_at: time.nullable(),
  written_at: time.nullable(),
  is_primary: z.boolean(),
  status: z.enum(OUTCOMES).describe('`duplicate` was written, but counts for another write in the package'),
  last_stage_passed: z.enum(ALL_STAGES),
  dropped_at: z.object({ stage: z.enum(STAGES), rule_id: text, rule_version: text, reason_code: text }).nullable(),
});
export type Video = z.infer<typeof videoSchema>;

export const videoStatusFilter = z.enum([...OUTCOMES, 'written', 'all']);
export type VideoStatusFilter = z.infer<typeof videoStatusFilter>;

export const videosQuery = pageQuery.extend({
  ...listFilters.shape,
  ...sourceFilters.shape,
  run_id: idText.optional(),
  status: videoStatusFilter.default('ingested').describe('`written` is ingested or duplicate'),
});
export type VideosQuery = z.infer<typeof videosQuery>;

export const videoSampleQuery = sourceFilters.extend({
  platform: listFilters.shape.platform,
  day: businessDay.optional().describe('Today by default'),
  size: z.coerce.number().int().min(1).max(200).default(20),
  seed: idText.default('0').describe('Another seed draws another sample'),
});
export type VideoSampleQuery = z.infer<typeof videoSampleQuery>;
