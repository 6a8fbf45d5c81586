import { pageOf } from '../../core/contracts/common.ts';
import {
  filterBreakdownSchema,
  runFilters,
  runParams,
  taskRunQuery,
  taskRunSchema,
} from '../../core/contracts/runs.ts';
import { readFilterBreakdown } from '../../warehouse/drill/filter-breakdown.ts';
import { listTaskRuns, showTaskRun } from '../../warehouse/drill/task-runs.ts';
import type { Api, ApiContext } from '../context.ts';
import { PACKAGE_AND_SOURCES, RUN } from '../drill-subjects.ts';

const tags = ['Runs'];
const config = { access: 'read' } as const;

export function runRoutes(api: Api, context: ApiContext): void {
  for (const { path, one, params, subjectOf } of PACKAGE_AND_SOURCES) {
    api.get(
      `${path}/task-runs`,
      {
        config,
        schema: {
          tags,
          summary: `List the runs of ${one}, newest first`,
          params,
          querystring: taskRunQuery,
          response: { 200: pageOf(taskRunSchema) },
        },
      },
      (request) => listTaskRuns(context, subjectOf(request.params), request.query),
    );

    api.get(
      `${path}/filter-breakdown`,
      {
        config,
        schema: {
          tags,
          summary: `Where the videos of ${one} were lost, by stage and rule`,
          description: '`to` is today by default, and `from` six days before `to`.',
          params,
          querystring: runFilters,
          response: { 200: filterBreakdownSchema },
        },
      },
      (request) => readFilterBreakdown(context, subjectOf(request.params), request.query),
    );
  }

  api.get(
    RUN.path,
    { config, schema: { tags, summary: 'Get a run', params: runParams, response: { 200: taskRunSchema } } },
    ({ params }) => showTaskRun(context, params.run_id),
  );

  api.get(
    `${RUN.path}/filter-breakdown`,
    {
      config,
      schema: {
        tags,
        summary: 'Where the videos of a run were lost, by stage and rule',
        params: runParams,
        response: { 200: filterBreakdownSchema },
      },
    },
    ({ params }) => readFilterBreakdown(context, params),
  );
}
