import { eventsQuery, eventsSchema } from '../../core/contracts/events.ts';
import { listEvents } from '../../warehouse/read/events.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { shared } from '../api/shared-answers.ts';

export function eventRoutes(api: Api, context: ApiContext): void {
  api.get(
    '/events',
    {
      config: { access: 'read' },
      schema: {
        tags: ['Figures'],
        summary: 'What happened on a range of days: publishes, pauses, backfills, revisions and platform freezes',
        querystring: eventsQuery,
        response: { 200: eventsSchema },
      },
    },
    shared(({ query }) => listEvents(context, query)),
  );
}
