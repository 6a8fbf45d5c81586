import { explainQuery, explanationSchema } from '../../core/contracts/explain.ts';
import { explainChange } from '../../warehouse/read/explain.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { shared } from '../api/shared-answers.ts';

export function explainRoutes(api: Api, context: ApiContext): void {
  api.get(
    '/explain',
    {
      config: { access: 'read' },
      schema: {
        tags: ['Figures'],
        summary: 'The change in ingested videos between two ranges, split by package and cause',
        querystring: explainQuery,
        response: { 200: explanationSchema },
      },
    },
    shared(({ query }) => explainChange(context, query)),
  );
}
