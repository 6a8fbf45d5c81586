import { z } from 'zod';
import { count } from '../../core/contracts/common.ts';
import { acceptReports } from '../../ingest/accept-reports.ts';
import type { Api, ApiContext } from '../context.ts';
import { readBodiesAsReportLines, reportLinesBody } from '../report-body.ts';

export function reportRoutes(api: Api, { log, clock }: ApiContext): void {
  readBodiesAsReportLines(api);

  api.post(
    '/worker/reports',
    {
      config: { access: 'crawl' },
      schema: {
        tags: ['Workers'],
        summary: 'Report one run as JSON, or many as NDJSON',
        description: 'Answers once the reports are in the log. If one is malformed, none is accepted.',
        ...reportLinesBody,
        response: { 202: z.object({ accepted: count }) },
      },
    },
    async ({ body, actor }, reply) => {
      const accepted = await acceptReports(log, body, {
        origin: 'live',
        actor: actor.name,
        reason: null,
        batch_id: null,
        received_at: clock.now(),
      });
      return reply.status(202).send({ accepted });
    },
  );
}
