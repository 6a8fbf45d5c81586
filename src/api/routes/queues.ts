import { pageOf, pageQuery } from '../../core/contracts/common.ts';
import { heldReportSchema, QUEUES } from '../../core/contracts/queues.ts';
import { listHeldReports } from '../../ingest/held-reports.ts';
import type { Api, ApiContext } from '../context.ts';

export function queueRoutes(api: Api, { db }: ApiContext): void {
  for (const queue of QUEUES) {
    api.get(
      `/${queue}-queue`,
      {
        config: { access: 'engineer' },
        schema: {
          tags: ['Queues'],
          summary: `Reports held in the ${queue} queue, newest first`,
          querystring: pageQuery,
          response: { 200: pageOf(heldReportSchema) },
        },
      },
      ({ query }) => listHeldReports(db, queue, query),
    );
  }
}
