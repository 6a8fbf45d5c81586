import { packageParams, pageOf } from '../../core/contracts/common.ts';
import {
  frequencyEventQuery,
  frequencyEventSchema,
  revertRequestSchema,
  revertResultSchema,
} from '../../core/contracts/frequency-events.ts';
import {
  guardChangeSchema,
  platformChangeSchema,
  platformParams,
  platformSchema,
} from '../../core/contracts/platforms.ts';
import { sourceParams } from '../../core/contracts/sources.ts';
import { dueSourceSchema, failedTaskSchema, failedTasksQuery } from '../../core/contracts/tasks.ts';
import { listFailedTasks } from '../../scheduler/failed-tasks.ts';
import { listFrequencyEvents, revertPeriods } from '../../scheduler/frequency-events.ts';
import { requireReportsRead } from '../../scheduler/lease-expiry.ts';
import { changeGuard, changePlatform, listPlatforms } from '../../scheduler/platforms.ts';
import { runNow } from '../../scheduler/source-controls.ts';
import { requirePermission } from '../api/access.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { SOURCE_KINDS } from './sources.ts';

const tags = ['Schedules'];

export function scheduleRoutes(api: Api, context: ApiContext): void {
  for (const { source_type, collection, one } of SOURCE_KINDS) {
    api.post(
      `/${collection}/:source_id/run`,
      {
        config: { access: 'intervene' },
        schema: {
          tags,
          summary: `Make ${one} due now`,
          description: 'Answers 409 when it is a draft, paused, completed or running.',
          params: sourceParams,
          response: { 200: dueSourceSchema },
        },
      },
      async ({ actor, params }) => {
        await requireReportsRead(context, params.source_id);
        return runNow(context, actor, source_type, params.source_id);
      },
    );
  }

  api.get(
    '/strategy-packages/:package_id/failed-tasks',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: "List a package's tasks that used up their retries, newest first",
        description: 'Those whose leases ran out without a report are among them.',
        params: packageParams,
        querystring: failedTasksQuery,
        response: { 200: pageOf(failedTaskSchema) },
      },
    },
    ({ actor, params, query }) => listFailedTasks(context.db, actor, params.package_id, query),
  );

  api.get(
    '/strategy-packages/:package_id/frequency-events',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: "List the changes of a package's periods, newest first",
        params: packageParams,
        querystring: frequencyEventQuery,
        response: { 200: pageOf(frequencyEventSchema) },
      },
    },
    ({ params, query }) => listFrequencyEvents(context.db, params.package_id, query),
  );

  api.post(
    '/frequency-events::revert',
    {
      config: { access: 'intervene' },
      schema: {
        tags,
        summary: 'Revert the automatic period changes of a time span',
        description: 'A later change by hand stays, and so does a locked period.',
        body: revertRequestSchema,
        response: { 200: revertResultSchema },
      },
    },
    ({ actor, body }) => revertPeriods(context, actor, body),
  );

  api.get(
    '/platforms',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: "List the platforms with their budget, today's use, freeze and cool-down",
        response: { 200: pageOf(platformSchema) },
      },
    },
    async () => ({ items: await listPlatforms(context), next_page_token: null }),
  );

  api.patch(
    '/platforms/:platform',
    {
      config: { access: 'intervene' },
      schema: {
        tags,
        summary: "Set a platform's daily budget, freeze its ladder or end its cool-down",
        description: 'An engineer may change neither the budget nor the cool-down.',
        params: platformParams,
        body: platformChangeSchema,
        response: { 200: platformSchema },
      },
    },
    ({ actor, params, body }) => {
      if ('daily_task_budget' in body || 'cooldown_until' in body) requirePermission(actor, 'operate');
      return changePlatform(context, actor, params.platform, body);
    },
  );

  api.patch(
    '/platforms/:platform/guard',
    {
      config: { access: 'administer' },
      schema: {
        tags,
        summary: 'Turn on or off the guard that holds the ladder when runs come back empty together',
        params: platformParams,
        body: guardChangeSchema,
        response: { 200: platformSchema },
      },
    },
    ({ actor, params, body }) => changeGuard(context, actor, params.platform, body.is_enabled),
  );
}
