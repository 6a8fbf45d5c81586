// What a person can choose in Explore, and so keep on a board.
import type { Dimension } from './figures.ts';

/** The dimensions that have a leaderboard and can be filtered, in the page's order. */
export const RANKED_DIMENSIONS = [
  'package_id',
  'source_id',
  'category_l1',
  'category_l2',
  'category_l3',
  'platform',
  'source_type',
] as const satisfies Dimension[];
export type RankedDimension = (typeof RANKED_DIMENSIONS)[number];

export const INTERVALS = ['hour', 'day', 'week', 'month'] as const;
export type Interval = (typeof INTERVALS)[number];

export const ORDERS = ['largest', 'rise', 'fall'] as const;

export const RANGE_PRESETS = [
  'today',
  'yesterday',
  'last_7_days',
  'last_14_days',
  'last_30_days',
  'last_90_days',
  'this_week',
  'last_week',
  'this_month',
  'last_month',
  'this_quarter',
  'last_quarter',
] as const;
export type RangePreset = (typeof RANGE_PRESETS)[number];
