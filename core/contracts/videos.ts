import { z } from 'zod';
import { videoFieldsShape } from '../report/optional-fields.ts';
import { candidateSchema, MAX_CANDIDATES } from '../report/run-report.ts';
import { STAGES } from '../vocabulary.ts';
import { businessDay, count, idText, listFilters, pageOf, pageQuery, time, userText } from './common.ts';
import { runChainSchema, sourceFilters } from './runs.ts';

export const OUTCOMES = ['ingested', 'duplicate', 'pending', 'dropped'] as const;
export type Outcome = (typeof OUTCOMES)[number];

const ALL_STAGES = ['candidate_saved', ...STAGES] as const;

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
  ...videoFieldsShape,
  published_at: time.nullable(),
  fetched_at: time.nullable(),
  written_at: time.nullable(),
  is_primary: z.boolean(),
  status: z.enum(OUTCOMES).describe('`duplicate` was written, but counts for another write in the package'),
  last_stage_passed: z.enum(ALL_STAGES),
  dropped_at: z.object({ stage: z.enum(STAGES), rule_id: text, rule_version: text, reason_code: text }).nullable(),
});
export type Video = z.infer<typeof videoSchema>;

const videoStatusFilter = z.enum([...OUTCOMES, 'written', 'all']);
export type VideoStatusFilter = z.infer<typeof videoStatusFilter>;

export const videosQuery = pageQuery.extend({
  ...listFilters.shape,
  ...sourceFilters.shape,
  run_id: idText.optional(),
  stage: z.enum(STAGES).optional().describe('Only the videos that were dropped at this stage'),
  rule_id: idText.optional().describe('Only the videos that this rule rejected'),
  status: videoStatusFilter
    .optional()
    .describe('By default `ingested`, or `dropped` with `stage` or `rule_id`. `written` is ingested or duplicate'),
  with_counts: z.stringbool().optional().describe('Also count the videos of each status, whatever the keyword or rule'),
});
export type VideosQuery = z.infer<typeof videosQuery>;

const countByStatus = z.record(videoStatusFilter, count);
const videoCountsSchema = z.object({
  listed: countByStatus,
  counts_only: countByStatus.describe('In the figures too, but in no list: their reports named no videos'),
});
export type VideoCounts = z.infer<typeof videoCountsSchema>;

export const videoListSchema = pageOf(videoSchema).extend({ counts: videoCountsSchema.optional() });
export type VideoList = z.infer<typeof videoListSchema>;

export const videoSampleQuery = sourceFilters.extend({
  platform: listFilters.shape.platform,
  day: businessDay.optional().describe('Today by default'),
  size: z.coerce.number().int().min(1).max(200).default(20),
  seed: idText.default('0').describe('Another seed draws another sample'),
});
export type VideoSampleQuery = z.infer<typeof videoSampleQuery>;

export const videoStepsSchema = videoSchema.extend({
  steps_expired: z.boolean().describe('The run is past the retention of steps, so only being saved is listed'),
  steps: z.array(
    z.object({
      processing_result_id: z.string(),
      stage: z.enum(ALL_STAGES),
      result: z.enum(['pass', 'reject']),
      rule_id: z.string().nullable(),
      rule_version: z.string().nullable(),
      reason_code: z.string().nullable(),
      retry_count: count,
      processed_at: time,
    }),
  ),
});
export type VideoSteps = z.infer<typeof videoStepsSchema>;

export const traceQuery = pageQuery.extend({
  ...listFilters.pick({ from: true, to: true }).shape,
  url: userText.trim().min(1).max(4096).describe("A video's URL in any of its forms, or its asset key"),
  package_id: idText.optional(),
  status: videoStatusFilter.default('all'),
});
export type TraceQuery = z.infer<typeof traceQuery>;

export const traceSchema = pageOf(videoSchema).extend({ asset_key: z.string() });
export type Trace = z.infer<typeof traceSchema>;

export const assetCheckRequestSchema = z
  .object({
    run_id: idText,
    urls: z.array(z.string()).max(MAX_CANDIDATES),
    author_ids: z
      .array(candidateSchema.shape.author_id)
      .max(MAX_CANDIDATES)
      .optional()
      .describe("Each URL's author, or null, so that a blocked author's new videos are known too"),
  })
  .refine(({ urls, author_ids = urls }) => author_ids.length === urls.length, {
    error: 'Send one for each URL, and null for an unknown author',
    path: ['author_ids'],
  });
export type AssetCheckRequest = z.infer<typeof assetCheckRequestSchema>;

const lastingRejectionSchema = z.object({
  reason_code: z.string(),
  facts: videoSchema.pick({ title: true, author: true, published_at: true }).extend(videoFieldsShape),
});
export type LastingRejection = z.infer<typeof lastingRejectionSchema>;

export const assetCheckSchema = z.object({
  url: z.string(),
  asset_key: z.string().nullable().describe('Null when the URL is not that of a video'),
  written_by_source: z.boolean().describe("By an earlier task of the run's source"),
  in_library: z.boolean().describe('Written by any run of any package'),
  media_ref: z.string().nullable().describe("Where the library's copy is; null when no write named a place"),
  is_blocked: z.boolean().describe('It or its author was taken down. Reject it with `BLOCKED`'),
  needs_author: z.boolean().describe('Its author is unknown, and some on its platform are blocked. Ask again with it'),
  rejection: lastingRejectionSchema
    .optional()
    .describe('The same rules rejected it for good in an earlier run of this source, on these details'),
});
export type AssetCheck = z.infer<typeof assetCheckSchema>;
