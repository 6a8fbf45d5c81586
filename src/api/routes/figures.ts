import { packageParams, pageOf, pageQuery } from '../../core/contracts/common.ts';
import { dayRangeQuery, daySchema, metricsSchema, overviewSchema, trendSchema } from '../../core/contracts/figures.ts';
import { readOverview, readTrend } from '../../warehouse/overview.ts';
import { listDays, readMetrics } from '../../warehouse/package-figures.ts';
import type { Api, ApiContext } from '../context.ts';

const tags = ['Figures'];
const config = { access: 'read' } as const;
const DAYS_IN_A_PAGE = 366;

export function figureRoutes(api: Api, context: ApiContext): void {
  api.get(
    '/overview',
    { config, schema: { tags, summary: 'The core figures of all packages', response: { 200: overviewSchema } } },
    () => readOverview(context),
  );

  api.get(
    '/overview/trend',
    { config, schema: { tags, summary: 'The last 7 days, by package', response: { 200: trendSchema } } },
    () => readTrend(context),
  );

  api.get(
    '/strategy-packages/:package_id/metrics',
    {
      config,
      schema: {
        tags,
        summary: "A package's funnel over a range of days",
        params: packageParams,
        querystring: dayRangeQuery,
        response: { 200: metricsSchema },
      },
    },
    ({ params, query }) => readMetrics(context, params.package_id, query),
  );

  api.get(
    '/strategy-packages/:package_id/daily',
    {
      config,
      schema: {
        tags,
        summary: "A package's figures by day, oldest first, empty days too",
        params: packageParams,
        querystring: pageQuery.extend({
          ...dayRangeQuery.shape,
          page_size: pageQuery.shape.page_size.unwrap().default(DAYS_IN_A_PAGE),
        }),
        response: { 200: pageOf(daySchema) },
      },
    },
    ({ params, query }) => listDays(context, params.package_id, query),
  );
}
