import { z } from 'zod';
import {
  boardChangeSchema,
  boardParams,
  boardSchema,
  boardsQuery,
  boardSummarySchema,
  newBoardSchema,
  newTileSchema,
  seenQuerySchema,
  tileChangeSchema,
  tileParams,
  tileRunSchema,
} from '../../core/contracts/boards.ts';
import { pageOf } from '../../core/contracts/common.ts';
import { sqlResultSchema } from '../../core/contracts/sql.ts';
import { changeBoard, createBoard, deleteBoard, listBoards } from '../../warehouse/boards/boards.ts';
import { runTile } from '../../warehouse/boards/run-tile.ts';
import { changeTile, pinTile, readBoard, repinTile, unpinTile } from '../../warehouse/boards/tiles.ts';
import { watchAbandonment } from '../api/abandonment.ts';
import { requirePermission } from '../api/access.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { ARROW_TYPE, sendFile } from '../api/download.ts';

const config = { access: 'read' } as const;
const tags = ['Boards'];
const response = { 200: boardSchema };

export function boardRoutes(api: Api, context: ApiContext): void {
  const { db } = context;

  api.get(
    '/boards',
    {
      config,
      schema: {
        tags,
        summary: "List one's own and shared boards",
        querystring: boardsQuery,
        response: { 200: pageOf(boardSummarySchema) },
      },
    },
    ({ actor, query }) => listBoards(db, actor, query),
  );

  api.post(
    '/boards',
    { config, schema: { tags, summary: 'Create a board', body: newBoardSchema, response: { 201: boardSchema } } },
    async ({ actor, body }, reply) =>
      reply.status(201).send({ ...(await createBoard(context, actor, body)), tiles: [] }),
  );

  api.get(
    '/boards/:board_id',
    { config, schema: { tags, summary: 'Read a board and its tiles', params: boardParams, response } },
    ({ actor, params }) => readBoard(db, actor, params.board_id),
  );

  api.patch(
    '/boards/:board_id',
    {
      config,
      schema: { tags, summary: 'Change or share a board', params: boardParams, body: boardChangeSchema, response },
    },
    async ({ actor, params, body }) => {
      await changeBoard(context, actor, params.board_id, body);
      return readBoard(db, actor, params.board_id);
    },
  );

  api.delete(
    '/boards/:board_id',
    {
      config,
      schema: { tags, summary: 'Delete a board and its tiles', params: boardParams, response: { 204: z.undefined() } },
    },
    async ({ actor, params }, reply) => {
      await deleteBoard(context, actor, params.board_id);
      return reply.status(204).send();
    },
  );
}

export function tileRoutes(api: Api, context: ApiContext): void {
  const { db } = context;
  const abandonmentOf = watchAbandonment(api);

  api.post(
    '/boards/:board_id/tiles',
    {
      config,
      schema: {
        tags,
        summary: 'Pin a saved query or an Explore view, as the last tile',
        description: 'A saved query is copied, and only a role that may run SQL can pin one.',
        params: boardParams,
        body: newTileSchema,
        response: { 201: boardSchema },
      },
    },
    async ({ actor, params, body }, reply) => {
      if (body.saved_query_id) requirePermission(actor, 'sql');
      await pinTile(context, actor, params.board_id, body);
      return reply.status(201).send(await readBoard(db, actor, params.board_id));
    },
  );

  api.patch(
    '/boards/:board_id/tiles/:tile_id',
    {
      config,
      schema: { tags, summary: 'Rename, resize or move a tile', params: tileParams, body: tileChangeSchema, response },
    },
    async ({ actor, params, body }) => {
      await changeTile(context, actor, params, body);
      return readBoard(db, actor, params.board_id);
    },
  );

  api.delete(
    '/boards/:board_id/tiles/:tile_id',
    { config, schema: { tags, summary: 'Unpin a tile', params: tileParams, response: { 204: z.undefined() } } },
    async ({ actor, params }, reply) => {
      await unpinTile(context, actor, params);
      return reply.status(204).send();
    },
  );

  api.post(
    '/boards/:board_id/tiles/:tile_id/repin',
    {
      config: { access: 'sql' },
      schema: {
        tags,
        summary: "Pin a tile's query again, in one's own name",
        description: 'It takes the saved query as it is now. If the caller cannot open that, the tile keeps its copy.',
        params: tileParams,
        querystring: seenQuerySchema,
        response,
      },
    },
    async ({ actor, params, query }) => {
      await repinTile(context, actor, params, query);
      return readBoard(db, actor, params.board_id);
    },
  );

  api.post(
    '/boards/:board_id/tiles/:tile_id/run',
    {
      config,
      schema: {
        tags,
        summary: "Run a tile's query over a range",
        params: tileParams,
        body: tileRunSchema,
        produces: [ARROW_TYPE],
        response: { 200: sqlResultSchema },
      },
    },
    async ({ actor, params, body }, reply) => {
      const result = await runTile(context, actor, params, body, abandonmentOf(reply));
      if (body.format === 'json') return result;
      const { toArrowStream } = await import('../../warehouse/analyst/result-arrow.ts');
      return sendFile(reply, 'tile.arrows', ARROW_TYPE, toArrowStream(result));
    },
  );
}
