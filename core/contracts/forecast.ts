import { z } from 'zod';
import { PLATFORMS } from '../vocabulary.ts';
import { businessDay, count, time } from './common.ts';

export const FORECAST_DAYS = 30;
export const DEFAULT_SAVINGS_DAYS = 30;
export const MOST_SAVINGS_DAYS = 366;

export const FORECAST_ASSUMPTIONS = ['PERIODS_STAY', 'RETRIES_NOT_COUNTED', 'TASKS_START_WHEN_DUE'] as const;
export const SAVINGS_ASSUMPTIONS = [
  'ONE_TASK_PER_PERIOD',
  'FIRST_PERIOD_IS_OPERATORS',
  'OUTAGE_NEEDS_DUE_WORK',
] as const;

const platform = z.enum(PLATFORMS);

const daySchema = z.object({
  business_day: businessDay,
  started_task_count: count.describe('Measured: what all packages have used of the budget so far. 0 after today'),
  due_task_count: count.describe('Forecast: the tasks of all packages that are still to start'),
  over_budget_count: count.describe('By how many tasks started and due together exceed the budget'),
});

const platformForecastSchema = z.object({
  platform,
  daily_task_budget: count.nullable().describe('Shared by all packages. Null is no limit, as for every sample package'),
  over_budget_day_count: count,
  days: z.array(daySchema),
});

// GET /platforms/forecast
export const forecastSchema = z.object({
  as_of: time,
  from: businessDay.describe('Today'),
  to: businessDay,
  assumptions: z.array(z.enum(FORECAST_ASSUMPTIONS)),
  platforms: z.array(platformForecastSchema).describe('Every platform, each with every day'),
});
export type Forecast = z.infer<typeof forecastSchema>;

const packageDaySchema = daySchema.extend({
  package_task_count: count.describe("This package's part of `due_task_count`"),
  other_task_count: count.describe("All other packages' part"),
  draft_added_count: count.describe('Tasks that publishing the draft now would add'),
  draft_removed_count: count.describe('Tasks of `package_task_count` that it would take away'),
  over_budget_count_with_draft: count,
});
export type PackageForecastDay = z.infer<typeof packageDaySchema>;

// GET /strategy-packages/{package_id}/forecast
export const packageForecastSchema = forecastSchema.extend({
  package_id: z.string(),
  is_sample: z.boolean().describe('Then the other packages are the other samples, and no budget applies'),
  is_paused: z.boolean().describe('Then nothing of it is due, and publishing adds nothing'),
  draft: z
    .object({ draft_revision: z.int(), added_task_count: count, removed_task_count: count })
    .nullable()
    .describe('Totals over all days and platforms. Null when there is nothing to publish'),
  platforms: z.array(
    platformForecastSchema.extend({ over_budget_day_count_with_draft: count, days: z.array(packageDaySchema) }),
  ),
});
export type PackageForecast = z.infer<typeof packageForecastSchema>;

export const savingsQuery = z.object({
  from: businessDay.optional().describe('First business day; by default 29 days before `to`'),
  to: businessDay.optional().describe('Last business day. Yesterday by default, and at the latest'),
  platform: platform.optional(),
});
export type SavingsQuery = z.infer<typeof savingsQuery>;

const savingsFiguresSchema = z.object({
  measured: z.object({
    daily_task_count: count.describe('What crawling daily takes: one for each day that a source was being scheduled'),
    task_count: count.describe('Tasks that were started, without retries and one-offs'),
    difference: z.int().describe('`daily_task_count` less `task_count`, whatever the cause'),
  }),
  estimated: z
    .object({
      saved_by_ladder: z.int().describe("Against the operator's periods. Negative if the ladder spent more"),
      saved_by_set_periods: z.int().describe("The operator's periods against crawling daily"),
      lost_to_outages: count.describe('All of `daily_task_count` on days when work was due and none started'),
      other: z.int().describe('Work held back, runs by hand, and where the runs fall in the range. Can be negative'),
    })
    .describe('The causes of `measured.difference`, which they add up to'),
});
export type SavingsFigures = z.infer<typeof savingsFiguresSchema>;

// GET /strategy-packages/{package_id}/savings?from&to&platform
export const savingsSchema = savingsFiguresSchema.extend({
  package_id: z.string(),
  is_sample: z.boolean(),
  from: businessDay,
  to: businessDay,
  assumptions: z.array(z.enum(SAVINGS_ASSUMPTIONS)).describe('Of `estimated`'),
  days: z.array(
    savingsFiguresSchema.shape.measured.extend({
      business_day: businessDay,
      outage_platforms: z.array(platform).describe('Where work of the package was due and none started'),
    }),
  ),
});
export type Savings = z.infer<typeof savingsSchema>;
