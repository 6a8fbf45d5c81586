import { z } from 'zod';
import { businessDay, count, time } from './common.ts';

const reportedCount = count.nullable().describe('Null when a run in the sum did not report this stage');
const rate = z.number().nullable().describe('Ingested ÷ fetched; null when nothing was fetched');

export const dayRangeQuery = z.object({
  from: businessDay.optional().describe('First business day; by default six days before `to`'),
  to: businessDay.optional().describe('Last business day, inclusive; by default today'),
});
export type DayRangeQuery = z.infer<typeof dayRangeQuery>;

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

const updatedAt = time.nullable().describe('When a report last reached the figures');

export const metricsSchema = countsSchema.extend({
  from: businessDay,
  to: businessDay,
  not_ingested_count: count,
  losses: lossesSchema,
  updated_at: updatedAt,
});
export type Metrics = z.infer<typeof metricsSchema>;

export const daySchema = countsSchema.extend({
  business_day: businessDay,
  is_sealed: z.boolean(),
  is_revised: z.boolean().describe("The package's figures for this day changed after it was sealed"),
  sealed: dayCountsSchema.nullable().describe("The whole package's figures at the seal; null before it"),
});
export type Day = z.infer<typeof daySchema>;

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

export const overviewSchema = recentFiguresSchema.extend({
  business_day: businessDay,
  running_package_count: count.describe('Those that need attention included'),
  needs_attention_count: count,
  active_query_count: count,
  active_account_count: count,
  ingested_count_today: count,
  library_total: count.describe('Distinct videos across all packages, deleted ones too'),
  period_changed_count_7d: count.describe('Sources with a frequency event in the last 7 days'),
  updated_at: updatedAt,
});
export type Overview = z.infer<typeof overviewSchema>;

export const trendSchema = z.object({
  periods: z.array(z.string()).describe('Business days, oldest first'),
  series: z.array(
    z.object({
      key: z.string(),
      label: z.string(),
      candidate_count: z.array(count).describe('One value a period'),
      ingested_count: z.array(count),
    }),
  ),
});
export type Trend = z.infer<typeof trendSchema>;
