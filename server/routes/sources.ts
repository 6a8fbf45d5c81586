import { periodDistribution } from '../../catalog/sources/period-distribution.ts';
import { packageParams, pageOf } from '../../core/contracts/common.ts';
import {
  periodDistributionSchema,
  sourceParams,
  sourceSearchSchema,
  sourceWithFiguresSchema,
} from '../../core/contracts/sources.ts';
import { unservedKindSchema } from '../../core/contracts/tasks.ts';
import { listUnservedKinds } from '../../scheduler/monitoring.ts';
import { searchSources, showSource } from '../../warehouse/read/source-lists.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { SOURCE_KINDS } from '../api/source-kinds.ts';

const tags = ['Sources'];
const config = { access: 'read' } as const;
const description = 'With schedules and 7-day figures. Draft rows are included. `from` and `to` are days of creation.';

export function sourceRoutes(api: Api, context: ApiContext): void {
  for (const { source_type, collection, one, many, schema } of SOURCE_KINDS) {
    api.get(
      `/strategy-packages/:package_id/${collection}`,
      {
        config,
        schema: {
          tags,
          summary: `List a package's ${many}`,
          description,
          params: packageParams,
          querystring: sourceSearchSchema.omit({ package_id: true, source_type: true }),
          response: { 200: pageOf(schema) },
        },
      },
      ({ params, query }) => searchSources(context, { ...query, ...params, source_type }),
    );

    api.get(
      `/${collection}/:source_id`,
      { config, schema: { tags, summary: `Get ${one}`, params: sourceParams, response: { 200: schema } } },
      ({ params }) => showSource(context, { ...params, source_type }),
    );
  }

  api.get(
    '/sources',
    {
      config,
      schema: {
        tags,
        summary: 'Search Queries and accounts across packages',
        description,
        querystring: sourceSearchSchema,
        response: { 200: pageOf(sourceWithFiguresSchema) },
      },
    },
    ({ query }) => searchSources(context, query),
  );

  api.get(
    '/strategy-packages/:package_id/period-distribution',
    {
      config,
      schema: {
        tags,
        summary: "Count a package's published sources by period",
        description: 'Sources that are paused on their own are counted apart, under no period.',
        params: packageParams,
        response: { 200: periodDistributionSchema },
      },
    },
    ({ params }) => periodDistribution(context.db, params.package_id),
  );

  api.get(
    '/strategy-packages/:package_id/unserved-sources',
    {
      config,
      schema: {
        tags,
        summary: "Count a package's scheduled sources that no worker is there for",
        description: 'By platform and type. The list is empty when all are served, and never has a next page.',
        params: packageParams,
        response: { 200: pageOf(unservedKindSchema) },
      },
    },
    async ({ params }) => ({ items: await listUnservedKinds(context, params.package_id), next_page_token: null }),
  );
}
