import { z } from 'zod';
import {
  fieldsOf,
  hasGaps,
  MEASURE,
  SEALED_MEASURES,
  SHARE_DIMENSIONS,
  SHOWN_MEASURES,
  TREND_NAMES,
  type GappedMeasure,
  type Measure,
} from '../figures.ts';
import { PLATFORMS, SOURCE_TYPES } from '../vocabulary.ts';
import { businessDay, comparedRangeSchema, count, idText, listFilters, pageQuery, time, userText } from './common.ts';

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

const measureFields = <Name extends Measure>(names: Name[]) =>
  fieldsOf(names, (name) => (hasGaps(name) ? reportedCount : count).describe(MEASURE[name].en)) as {
    [Field in Name]: Field extends GappedMeasure ? typeof reportedCount : typeof count;
  };

export const countsSchema = z.object({ ...measureFields(SHOWN_MEASURES), ingest_rate: rate });
export type Counts = z.infer<typeof countsSchema>;

/** The figures of one package and day that a seal keeps. */
const dayCountsSchema = z.object({ ...measureFields(SEALED_MEASURES), ingest_rate: rate });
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

const queryResultsSchema = z.object({
  completed_query_count: count.describe('Distinct Queries with a succeeded run that day'),
  productive_query_count: count.describe('Those of them that fetched something in one'),
  productive_query_rate: z.number().nullable(),
});
export type QueryResults = z.infer<typeof queryResultsSchema>;

export const daySchema = countsSchema.extend({
  business_day: businessDay,
  ...queryResultsSchema.shape,
  platforms: z.record(z.enum(PLATFORMS), countsSchema.pick({ candidate_count: true, ingested_count: true })),
  is_sealed: z.boolean(),
  is_revised: z.boolean().describe("Whether the package's figures of this day changed after the seal"),
  sealed: dayCountsSchema
    .nullable()
    .describe('As sealed. Null before that, and for anything less than a whole package'),
});
export type Day = z.infer<typeof daySchema>;

export const daySummarySchema = z.object({
  business_day: businessDay,
  ingested_count_7d: count,
  ingested_count_today: count,
  ingested_count_yesterday: count,
  ingested_count_day_before: count,
  day_over_day: z.number().nullable().describe('Yesterday ÷ the day before − 1; null when that day had none'),
  today: queryResultsSchema,
  yesterday: queryResultsSchema,
  updated_at: updatedAt,
});
export type DaySummary = z.infer<typeof daySummarySchema>;

const undeduplicatedTotal = count.describe(
  'Ever ingested by counts-only runs. They name no videos, so the library total lacks them',
);

export const overviewSchema = recentFiguresSchema.extend({
  business_day: businessDay,
  running_package_count: count.describe('Those that need attention included'),
  needs_attention_count: count,
  active_query_count: count,
  active_account_count: count,
  ingested_count_today: count,
  previous: recentFiguresSchema
    .extend({ ingested_count_today: count, ...comparedRangeSchema.shape })
    .describe('The same figures a week earlier. The day that stands against today counts up to this time of day'),
  library_total: count.describe('Distinct videos across all packages, deleted ones too'),
  undeduplicated_total: undeduplicatedTotal,
  period_changed_count_7d: count.describe('Sources with a frequency event in the last 7 days'),
  has_sample_data: z.boolean().describe('Whether sample packages are among these figures'),
  is_rebuilding: z.boolean().describe('While true, the figures are incomplete'),
  is_rebuild_failing: z.boolean().describe('Its latest step failed, and no report is counted until a retry succeeds'),
  worker_last_seen_at: time.nullable(),
  silent_platforms: z.array(z.enum(PLATFORMS)).describe('Where runs come back empty, so that the ladder is held'),
  updated_at: updatedAt,
});
export type Overview = z.infer<typeof overviewSchema>;

export const freshnessSchema = overviewSchema
  .pick({ updated_at: true })
  .extend({ now: time.describe("The server's time") });

export const trendQuery = dayRangeQuery.extend({
  interval: z.enum(['day', 'hour']).default('day').describe('By hour, the one day `to` is shown'),
  by: z.enum(TREND_NAMES).default('package'),
  package_id: idText.optional(),
  top: z.coerce.number().int().min(1).max(1000).optional().describe('Only so many series, and the rest as `other`'),
  top_by: z.enum(['candidate_count', 'ingested_count']).optional().describe('What ranks them; the first by default'),
});
export type TrendQuery = z.infer<typeof trendQuery>;

export const trendSchema = z.object({
  periods: z.array(z.string()).describe('Business days, or the start of each hour; oldest first'),
  current_period: z.string().nullable().describe('The one that has not ended yet, if it is among them'),
  series: z.array(
    z.object({
      key: z.string(),
      label: z.string(),
      is_sample: z.boolean(),
      candidate_count: z.array(count).describe('One value a period'),
      ingested_count: z.array(count),
    }),
  ),
  other: z
    .object({
      series_count: count.describe('How many of them have any of `top_by`'),
      candidate_count: z.array(count),
      ingested_count: z.array(count),
    })
    .nullable()
    .describe('The sum of the series that `top` left out'),
});
export type Trend = z.infer<typeof trendSchema>;

export const categoryFiguresSchema = recentFiguresSchema.extend({
  category_l1: z.string(),
  ingested_count_today: count,
  library_total: count.describe('Videos that a source of this category was the first to write, in any package'),
  undeduplicated_total: undeduplicatedTotal,
  running_package_count: count,
  query_count: count,
  account_count: count,
});
export type CategoryFigures = z.infer<typeof categoryFiguresSchema>;

export const distributionQuery = dayRangeQuery.extend({
  span: z.enum(['range', 'all_time']).default('range'),
  package_id: idText.optional(),
  category_l1: userText.max(400).optional(),
  category_l2: userText.max(400).optional(),
});
export type DistributionQuery = z.infer<typeof distributionQuery>;

export const MAX_SHARES = 50;
const sharesSchema = z.object({
  items: z
    .array(
      z.object({
        path: z.array(z.string()).describe('From level 1 down; the last is its own name'),
        ingested_count: count,
      }),
    )
    .describe(`The largest ${MAX_SHARES}`),
  other_count: count.describe('What the rest ingested'),
});
export type Shares = z.infer<typeof sharesSchema>;

export const distributionSchema = z.object({
  ingested_count: count,
  ...fieldsOf(SHARE_DIMENSIONS, () => sharesSchema),
});
export type Distribution = z.infer<typeof distributionSchema>;

const REVISION_CAUSES = ['late_report', 'correction', 'backfill', 'undo', 'rebuild'] as const;
export type RevisionCause = (typeof REVISION_CAUSES)[number];

export const listedRevisionSchema = z.object({
  revision_number: z.int(),
  package_id: z.string(),
  package_name: z.string(),
  is_sample: z.boolean(),
  business_day: businessDay,
  before: dayCountsSchema,
  after: dayCountsSchema,
  cause: z.enum(REVISION_CAUSES),
  reason: z.string().describe('As the sender gave it; otherwise the cause'),
  actor: z.string(),
  batch_id: z.string().nullable(),
  run_ids: z.array(z.string()).describe('Up to 20 of the runs behind the change'),
  created_at: time,
});
export type ListedRevision = z.infer<typeof listedRevisionSchema>;
export type DayRevision = Omit<ListedRevision, 'revision_number' | 'package_name' | 'is_sample'>;

export const revisionsQuery = pageQuery.extend({
  ...listFilters.omit({ platform: true }).shape,
  package_id: idText.optional(),
  cause: z.enum(REVISION_CAUSES).optional(),
  batch_id: idText.optional(),
});
export type RevisionsQuery = z.infer<typeof revisionsQuery>;
