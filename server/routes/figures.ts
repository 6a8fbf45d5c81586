import { z } from 'zod';
import { toBusinessTime } from '../../core/calendar.ts';
import { packageParams, pageOf, pageQuery } from '../../core/contracts/common.ts';
import {
  categoryFiguresSchema,
  contributionSchema,
  dayRangeQuery,
  daySchema,
  daySummarySchema,
  distributionQuery,
  distributionSchema,
  figuresQuery,
  freshnessSchema,
  listedRevisionSchema,
  metricsSchema,
  overviewSchema,
  revisionsQuery,
  sourceFiguresSchema,
  trendQuery,
  trendSchema,
} from '../../core/contracts/figures.ts';
import { monitoringSchema } from '../../core/contracts/monitoring.ts';
import { sourceParams } from '../../core/contracts/sources.ts';
import { readMonitoring } from '../../ingest/monitoring.ts';
import {
  listDays,
  listRevisions,
  listSourceFigures,
  readContribution,
  readMetrics,
  summarizeDays,
} from '../../warehouse/read/figures.ts';
import { listCategories, readDistribution, readOverview, readTrend } from '../../warehouse/read/overview.ts';
import type { Subject } from '../../warehouse/read/query.ts';
import { readState } from '../../warehouse/write/state.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { shared } from '../api/shared-answers.ts';
import { SOURCE_KINDS } from './sources.ts';

const config = { access: 'read' } as const;
const DAYS_IN_A_PAGE = 366;

const daysQuery = pageQuery.extend({
  ...figuresQuery.shape,
  page_size: pageQuery.shape.page_size.unwrap().default(DAYS_IN_A_PAGE),
});

const SUBJECTS: { path: string; one: string; params: z.ZodType<Subject> }[] = [
  { path: '/strategy-packages/:package_id', one: 'a package', params: packageParams },
  ...SOURCE_KINDS.map(({ source_type, collection, one }) => ({
    path: `/${collection}/:source_id`,
    one,
    params: sourceParams.transform((params) => ({ ...params, source_type })),
  })),
];

export function figureRoutes(api: Api, context: ApiContext): void {
  const tags = ['Figures'];

  for (const { path, one, params } of SUBJECTS) {
    api.get(
      `${path}/metrics`,
      {
        config,
        schema: {
          tags,
          summary: `The funnel of ${one} over a range of days`,
          params,
          querystring: figuresQuery,
          response: { 200: metricsSchema },
        },
      },
      shared((request) => readMetrics(context, request.params, request.query)),
    );

    api.get(
      `${path}/daily`,
      {
        config,
        schema: {
          tags,
          summary: `The figures of ${one} by day, oldest first, empty days too`,
          params,
          querystring: daysQuery,
          response: { 200: pageOf(daySchema) },
        },
      },
      shared((request) => listDays(context, request.params, request.query)),
    );
  }

  api.get(
    '/strategy-packages/:package_id/daily-summary',
    {
      config,
      schema: {
        tags,
        summary: 'Today, yesterday and the day-over-day change',
        params: packageParams,
        response: { 200: daySummarySchema },
      },
    },
    shared(({ params }) => summarizeDays(context, params.package_id)),
  );

  api.get(
    '/strategy-packages/:package_id/contribution',
    {
      config,
      schema: {
        tags,
        summary: 'What Queries and what accounts brought in',
        params: packageParams,
        querystring: dayRangeQuery,
        response: { 200: contributionSchema },
      },
    },
    shared(({ params, query }) => readContribution(context, params.package_id, query)),
  );

  api.get(
    '/strategy-packages/:package_id/source-figures',
    {
      config,
      schema: {
        tags,
        summary: 'The figures of each source, deleted ones too',
        params: packageParams,
        querystring: pageQuery.extend(figuresQuery.shape),
        response: { 200: pageOf(sourceFiguresSchema) },
      },
    },
    shared(({ params, query }) => listSourceFigures(context, params.package_id, query)),
  );

  api.get(
    '/strategy-packages/:package_id/revisions',
    {
      config,
      schema: {
        tags,
        summary: "Changes to a package's sealed days, newest first",
        params: packageParams,
        querystring: revisionsQuery,
        response: { 200: pageOf(listedRevisionSchema) },
      },
    },
    shared(({ params, query }) => listRevisions(context.db, { ...query, ...params })),
  );

  api.get(
    '/revisions',
    {
      config: { access: 'engineer' },
      schema: {
        tags,
        summary: 'Changes to the sealed days of all packages, newest first',
        querystring: revisionsQuery,
        response: { 200: pageOf(listedRevisionSchema) },
      },
    },
    ({ query }) => listRevisions(context.db, query),
  );
}

export function overviewRoutes(api: Api, context: ApiContext): void {
  const tags = ['Overview'];

  api.get(
    '/overview',
    { config, schema: { tags, summary: 'The core figures of all packages', response: { 200: overviewSchema } } },
    shared(() => readOverview(context)),
  );

  api.get(
    '/overview/freshness',
    { config, schema: { tags, summary: 'When a report last changed the figures', response: { 200: freshnessSchema } } },
    shared(async () => ({
      updated_at: (await readState(context.db)).folded_at,
      now: toBusinessTime(context.clock.now()),
    })),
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
    shared(({ query }) => readTrend(context, query)),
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
    shared(({ query }) => listCategories(context, query)),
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
    shared(({ query }) => readDistribution(context, query)),
  );
}

export function monitoringRoutes(api: Api, context: ApiContext): void {
  api.get(
    '/monitoring',
    {
      config: { access: 'monitor' },
      schema: {
        tags: ['Overview'],
        summary: 'The state of the log, the fold, tasks, workers and queues',
        response: { 200: monitoringSchema },
      },
    },
    shared(() => readMonitoring(context)),
  );
}
