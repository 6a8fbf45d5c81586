import { z } from 'zod';
import { packageParams, pageOf, pageQuery } from '../../core/contracts/common.ts';
import {
  contributionSchema,
  dayRangeQuery,
  daySchema,
  daySummarySchema,
  figuresQuery,
  metricsSchema,
  sourceFiguresSchema,
} from '../../core/contracts/figures.ts';
import { listedRevisionSchema, revisionsQuery } from '../../core/contracts/revisions.ts';
import { sourceParams } from '../../core/contracts/sources.ts';
import { listSourceFigures } from '../../warehouse/read/figures/by-source.ts';
import { listDays, summarizeDays } from '../../warehouse/read/figures/days.ts';
import { readContribution, readMetrics } from '../../warehouse/read/figures/metrics.ts';
import { listRevisions } from '../../warehouse/read/figures/revisions.ts';
import type { Subject } from '../../warehouse/read/subject.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { SOURCE_KINDS } from '../api/source-kinds.ts';

const tags = ['Figures'];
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
      (request) => readMetrics(context, request.params, request.query),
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
      (request) => listDays(context, request.params, request.query),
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
    ({ params }) => summarizeDays(context, params.package_id),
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
    ({ params, query }) => readContribution(context, params.package_id, query),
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
    ({ params, query }) => listSourceFigures(context, params.package_id, query),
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
    ({ params, query }) => listRevisions(context.db, { ...query, ...params }),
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
