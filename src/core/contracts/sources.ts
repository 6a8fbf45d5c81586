import { z } from 'zod';
import { PLATFORMS, POLICY_STATUSES, PRIORITIES, SCHEDULE_PERIODS } from '../vocabulary.ts';
import { count, time } from './common.ts';
import { recentFiguresSchema } from './figures.ts';

const sourceSchema = z.object({
  source_id: z.string(),
  package_id: z.string(),
  platform: z.enum(PLATFORMS),
  category_l1: z.string(),
  category_l2: z.string(),
  category_l3: z.string(),
  priority: z.enum(PRIORITIES),
  schedule_period: z.literal(SCHEDULE_PERIODS),
  status: z.enum(POLICY_STATUSES),
  next_run_at: time.nullable(),
  consecutive_low_yield_runs: count,
  created_at: time,
});

export const querySchema = sourceSchema.extend({
  source_type: z.literal('query'),
  query_id: z.string(),
  query_text: z.string(),
  origin: z.enum(['direct', 'combination']),
});
export type Query = z.infer<typeof querySchema>;

export const accountSchema = sourceSchema.extend({
  source_type: z.literal('account'),
  account_id: z.string(),
  account_url: z.string(),
  account_name: z.string(),
  handle: z.string(),
});
export type Account = z.infer<typeof accountSchema>;

export type Source = Query | Account;

export const queryWithFiguresSchema = querySchema.extend(recentFiguresSchema.shape);
export const accountWithFiguresSchema = accountSchema.extend(recentFiguresSchema.shape);
export type SourceWithFigures = z.infer<typeof queryWithFiguresSchema> | z.infer<typeof accountWithFiguresSchema>;
