import { z } from 'zod';
import { PLATFORMS, SOURCE_TYPES } from '../../vocabulary.ts';
import { businessDay, count, time } from '../common.ts';

const reportedCount = count.nullable().describe('Null when a run in the sum did not report this stage');
const rate = z.number().nullable().describe('Ingested ÷ fetched; null when nothing was fetched');

export const dayRangeQuery = z.object({
  from: businessDay.optional().describe('First business day; by default six days before `to`'),
  to: businessDay.optional().describe('Last business day, inclusive; by default today'),
});
export type DayRangeQuery = z.infer<typeof dayRangeQuery>;

export const figuresQuery = dayRangeQuery.extend({
  platform: z.enum(PLATFORMS).optional(),
  source_type: z.enum(SOURCE_TYPES).optional(),
});
export type FiguresQuery = z.infer<typeof figuresQuery>;

export const countsSchema = z.object({
  candidate_count: count,
  canonical_count: reportedCount,
  business_pass_count: reportedCount,
  download_success_count: reportedCount,
  asset_write_count: count,
  ingested_count: count,
  ingest_rate: rate,
  download_pending_count: count.describe('Passed the rules in a run that is still downloading'),
  undeduplicated_count: count.describe('The part of ingested_count that counts-only reports brought'),
  run_count: count,
});
export type Counts = z.infer<typeof countsSchema>;

/** The figures of one package and day that a seal keeps. */
export const dayCountsSchema = countsSchema.pick({
  candidate_count: true,
  canonical_count: true,
  business_pass_count: true,
  download_success_count: true,
  asset_write_count: true,
  ingested_count: true,
  ingest_rate: true,
});
export type DayCounts = z.infer<typeof dayCountsSchema>;

/** What became of the fetched videos that were not ingested. The known parts add up to fetched − ingested. */
export const lossesSchema = z.object({
  not_canonical: reportedCount,
  rejected_by_rules: reportedCount,
  download_pending: count,
  download_failed: reportedCount,
  write_failed: reportedCount,
  already_in_package: count,
  unexplained: count.describe('Lost between stages that were not reported'),
});
export type Losses = z.infer<typeof lossesSchema>;

export const updatedAt = time.nullable().describe('When a report last reached the figures');

export const metricsSchema = countsSchema.extend({
  from: businessDay,
  to: businessDay,
  not_ingested_count: count,
  losses: lossesSchema,
  updated_at: updatedAt,
});
export type Metrics = z.infer<typeof metricsSchema>;

const contributorSchema = countsSchema.extend({ source_count: count.describe('Undeleted sources, drafts included') });
export const contributionSchema = z.object({
  from: businessDay,
  to: businessDay,
  query: contributorSchema,
  account: contributorSchema,
});
export type Contribution = z.infer<typeof contributionSchema>;

export const sourceFiguresSchema = countsSchema.extend({
  source_id: z.string(),
  source_type: z.enum(SOURCE_TYPES),
  platform: z.enum(PLATFORMS),
  label: z.string(),
  is_deleted: z.boolean(),
});
export type SourceFigures = z.infer<typeof sourceFiguresSchema>;

export const recentFiguresSchema = z.object({
  candidate_count_7d: count,
  ingested_count_7d: count,
  ingest_rate_7d: rate,
  ingested_count_yesterday: count,
});
export type RecentFigures = z.infer<typeof recentFiguresSchema>;

export const packageFiguresSchema = recentFiguresSchema.extend({
  ingested_by_day: z.array(count).describe('The last 7 days, oldest first'),
  last_run_at: time.nullable(),
});
export type PackageFigures = z.infer<typeof packageFiguresSchema>;
