import { confirmationSchema } from '../../core/contracts/packages.ts';
import { cancelledRunSchema, retryRequestSchema, retryResultSchema } from '../../core/contracts/run-controls.ts';
import { runParams } from '../../core/contracts/runs.ts';
import { workerListSchema } from '../../core/contracts/workers.ts';
import { cancelRun, retrySources } from '../../scheduler/run-controls.ts';
import { findFailedSources } from '../../warehouse/read/failed-sources.ts';
import { listWorkers } from '../../warehouse/read/workers.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['Runs'];

export function runControlRoutes(api: Api, context: ApiContext): void {
  api.post(
    '/runs/:run_id/cancel',
    {
      config: { access: 'intervene' },
      schema: {
        tags,
        summary: 'Cancel a run that is under way, and its task',
        description: 'Renewing it is then 409. Safe to repeat; 409 when it has ended in another way.',
        params: runParams,
        body: confirmationSchema,
        response: { 200: cancelledRunSchema },
      },
    },
    ({ actor, params }) => cancelRun(context, actor, params.run_id),
  );

  api.post(
    '/runs::retry',
    {
      config: { access: 'intervene' },
      schema: {
        tags,
        summary: 'Run the sources of failed runs again, each once',
        description: 'Over a filter or a list of ids. A dry run only says what would be retried, and what would not.',
        body: retryRequestSchema,
        response: { 200: retryResultSchema },
      },
    },
    async ({ actor, body }) => retrySources(context, actor, await findFailedSources(context, body), body.dry_run),
  );

  api.get(
    '/workers',
    {
      config: { access: 'monitor' },
      schema: {
        tags,
        summary: 'List the workers, with what each serves, holds and fails',
        description: 'The 1,000 seen most recently, with their runs of the last 7 days. There is never a next page.',
        response: { 200: workerListSchema },
      },
    },
    () => listWorkers(context),
  );
}
