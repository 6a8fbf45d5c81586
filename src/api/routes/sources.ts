import { listSources } from '../../catalog/sources/read-sources.ts';
import { packageParams, pageOf, pageQuery } from '../../core/contracts/common.ts';
import { accountWithFiguresSchema, queryWithFiguresSchema } from '../../core/contracts/sources.ts';
import { withSourceFigures } from '../../warehouse/recent-figures.ts';
import type { Api, ApiContext } from '../context.ts';

const listSchema = {
  tags: ['Sources'],
  description: 'In the order of import, with schedules and 7-day figures. Draft rows are included.',
  params: packageParams,
  querystring: pageQuery,
};

export function sourceRoutes(api: Api, context: ApiContext): void {
  api.get(
    '/strategy-packages/:package_id/queries',
    {
      config: { access: 'read' },
      schema: { ...listSchema, summary: "List a package's Queries", response: { 200: pageOf(queryWithFiguresSchema) } },
    },
    async ({ params, query }) =>
      withSourceFigures(context, await listSources(context.db, { ...params, source_type: 'query' }, query)),
  );

  api.get(
    '/strategy-packages/:package_id/accounts',
    {
      config: { access: 'read' },
      schema: {
        ...listSchema,
        summary: "List a package's accounts",
        response: { 200: pageOf(accountWithFiguresSchema) },
      },
    },
    async ({ params, query }) =>
      withSourceFigures(context, await listSources(context.db, { ...params, source_type: 'account' }, query)),
  );
}
