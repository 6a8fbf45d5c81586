import { z } from 'zod';
import { INTERVALS, ORDERS, RANGE_PRESETS, RANKED_DIMENSIONS } from '../explore-choices.ts';
import { refusedAs } from '../faults.ts';
import { DIMENSION_NAMES, EXPLORE_MEASURES, fieldsOf } from '../figures.ts';
import { businessDay, count, idText, listFilters, pageQuery, requiredText, time, userText } from './common.ts';
import { exploreFiltersSchema } from './explore.ts';
import { savedQuerySchema } from './sql.ts';

export const boardParams = z.object({ board_id: idText });
export const tileParams = boardParams.extend({ tile_id: idText });

const days = z.strictObject({ from: businessDay, to: businessDay.describe('Inclusive') });

const boardFields = z.strictObject({
  name: requiredText(200),
  description: userText.trim().max(2000),
  range: z.union([z.enum(RANGE_PRESETS), days]).describe('What it opens with. A preset moves with the calendar'),
  is_shared: z.boolean().describe('Whether everyone who may read sees it, and may run its tiles'),
});
export const newBoardSchema = boardFields.partial({ description: true, range: true, is_shared: true });
export type NewBoard = z.infer<typeof newBoardSchema>;
export const boardChangeSchema = boardFields.partial();
export type BoardChange = z.infer<typeof boardChangeSchema>;

export const boardsQuery = pageQuery.extend({ keyword: listFilters.shape.keyword });
export type BoardsQuery = z.infer<typeof boardsQuery>;

export const boardSummarySchema = z.object({
  board_id: z.string(),
  ...boardFields.shape,
  owner: z.string(),
  is_sample: z.boolean(),
  can_change: z.boolean().describe('Whether the caller may change it and its tiles'),
  widths: z.array(count).describe('Of its tiles, in their order'),
  created_at: time,
  updated_at: time,
});
export type BoardSummary = z.infer<typeof boardSummarySchema>;

const figures = {
  measure: z.enum(EXPLORE_MEASURES),
  filters: exploreFiltersSchema.pick(fieldsOf(RANKED_DIMENSIONS, () => true as const)).default({}),
  compare: z.enum(['before', 'none']).default('before').describe("`before` is the period before the board's range"),
};
const axis = z.enum(DIMENSION_NAMES);

const exploreTileSchema = z.discriminatedUnion('display', [
  z.strictObject({ display: z.literal('figure'), ...figures }),
  z.strictObject({ display: z.literal('trend'), ...figures, interval: z.enum(INTERVALS).nullable().default(null) }),
  z.strictObject({
    display: z.literal('leaderboard'),
    ...figures,
    dimension: z.enum(RANKED_DIMENSIONS),
    order: z.enum(ORDERS).default('largest'),
  }),
  z.strictObject({
    display: z.literal('pivot'),
    ...figures,
    pivot: z
      .strictObject({ rows: axis, subrows: axis.nullable().default(null), columns: axis })
      .refine((axes) => new Set(Object.values(axes)).size === 3, refusedAs('REPEATED_NAME', 'Names something twice')),
  }),
]);
/** One part of an Explore view. It has no range of its own. */
export type ExploreTile = z.infer<typeof exploreTileSchema>;

const width = z.literal([3, 4, 6, 8, 12]).describe('In twelfths of the board');
export type TileWidth = z.infer<typeof width>;

const look = z
  .strictObject({
    title: userText.trim().max(200).describe("Empty for the query's name, or for what an Explore tile shows"),
    width,
  })
  .partial();

export const seenQuerySchema = z.object({
  query_updated_at: z.iso
    .datetime({ offset: true })
    .optional()
    .describe('The `updated_at` of the saved query as it was shown. If it has changed since, the answer is 409'),
});
export type SeenQuery = z.infer<typeof seenQuerySchema>;

export const newTileSchema = look
  .extend({ saved_query_id: idText.optional(), ...seenQuerySchema.shape, explore: exploreTileSchema.optional() })
  .refine(
    ({ saved_query_id, explore }) => !saved_query_id !== !explore,
    'Give either saved_query_id or explore, and not both',
  );
export type NewTile = z.infer<typeof newTileSchema>;

export const tileChangeSchema = look.extend({
  position: z.int32().min(0).optional().describe('From 0. The other tiles make room'),
});
export type TileChange = z.infer<typeof tileChangeSchema>;

const pinnedQuerySchema = savedQuerySchema.pick({ name: true, query: true, parameters: true, chart: true });
export type PinnedQuery = z.infer<typeof pinnedQuerySchema>;

const sqlTileSchema = pinnedQuerySchema.extend({
  query: z.string().nullable().describe('Null for a caller who may not run SQL'),
  parameters: pinnedQuerySchema.shape.parameters.describe('The pinned values, which no caller can change'),
  range_ends: z.array(z.enum(['from', 'to'])).describe("The ends of the board's range that it takes"),
  saved_query_id: z.string().nullable().describe('Null if the caller cannot open the query that it was copied from'),
  is_outdated: z.boolean().describe('Whether that query has changed since'),
  is_stopped: z.boolean().describe('True while whoever pinned it may not run SQL'),
});
export type SqlTile = z.infer<typeof sqlTileSchema>;

export const tileSchema = z.object({
  tile_id: z.string(),
  title: z.string(),
  width,
  position: count,
  pinned_by: z.string(),
  pinned_at: time,
  explore: exploreTileSchema.nullable().describe('Its figures come from POST /explore'),
  sql: sqlTileSchema.nullable(),
});
export type Tile = z.infer<typeof tileSchema>;

export const boardSchema = boardSummarySchema.extend({ tiles: z.array(tileSchema) });
export type Board = z.infer<typeof boardSchema>;

export const tileRunSchema = days.extend({ format: z.enum(['json', 'arrow']).default('json') });
export type TileRun = z.infer<typeof tileRunSchema>;
