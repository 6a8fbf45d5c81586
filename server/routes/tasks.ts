import { pageOf } from '../../core/contracts/common.ts';
import { runParams } from '../../core/contracts/runs.ts';
import { leasedTaskSchema, leaseRequestSchema, releaseSchema, renewalSchema } from '../../core/contracts/tasks.ts';
import { leaseTasks, renewLease } from '../../scheduler/leases.ts';
import { releaseRun } from '../../scheduler/release-run.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { serializeLeases } from '../api/serialize-leases.ts';

export function taskRoutes(api: Api, context: ApiContext): void {
  api.post(
    '/worker/tasks::lease',
    {
      config: { access: 'crawl' },
      schema: {
        tags: ['Workers'],
        summary: 'Lease due tasks',
        description: 'By priority, then due time. The list is empty when nothing is due, and never has a next page.',
        body: leaseRequestSchema,
        response: { 200: pageOf(leasedTaskSchema) },
      },
      serializerCompiler: () => serializeLeases,
    },
    async ({ body }) => ({ items: await leaseTasks(context, body), next_page_token: null }),
  );

  api.post(
    '/worker/runs/:run_id/renew',
    {
      config: { access: 'crawl' },
      schema: {
        tags: ['Workers'],
        summary: "Renew a run's lease",
        description: 'Answers 409 once the lease is lost.',
        params: runParams,
        response: { 200: renewalSchema },
      },
    },
    ({ params }) => renewLease(context, params.run_id),
  );

  api.post(
    '/worker/runs/:run_id/release',
    {
      config: { access: 'crawl' },
      schema: {
        tags: ['Workers'],
        summary: 'Hand an unfinished run back',
        description: 'Its task can be leased at once, and uses up no retry. Safe to repeat.',
        params: runParams,
        response: { 200: releaseSchema },
      },
    },
    ({ params }) => releaseRun(context, params.run_id),
  );
}
