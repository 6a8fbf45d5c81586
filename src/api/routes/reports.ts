import { z } from 'zod';
import { count } from '../../core/contracts/common.ts';
import type { Delivery } from '../../core/delivery.ts';
import { acceptReports } from '../../ingest/accept-reports.ts';
import { readLineRules } from '../../ingest/legacy/completion.ts';
import type { Api, ApiContext } from '../context.ts';
import { readBodiesAsReportLines, reportLinesBody } from '../report-body.ts';

export function reportRoutes(api: Api, { db, log, clock }: ApiContext): void {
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
      const delivery: Delivery = {
        origin: 'live',
        actor: actor.name,
        reason: null,
        batch_id: null,
        received_at: clock.now(),
      };
      const accepted = await acceptReports(log, body, delivery, await readLineRules(db));
      return reply.status(202).send({ accepted });
    },
  );
}
