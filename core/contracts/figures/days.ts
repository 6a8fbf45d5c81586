import { z } from 'zod';
import { PLATFORMS } from '../../vocabulary.ts';
import { businessDay, count } from '../common.ts';
import { countsSchema, dayCountsSchema, updatedAt } from './counts.ts';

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
