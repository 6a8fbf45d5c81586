import { z } from 'zod';
import { MAX_CANDIDATES } from '../report/run-report.ts';
import { count, idText, listFilters, pageOf, pageQuery, time, userText } from './common.ts';
import { ALL_STAGES, videoSchema, videoStatusFilter } from './videos.ts';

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

export const assetCheckRequestSchema = z.object({ run_id: idText, urls: z.array(z.string()).max(MAX_CANDIDATES) });
export type AssetCheckRequest = z.infer<typeof assetCheckRequestSchema>;

export const assetCheckSchema = z.object({
  url: z.string(),
  asset_key: z.string().nullable().describe('Null when the URL is not that of a video'),
  written_by_source: z.boolean().describe("By an earlier task of the run's source"),
  in_library: z.boolean().describe('Written by any run of any package'),
  media_ref: z.string().nullable().describe("Where the library's copy is; null when no write named a place"),
});
export type AssetCheck = z.infer<typeof assetCheckSchema>;
