import { z } from 'zod';
import { idText, packageParams, pageOf } from '../../core/contracts/common.ts';
import {
  breakdownQuery,
  filterBreakdownSchema,
  runParams,
  runSchema,
  runsQuery,
  runSummaryQuery,
  runSummarySchema,
  taskRunSchema,
  taskRunsQuery,
  waitingTasksQuery,
  waitingTasksSchema,
} from '../../core/contracts/runs.ts';
import {
  traceQuery,
  traceSchema,
  videoListSchema,
  videoSampleQuery,
  videoSchema,
  videosQuery,
  videoStepsSchema,
} from '../../core/contracts/videos.ts';
import { listWaitingTasks } from '../../scheduler/waiting-tasks.ts';
import { listRuns, summarizeRuns } from '../../warehouse/read/all-runs.ts';
import { readFilterBreakdown } from '../../warehouse/read/filter-breakdown.ts';
import type { Scope } from '../../warehouse/read/run-sets.ts';
import { listTaskRuns, readTaskRun } from '../../warehouse/read/runs.ts';
import { traceCandidate, traceVideo } from '../../warehouse/read/trace.ts';
import { listVideos, sampleVideos } from '../../warehouse/read/videos.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { shared } from '../api/shared-answers.ts';
import { SOURCE_KINDS } from './sources.ts';

/** Something that has runs, videos and a filter breakdown under its path. */
interface DrillScope {
  path: string;
  one: string;
  params: z.ZodObject<Record<string, typeof idText>>;
  scopeOf: (params: Record<string, string>) => Scope;
}

const drillScope = (collection: string, name: string, one: string, toScope: (id: string) => Scope): DrillScope => ({
  path: `/${collection}/:${name}`,
  one,
  params: z.object({ [name]: idText }),
  scopeOf: (params) => toScope(params[name] ?? ''),
});

const SCOPES_WITH_RUNS = [
  drillScope('strategy-packages', 'package_id', 'a package', (package_id) => ({ package_id })),
  ...SOURCE_KINDS.map(({ collection, source_type, one }) =>
    drillScope(collection, `${source_type}_id`, one, (source_id) => ({ source_type, source_id })),
  ),
];

const RUN_SCOPE = drillScope('task-runs', 'run_id', 'a run', (run_id) => ({ run_id }));

const config = { access: 'read' } as const;

export function runRoutes(api: Api, context: ApiContext): void {
  const tags = ['Runs'];

  api.get(
    '/runs',
    {
      config: { access: 'monitor' },
      schema: {
        tags,
        summary: 'The runs of all packages, newest first',
        description:
          'Running ones too. A run whose lease ran out is `failed` with `LEASE_EXPIRED` until a report of it arrives.',
        querystring: runsQuery,
        response: { 200: pageOf(runSchema) },
      },
    },
    shared(({ query }) => listRuns(context, query)),
  );

  api.get(
    '/runs::summary',
    {
      config: { access: 'monitor' },
      schema: {
        tags,
        summary: 'Count runs by status, and failures by cause over time',
        description: 'Takes the filters of `GET /runs`, and covers the last 7 days by default.',
        querystring: runSummaryQuery,
        response: { 200: runSummarySchema },
      },
    },
    shared(({ query }) => summarizeRuns(context, query)),
  );

  api.get(
    '/waiting-tasks',
    {
      config: { access: 'monitor' },
      schema: {
        tags,
        summary: 'The tasks that wait, and why, the longest wait first',
        querystring: waitingTasksQuery,
        response: { 200: waitingTasksSchema },
      },
    },
    shared(({ query }) => listWaitingTasks(context, query)),
  );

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
      shared(({ params, query }) => listTaskRuns(context, scopeOf(params), query)),
    );
  }

  api.get(
    '/task-runs/:run_id',
    { config, schema: { tags, summary: 'One run', params: runParams, response: { 200: taskRunSchema } } },
    shared(({ params }) => readTaskRun(context, params.run_id)),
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
      shared(({ params, query }) => readFilterBreakdown(context, scopeOf(params), query)),
    );
  }
}

export function videoRoutes(api: Api, context: ApiContext): void {
  const tags = ['Videos'];

  for (const { path, one, params, scopeOf } of [...SCOPES_WITH_RUNS, RUN_SCOPE]) {
    api.get(
      `${path}/videos`,
      {
        config,
        schema: {
          tags,
          summary: `The videos of ${one}, newest run first`,
          params,
          querystring: videosQuery,
          response: { 200: videoListSchema },
        },
      },
      shared(({ params, query }) => listVideos(context, scopeOf(params), query)),
    );
  }

  api.get(
    '/strategy-packages/:package_id/videos::sample',
    {
      config,
      schema: {
        tags,
        summary: "A repeatable random sample of a day's ingested videos",
        params: packageParams,
        querystring: videoSampleQuery,
        response: { 200: pageOf(videoSchema) },
      },
    },
    shared(({ params, query }) => sampleVideos(context, { package_id: params.package_id }, query)),
  );

  api.get(
    '/task-runs/:run_id/videos/:candidate_id',
    {
      config,
      schema: {
        tags,
        summary: 'One candidate with all its steps',
        params: runParams.extend({ candidate_id: idText }),
        response: { 200: videoStepsSchema },
      },
    },
    shared(({ params }) => traceCandidate(context, params.run_id, params.candidate_id)),
  );

  api.get(
    '/videos::trace',
    {
      config,
      schema: {
        tags,
        summary: 'Every fetch of a video, in any package, and what became of it',
        querystring: traceQuery,
        response: { 200: traceSchema },
      },
    },
    shared(({ query }) => traceVideo(context, query)),
  );
}
