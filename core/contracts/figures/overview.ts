import { z } from 'zod';
import { businessDay, count, idText, time, userText } from '../common.ts';
import { dayRangeQuery, recentFiguresSchema, updatedAt } from './counts.ts';

export const overviewSchema = recentFiguresSchema.extend({
  business_day: businessDay,
  running_package_count: count.describe('Those that need attention included'),
  needs_attention_count: count,
  active_query_count: count,
  active_account_count: count,
  ingested_count_today: count,
  library_total: count.describe('Distinct videos across all packages, deleted ones too'),
  period_changed_count_7d: count.describe('Sources with a frequency event in the last 7 days'),
  has_sample_data: z.boolean().describe('Whether sample packages are among these figures'),
  is_rebuilding: z.boolean().describe('While true, the figures are incomplete'),
  is_rebuild_failing: z.boolean().describe('Its latest step failed, and no report is counted until a retry succeeds'),
  worker_last_seen_at: time.nullable(),
  updated_at: updatedAt,
});
export type Overview = z.infer<typeof overviewSchema>;

export const trendQuery = dayRangeQuery.extend({
  interval: z.enum(['day', 'hour']).default('day').describe('By hour, the one day `to` is shown'),
  by: z.enum(['package', 'category', 'platform']).default('package'),
  package_id: idText.optional(),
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
});
export type Trend = z.infer<typeof trendSchema>;

export const categoryFiguresSchema = recentFiguresSchema.extend({
  category_l1: z.string(),
  ingested_count_today: count,
  library_total: count.describe('Videos that a source of this category was the first to write, in any package'),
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
  category_l1: sharesSchema,
  category_l2: sharesSchema,
  category_l3: sharesSchema,
  platform: sharesSchema,
});
export type Distribution = z.infer<typeof distributionSchema>;
