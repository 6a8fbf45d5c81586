import { pageOf } from '../../core/contracts/common.ts';
import {
  calibrationInUseSchema,
  domainParams,
  judgementTaskSchema,
  judgementTasksQuery,
  outboxStateSchema,
  qualityQuery,
  qualitySchema,
  robotsRowSchema,
  robotsRuleSchema,
  samplerSummarySchema,
  samplerTableSchema,
  searchQuery,
  type CalibrationInUse,
} from '../contracts/sampler.ts';
import { AppError } from '../../core/errors.ts';
import type { Api } from '../../infra/http/api.ts';
import type { SamplerContext } from '../context.ts';
import { measureQuality, summarize } from '../figures.ts';
import { TABLES } from '../schema.ts';
import { outboxState } from '../tables/outbox.ts';
import { findRobots, listRobots } from '../tables/robots.ts';
import { listTasks } from '../tables/tasks.ts';
import { ADMIN as config } from './access.ts';

const tags = ['Status'];

export function statusRoutes(app: Api, context: SamplerContext, calibration: CalibrationInUse): void {
  const { db, clock, callbackUrl } = context;

  app.get(
    '/v1/summary',
    { config, schema: { tags, summary: 'Count verdicts, tasks and claims', response: { 200: samplerSummarySchema } } },
    () => summarize(context),
  );

  app.get(
    '/v1/quality',
    {
      config,
      schema: {
        tags,
        summary: 'Get the export rate and the return-resolution rate',
        querystring: qualityQuery,
        response: { 200: qualitySchema },
      },
    },
    ({ query }) => measureQuality(context, query.days),
  );

  app.get(
    '/v1/tasks',
    {
      config,
      schema: {
        tags,
        summary: 'List judgement tasks',
        querystring: judgementTasksQuery.extend(domainParams.partial().shape),
        response: { 200: pageOf(judgementTaskSchema) },
      },
    },
    ({ query }) => listTasks(db, clock.now(), query),
  );

  app.get(
    '/v1/robots',
    {
      config,
      schema: {
        tags,
        summary: 'List stored robots.txt files',
        querystring: searchQuery,
        response: { 200: pageOf(robotsRowSchema) },
      },
    },
    ({ query }) => listRobots(db, query),
  );

  app.get(
    '/v1/robots/:domain',
    {
      config,
      schema: { tags, summary: "Get a domain's robots.txt", params: domainParams, response: { 200: robotsRuleSchema } },
    },
    async ({ params: { domain } }) => {
      const copy = await findRobots(db, domain);
      if (!copy) throw new AppError('not_found', 'NOT_FOUND', `No robots.txt is stored for ${domain}.`);
      return { domain, ...copy };
    },
  );

  app.get(
    '/v1/outbox',
    { config, schema: { tags, summary: 'Get the state of the callbacks', response: { 200: outboxStateSchema } } },
    async () => ({ is_configured: callbackUrl !== undefined, ...(await outboxState(db)) }),
  );

  app.get(
    '/v1/tables',
    {
      config,
      schema: { tags, summary: 'List the tables and their writers', response: { 200: pageOf(samplerTableSchema) } },
    },
    async () => ({ items: TABLES, next_page_token: null }),
  );

  app.get(
    '/v1/calibration',
    {
      config,
      schema: {
        tags,
        summary: 'Get the calibration in use and the launch gates',
        response: { 200: calibrationInUseSchema },
      },
    },
    async () => calibration,
  );
}
