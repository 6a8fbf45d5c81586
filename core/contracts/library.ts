import { z } from 'zod';
import { videoFieldsShape } from '../report/optional-fields.ts';
import { PLATFORMS, SOURCE_TYPES } from '../vocabulary.ts';
import { businessDay, count, idText, listFilters, pageOf, pageQuery, time, userText } from './common.ts';

const text = z.string().nullable();

/** One video of the library. What no report said is null. */
export const libraryVideoSchema = z.object({
  asset_key: z.string(),
  platform: z.enum(PLATFORMS),
  url: z.string().describe('As the crawler sent it; not necessarily http(s)'),
  title: text,
  author: text,
  published_at: time.nullable(),
  ...videoFieldsShape,
  media_ref: text,
  package_ids: z.array(z.string()).describe('The packages that wrote it'),
  first_ingested_at: time,
  is_sample: z.boolean().describe('Only sample packages wrote it'),
});
export type LibraryVideo = z.infer<typeof libraryVideoSchema>;

/** Each has the filters `min_…` and `max_…`. */
export const NUMBER_FIELDS = [
  'duration_seconds',
  'width',
  'height',
  'view_count',
  'like_count',
  'age_limit',
  'media_bytes',
] as const;
export type NumberField = (typeof NUMBER_FIELDS)[number];

export const TEXT_SORTS = [
  'title',
  'author',
  'author_id',
  'language',
  'availability',
  'platform',
  'asset_key',
] as const;
export const LIBRARY_SORTS = ['first_ingested_at', 'published_at', ...NUMBER_FIELDS, 'is_live', ...TEXT_SORTS] as const;
export type LibrarySort = (typeof LIBRARY_SORTS)[number];

const limit = z.coerce.number().min(0).max(Number.MAX_SAFE_INTEGER).optional();
const limits = Object.fromEntries(
  NUMBER_FIELDS.flatMap((field) => [`min_${field}`, `max_${field}`]).map((name) => [name, limit]),
) as Record<`${'min' | 'max'}_${NumberField}`, typeof limit>;

const filterText = userText.trim().max(500).optional();

/** A video whose field is unknown matches no filter on that field. */
export const libraryFilters = z.object({
  keyword: filterText.describe('Words that must all be in the title or the author, in any letter case'),
  platform: listFilters.shape.platform,
  package_id: idText.optional().describe('Written by this package'),
  source_id: idText.optional().describe('Written by this Query or account'),
  from: businessDay.optional().describe('First ingested on this business day or later'),
  to: businessDay.optional().describe('First ingested on this business day or earlier'),
  published_from: businessDay.optional(),
  published_to: businessDay.optional(),
  author: filterText.describe('The whole name'),
  author_id: filterText,
  description: filterText.describe('Words that must all be in the description, in any letter case'),
  language: filterText.describe('`zh` also matches `zh-Hans`'),
  tag: filterText.describe('A whole tag, in any letter case'),
  category: filterText.describe('A whole category, in any letter case'),
  availability: filterText,
  attribute: filterText.describe('`name` for any value, or `name=value`'),
  is_live: z.stringbool().optional(),
  has_media: z.stringbool().optional().describe('Whether a report said where the file is'),
  is_sample: z.stringbool().optional().describe('Whether only sample packages wrote it'),
  ...limits,
});
export type LibraryFilters = z.infer<typeof libraryFilters>;

const ordering = {
  sort: z.enum(LIBRARY_SORTS).default('first_ingested_at').describe('Unknown values come last in either order'),
  order: z.enum(['asc', 'desc']).optional().describe('By default `asc` for text, and `desc` for the rest'),
};

export const libraryQuery = pageQuery.extend({ ...libraryFilters.shape, ...ordering });
export type LibraryQuery = z.infer<typeof libraryQuery>;

/** The answer of `GET /library`. */
export const libraryPageSchema = pageOf(libraryVideoSchema);
export type LibraryPage = z.infer<typeof libraryPageSchema>;

/** The answer of `GET /library:totals`, which takes `libraryFilters`. */
export const libraryTotalsSchema = z.object({
  video_count: count,
  duration_seconds: z.number().describe('Of the videos whose duration is known'),
  unknown_duration_count: count,
  media_bytes: z.number().describe('Of the videos whose size is known'),
  unknown_size_count: count,
});
export type LibraryTotals = z.infer<typeof libraryTotalsSchema>;

export const libraryVideoParams = z.object({ asset_key: idText });

/** The answer of `GET /library/{asset_key}`. A blocked video has one too. */
export const libraryRecordSchema = libraryVideoSchema.extend({
  is_blocked: z.boolean(),
  packages: z.array(
    z.object({
      package_id: z.string(),
      package_name: z.string(),
      is_deleted: z.boolean(),
      is_sample: z.boolean(),
      sources: z.array(
        z.object({
          source_type: z.enum(SOURCE_TYPES),
          source_id: z.string(),
          source_label: z.string().describe("The Query's text or the account's name"),
          is_deleted: z.boolean(),
        }),
      ),
    }),
  ),
});
export type LibraryRecord = z.infer<typeof libraryRecordSchema>;

export const LIBRARY_FORMATS = ['parquet', 'ndjson', 'csv'] as const;
export type LibraryFormat = (typeof LIBRARY_FORMATS)[number];

export const libraryExportQuery = libraryFilters.extend({
  format: z.enum(LIBRARY_FORMATS).default('parquet'),
  sort: z.enum(LIBRARY_SORTS).optional().describe('Without it the videos come by `asset_key`, which is fastest'),
  order: ordering.order,
});
export type LibraryExportQuery = z.infer<typeof libraryExportQuery>;

export const libraryExportRequest = libraryExportQuery.extend({
  dry_run: z
    .stringbool()
    .optional()
    .describe('Export nothing. The answer is 204, or the refusal that it would get now'),
});
