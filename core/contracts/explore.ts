import { z } from 'zod';
import { refusedAs } from '../faults.ts';
import {
  DIMENSION,
  DIMENSION_NAMES,
  EXPLORE_LIMITS,
  EXPLORE_MEASURES,
  fieldsOf,
  MEASURE,
  MEASURE_NAMES,
  type Dimension,
} from '../figures.ts';
import { LANGUAGES } from '../language.ts';
import { PLATFORMS, SOURCE_TYPES } from '../vocabulary.ts';
import { businessDay, comparedRangeSchema, count, idText, time, userText } from './common.ts';
import { spreadsheetQuery } from './exports.ts';

const FILTER_VALUES: Partial<Record<Dimension, z.ZodType<string, string>>> = {
  business_day: businessDay,
  week: businessDay.refine((day) => new Date(day).getUTCDay() === 1, refusedAs('NOT_A_MONDAY', 'Expected a Monday')),
  month: z.string().regex(/^\d{4}-(0[1-9]|1[0-2])$/, 'Expected a month as YYYY-MM'),
  hour: z.string().regex(/^([01]\d|2[0-3])$/, 'Expected an hour from 00 to 23'),
  package_id: idText,
  source_id: idText,
};

const listOf = <Value extends z.ZodType>(value: Value) => z.array(value).max(EXPLORE_LIMITS.filterValues).optional();

export const exploreFiltersSchema = z.strictObject({
  ...fieldsOf(DIMENSION_NAMES, (name) => listOf(FILTER_VALUES[name] ?? userText.max(400))),
  // Named here, so that their types are as narrow as those in the OpenAPI document.
  source_type: listOf(z.enum(SOURCE_TYPES)),
  platform: listOf(z.enum(PLATFORMS)),
});
export type ExploreFilters = z.infer<typeof exploreFiltersSchema>;

const noRepeats = z.refine<string[]>(
  (names) => new Set(names).size === names.length,
  refusedAs('REPEATED_NAME', 'Names something twice'),
);

const sortSchema = z.strictObject({
  by: z.enum([...EXPLORE_MEASURES, ...DIMENSION_NAMES]).describe('A measure, or one of `dimensions`'),
  direction: z.enum(['asc', 'desc']).default('desc'),
  of: z
    .enum(['value', 'change', 'change_size'])
    .default('value')
    .describe('`change` is the measure less its `previous`, and `change_size` is that without its sign'),
});
export type ExploreSort = z.infer<typeof sortSchema>;

export const exploreQuerySchema = z.strictObject({
  measures: z.array(z.enum(EXPLORE_MEASURES)).min(1).max(EXPLORE_MEASURES.length).check(noRepeats),
  dimensions: z.array(z.enum(DIMENSION_NAMES)).max(EXPLORE_LIMITS.dimensions).check(noRepeats).default([]),
  from: businessDay,
  to: businessDay.describe('Inclusive'),
  filters: exploreFiltersSchema.default({}).describe('The allowed values of each dimension. An empty list allows none'),
  compare: z.strictObject({ from: businessDay, to: businessDay }).optional(),
  sort: sortSchema
    .optional()
    .describe('By default oldest first if all dimensions are times, and otherwise largest first by the first measure'),
  limit: z.int().min(1).max(EXPLORE_LIMITS.rows).default(EXPLORE_LIMITS.rows),
});
/** As it is sent. */
export type ExploreRequest = z.input<typeof exploreQuerySchema>;
export type ExploreQuery = z.infer<typeof exploreQuerySchema>;

export const exploreExportQuery = spreadsheetQuery.extend({
  language: z.enum(LANGUAGES).default('en').describe('Of the header and the fixed values'),
});

const figuresSchema = z.object({
  ...fieldsOf(MEASURE_NAMES, (name) => count.nullable().optional().describe(MEASURE[name].en)),
  ingest_rate: z.number().nullable().optional().describe('Ingested ÷ fetched; null when nothing was fetched'),
});
/** Holds the measures that were asked for. */
export type ExploreFigures = z.infer<typeof figuresSchema>;

const totalSchema = figuresSchema.extend({
  previous: figuresSchema.optional().describe('With `compare`: the same measures over that range'),
});
export type ExploreTotal = z.infer<typeof totalSchema>;

const rowSchema = z.object({
  ...fieldsOf(DIMENSION_NAMES, (name) => z.string().nullable().optional().describe(DIMENSION[name].en)),
  ...totalSchema.shape,
  is_other: z
    .literal(true)
    .optional()
    .describe('On the last row, if it sums what `limit` cut. Its dimensions are null'),
});
export type ExploreRow = z.infer<typeof rowSchema>;

const packageLabelSchema = z.object({ label: z.string(), is_sample: z.boolean(), is_deleted: z.boolean() });
const sourceLabelSchema = packageLabelSchema.extend({
  package_id: z.string(),
  package_name: z.string(),
  source_type: z.enum(SOURCE_TYPES),
  platform: z.enum(PLATFORMS),
});
const labelsSchema = z.object({
  package_id: z.record(z.string(), packageLabelSchema),
  source_id: z.record(z.string(), sourceLabelSchema),
});
export type ExploreLabels = z.infer<typeof labelsSchema>;

export const exploreSchema = z.object({
  rows: z.array(rowSchema),
  total: totalSchema,
  row_count: count.describe('How many rows there are without `limit`'),
  labels: labelsSchema.describe('Of the packages and sources in `rows` and in `filters`, by id'),
  range: comparedRangeSchema.describe('What the figures cover: `from` to `to`, or less if `compare` holds today'),
  compare: comparedRangeSchema.nullable().describe('What `previous` covers'),
  unfinished_day: businessDay.nullable().describe('Today, if `range` holds it'),
  has_sample_data: z.boolean().describe('Whether there are sample packages that the filters allow'),
  is_rebuilding: z.boolean().describe('While true, the figures are incomplete'),
  updated_at: time.nullable().describe('When a report last reached the figures'),
});
export type Explore = z.infer<typeof exploreSchema>;
