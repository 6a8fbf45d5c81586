import { z } from 'zod';
import { count } from '../../core/contracts/common.ts';
import type { Delivery } from '../../core/report/delivery.ts';
import { acceptReports } from '../../ingest/accept-reports.ts';
import { readLineRules } from '../../ingest/legacy/completion.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { readBodiesAsReportLines, reportLinesBody } from '../api/report-body.ts';
import { limitIntake } from '../api/report-intake.ts';
import { loadBackfillRoute } from './backfills.ts';

export function reportRoutes(api: Api, context: ApiContext): void {
  const { db, log, clock } = context;
  readBodiesAsReportLines(api);
  limitIntake(api, db);
  loadBackfillRoute(api, context);

  api.post(
    '/worker/reports',
    {
      config: { access: 'crawl' },
      schema: {
        tags: ['Workers'],
        summary: 'Report one run as JSON, or many as NDJSON',
        description:
          'Answers once the reports are in the log. If one is malformed, none is accepted. After a 429, wait for `Retry-After` seconds and send them again.',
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
