// What the lists of packages and of sources share: sorting by a figure, and filtering by yield.
import { z } from 'zod';
import { recentFiguresSchema } from './figures.ts';

export const FIGURE_SORTS = [...recentFiguresSchema.keyof().options, 'last_run'] as const;
export type FigureSort = (typeof FIGURE_SORTS)[number];

export const sortOrder = z.enum(['asc', 'desc']);
export type SortOrder = z.infer<typeof sortOrder>;

/** A number in a body, or its digits in a query. Coercing would take `null` or an empty text for 0. */
export const numberOrDigits = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value), schema);

const videos = numberOrDigits(z.int().min(0)).optional();

export const yieldFilterSchema = z.object({
  min_ingested_count: videos.describe('Ingested at least so many videos in the last `yield_days`'),
  max_ingested_count: videos.describe('Ingested at most so many. Leaves out those that are too new to tell'),
  yield_days: numberOrDigits(z.int().min(1).max(365)).optional().describe('With today; 7 by default'),
  include_new: z
    .union([z.boolean(), z.stringbool()])
    .optional()
    .describe('With `max_ingested_count`: also those that had not run yet by the first of these days'),
});
export type YieldFilter = z.infer<typeof yieldFilterSchema>;
