// GET /strategy-packages/{package_id}/overlap: `overlapQuery` → `overlapSchema`
import { z } from 'zod';
import { PLATFORMS, SOURCE_TYPES } from '../vocabulary.ts';
import { businessDay, count, MAX_PAGE_SIZE, pageOf, pageQuery } from './common.ts';
import { dayRangeQuery } from './figures.ts';

export const namedSourceSchema = z.object({
  source_id: z.string(),
  source_type: z.enum(SOURCE_TYPES),
  platform: z.enum(PLATFORMS),
  label: z.string().describe("The Query's text or the account's name"),
  is_deleted: z.boolean(),
});
export type NamedSource = z.infer<typeof namedSourceSchema>;

export const coverSchema = namedSourceSchema.extend({
  shared_count: count.describe('Videos that both sources wrote'),
});

export const overlapQuery = dayRangeQuery.extend({
  ...pageQuery.shape,
  page_size: pageQuery.shape.page_size.unwrap().default(MAX_PAGE_SIZE),
  sort: z
    .enum(['written', 'shared'])
    .default('written')
    .describe('The most videos first: those written, or those that another source wrote too'),
});
export type OverlapQuery = z.infer<typeof overlapQuery>;

export const sourceOverlapSchema = namedSourceSchema.extend({
  written_count: count.describe('Distinct videos that it wrote in the range'),
  exclusive_count: count.describe('Those that no other source of the package wrote in the range'),
  covered_by: coverSchema.nullable().describe('The source that wrote most of the rest; of equals, the lowest id'),
  uncompared_write_count: count.describe('Writes of its counts-only runs, which name no videos and are left out'),
});
export type SourceOverlap = z.infer<typeof sourceOverlapSchema>;

export const overlapSchema = pageOf(sourceOverlapSchema).extend({
  from: businessDay,
  to: businessDay,
  totals: z
    .object({
      source_count: count.describe('Items on all pages'),
      writing_source_count: count.describe('Those with a written_count'),
      fully_covered_source_count: count.describe('Those of them with no exclusive video'),
      video_count: count.describe('Distinct videos written'),
      exclusive_count: count.describe('Those that one source wrote'),
      shared_count: count.describe('Those that several wrote'),
      uncompared_run_count: count.describe('Counts-only runs, which name no videos'),
      uncompared_write_count: count,
    })
    .describe('Of the whole package, on every page'),
});
export type Overlap = z.infer<typeof overlapSchema>;
