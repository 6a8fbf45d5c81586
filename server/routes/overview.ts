import { pageOf, pageQuery } from '../../core/contracts/common.ts';
import {
  categoryFiguresSchema,
  distributionQuery,
  distributionSchema,
  overviewSchema,
  trendQuery,
  trendSchema,
} from '../../core/contracts/figures.ts';
import { monitoringSchema } from '../../core/contracts/monitoring.ts';
import { readMonitoring } from '../../ingest/monitoring.ts';
import { listCategories, readDistribution } from '../../warehouse/read/figures/categories.ts';
import { readOverview } from '../../warehouse/read/figures/overview.ts';
import { readTrend } from '../../warehouse/read/figures/trend.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['Overview'];
const config = { access: 'read' } as const;

export function overviewRoutes(api: Api, context: ApiContext): void {
  api.get(
    '/overview',
    { config, schema: { tags, summary: 'The core figures of all packages', response: { 200: overviewSchema } } },
    () => readOverview(context),
  );

  api.get(
    '/overview/trend',
    {
      config,
      schema: {
        tags,
        summary: 'Fetched and ingested by day or hour, by package, category or platform',
        querystring: trendQuery,
        response: { 200: trendSchema },
      },
    },
    ({ query }) => readTrend(context, query),
  );

  api.get(
    '/overview/categories',
    {
      config,
      schema: {
        tags,
        summary: 'The figures of each level-1 category',
        querystring: pageQuery,
        response: { 200: pageOf(categoryFiguresSchema) },
      },
    },
    ({ query }) => listCategories(context, query),
  );

  api.get(
    '/overview/distribution',
    {
      config,
      schema: {
        tags,
        summary: 'Ingested videos by category and by platform',
        querystring: distributionQuery,
        response: { 200: distributionSchema },
      },
    },
    ({ query }) => readDistribution(context, query),
  );

  api.get(
    '/monitoring',
    {
      config: { access: 'engineer' },
      schema: {
        tags,
        summary: 'The state of the log, the fold, tasks, workers and queues',
        response: { 200: monitoringSchema },
      },
    },
    () => readMonitoring(context),
  );
}
