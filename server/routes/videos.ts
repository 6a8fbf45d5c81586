import { idText, packageParams, pageOf } from '../../core/contracts/common.ts';
import { runParams } from '../../core/contracts/runs.ts';
import { traceQuery, traceSchema, videoStepsSchema } from '../../core/contracts/trace.ts';
import { videoSampleQuery, videoSchema, videosQuery } from '../../core/contracts/videos.ts';
import { traceCandidate, traceVideo } from '../../warehouse/read/drill/trace.ts';
import { listVideos, sampleVideos } from '../../warehouse/read/drill/videos.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { RUN_SCOPE, SCOPES_WITH_RUNS } from '../api/drill-scopes.ts';

const tags = ['Videos'];
const config = { access: 'read' } as const;

export function videoRoutes(api: Api, context: ApiContext): void {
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
          response: { 200: pageOf(videoSchema) },
        },
      },
      ({ params, query }) => listVideos(context, scopeOf(params), query),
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
    ({ params, query }) => sampleVideos(context, { package_id: params.package_id }, query),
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
    ({ params }) => traceCandidate(context, params.run_id, params.candidate_id),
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
    ({ query }) => traceVideo(context, query),
  );
}
