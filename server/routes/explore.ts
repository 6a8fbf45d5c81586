import { exploreQuerySchema, exploreSchema } from '../../core/contracts/explore.ts';
import { explore } from '../../warehouse/read/explore.ts';
import type { Api, ApiContext } from '../api/context.ts';

// These only read. They are POSTs because a query does not fit in a URL.
const config = { access: 'read' } as const;
const tags = ['Figures'];

export function exploreRoutes(api: Api, context: ApiContext): void {
  api.post(
    '/explore',
    {
      config,
      schema: {
        tags,
        summary: 'Any measures by any dimensions, over a range and against another',
        body: exploreQuerySchema,
        response: { 200: exploreSchema },
      },
    },
    ({ body }) => explore(context, body),
  );
}
