import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { businessDayOf } from '../../core/calendar.ts';
import { pageOf } from '../../core/contracts/common.ts';
import {
  newSavedQuerySchema,
  savedQueriesQuery,
  savedQueryChangeSchema,
  savedQueryParams as params,
  savedQuerySchema,
  sqlExampleSchema,
  sqlLanguageQuery,
  sqlRequestSchema,
  sqlResultSchema,
  sqlSchemaSchema,
  TRUNCATED_HEADER,
  type SqlFormat,
  type SqlResult,
} from '../../core/contracts/sql.ts';
import type { Language } from '../../core/language.ts';
import { resultNameOf } from '../../core/result-name.ts';
import { toSheet } from '../../warehouse/analyst/results.ts';
import { runAnalystQuery } from '../../warehouse/analyst/run-query.ts';
import {
  changeSavedQuery,
  deleteSavedQuery,
  listSavedQueries,
  readSavedQuery,
  saveQuery,
} from '../../warehouse/analyst/saved-queries.ts';
import { ANALYST_VIEWS, readSqlSchema, SQL_EXAMPLES } from '../../warehouse/analyst/schema.ts';
import { watchAbandonment } from '../api/abandonment.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { ARROW_TYPE, sendFile, sendSheet, SHEET_TYPES } from '../api/download.ts';

const config = { access: 'sql' } as const;
const tags = ['SQL'];

async function sendResult(
  reply: FastifyReply,
  result: SqlResult,
  format: SqlFormat,
  name: string,
  language: Language,
): Promise<FastifyReply> {
  reply.header(TRUNCATED_HEADER, String(result.truncated));
  if (format === 'json') return reply.send(result);
  if (format !== 'arrow') return sendSheet(reply, toSheet(result, name, language), format);
  const { toArrowStream } = await import('../../warehouse/analyst/result-arrow.ts');
  return sendFile(reply, `${name}.arrows`, ARROW_TYPE, toArrowStream(result));
}

export function sqlRoutes(api: Api, context: ApiContext): void {
  const abandonmentOf = watchAbandonment(api);

  api.post(
    '/sql',
    {
      config,
      schema: {
        tags,
        summary: 'Run one read-only SELECT, for JSON, CSV, xlsx or Arrow',
        querystring: sqlLanguageQuery,
        body: sqlRequestSchema,
        produces: [...SHEET_TYPES, ARROW_TYPE],
        response: { 200: sqlResultSchema },
      },
    },
    async ({ actor, body, query }, reply) => {
      const result = await runAnalystQuery(context, actor, body, abandonmentOf(reply));
      const day = businessDayOf(context.clock.now());
      const name = resultNameOf({ query: body.query, views: ANALYST_VIEWS, day, truncated: result.truncated });
      return sendResult(reply, result, body.format, name, query.language);
    },
  );

  api.get(
    '/sql/schema',
    { config, schema: { tags, summary: 'Describe every view and column', response: { 200: sqlSchemaSchema } } },
    ({ actor }) => readSqlSchema(context.clickhouse, actor.role),
  );

  api.get(
    '/sql/examples',
    { config, schema: { tags, summary: 'List the shipped queries', response: { 200: pageOf(sqlExampleSchema) } } },
    () => ({ items: SQL_EXAMPLES, next_page_token: null }),
  );

  api.get(
    '/sql/saved-queries',
    {
      config,
      schema: {
        tags,
        summary: "List one's own and shared queries",
        querystring: savedQueriesQuery,
        response: { 200: pageOf(savedQuerySchema) },
      },
    },
    ({ actor, query }) => listSavedQueries(context.db, actor, query),
  );

  api.post(
    '/sql/saved-queries',
    {
      config,
      schema: { tags, summary: 'Save a query', body: newSavedQuerySchema, response: { 201: savedQuerySchema } },
    },
    async ({ actor, body }, reply) => reply.status(201).send(await saveQuery(context, actor, body)),
  );

  api.get(
    '/sql/saved-queries/:saved_query_id',
    { config, schema: { tags, summary: 'Read a saved query', params, response: { 200: savedQuerySchema } } },
    ({ actor, params }) => readSavedQuery(context.db, actor, params.saved_query_id),
  );

  api.patch(
    '/sql/saved-queries/:saved_query_id',
    {
      config,
      schema: {
        tags,
        summary: 'Change a saved query',
        params,
        body: savedQueryChangeSchema,
        response: { 200: savedQuerySchema },
      },
    },
    ({ actor, params, body }) => changeSavedQuery(context, actor, params.saved_query_id, body),
  );

  api.delete(
    '/sql/saved-queries/:saved_query_id',
    { config, schema: { tags, summary: 'Delete a saved query', params, response: { 204: z.undefined() } } },
    async ({ actor, params }, reply) => {
      await deleteSavedQuery(context, actor, params.saved_query_id);
      return reply.status(204).send();
    },
  );
}
