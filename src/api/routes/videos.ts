import { packageParams, pageOf } from '../../core/contracts/common.ts';
import { videoQuery, videoSampleQuery, videoSampleSchema, videoSchema } from '../../core/contracts/videos.ts';
import { sampleVideos } from '../../warehouse/drill/video-sample.ts';
import { listVideos } from '../../warehouse/drill/videos.ts';
import type { Api, ApiContext } from '../context.ts';
import { PACKAGE_AND_SOURCES, RUN } from '../drill-subjects.ts';

const tags = ['Videos'];
const config = { access: 'read' } as const;

export function videoRoutes(api: Api, context: ApiContext): void {
  for (const { path, one, params, subjectOf } of [...PACKAGE_AND_SOURCES, RUN]) {
    api.get(
      `${path}/videos`,
      {
        config,
        schema: {
          tags,
          summary: `List the videos of ${one}`,
          description: "The newest run first, and a run's videos in the order of its report.",
          params,
          querystring: videoQuery,
          response: { 200: pageOf(videoSchema) },
        },
      },
      (request) => listVideos(context, subjectOf(request.params), request.query),
    );
  }

  api.get(
    '/strategy-packages/:package_id/video-sample',
    {
      config,
      schema: {
        tags,
        summary: 'Draw some of the videos that a package ingested on a day',
        params: packageParams,
        querystring: videoSampleQuery,
        response: { 200: videoSampleSchema },
      },
    },
    ({ params, query }) => sampleVideos(context, params, query),
  );
}
