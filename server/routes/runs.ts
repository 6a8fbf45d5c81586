import { pageOf } from '../../core/contracts/common.ts';
import {
  breakdownQuery,
  filterBreakdownSchema,
  runParams,
  taskRunSchema,
  taskRunsQuery,
} from '../../core/contracts/runs.ts';
import { readFilterBreakdown } from '../../warehouse/read/drill/filter-breakdown.ts';
import { listTaskRuns, readTaskRun } from '../../warehouse/read/drill/task-runs.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { RUN_SCOPE, SCOPES_WITH_RUNS } from '../api/drill-scopes.ts';

const tags = ['Runs'];
const config = { access: 'read' } as const;

export function runRoutes(api: Api, context: ApiContext): void {
  for (const { path, one, params, scopeOf } of SCOPES_WITH_RUNS) {
    api.get(
      `${path}/task-runs`,
      {
        config,
        schema: {
          tags,
          summary: `The runs of ${one}, newest first`,
          params,
          querystring: taskRunsQuery,
          response: { 200: pageOf(taskRunSchema) },
        },
      },
      ({ params, query }) => listTaskRuns(context, scopeOf(params), query),
    );
  }

  api.get(
    '/task-runs/:run_id',
    { config, schema: { tags, summary: 'One run', params: runParams, response: { 200: taskRunSchema } } },
    ({ params }) => readTaskRun(context, params.run_id),
  );

  for (const { path, one, params, scopeOf } of [...SCOPES_WITH_RUNS, RUN_SCOPE]) {
    api.get(
      `${path}/filter-breakdown`,
      {
        config,
        schema: {
          tags,
          summary: `Where the videos of ${one} were lost, by stage and rule`,
          description: 'Covers the last 7 days by default. A run is always covered whole.',
          params,
          querystring: breakdownQuery,
          response: { 200: filterBreakdownSchema },
        },
      },
      ({ params, query }) => readFilterBreakdown(context, scopeOf(params), query),
    );
  }
}
