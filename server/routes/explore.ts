import { exploreExportQuery, exploreQuerySchema, exploreSchema } from '../../core/contracts/explore.ts';
import { explore } from '../../warehouse/read/explore.ts';
import { toExploreSheet } from '../../warehouse/read/explore-sheet.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { shared } from '../api/shared-answers.ts';
import { sendSheet, SHEET_TYPES } from '../api/download.ts';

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
    shared(({ body }) => explore(context, body)),
  );

  api.post(
    '/explore::export',
    {
      config,
      schema: {
        tags,
        summary: 'Download the same rows as a spreadsheet',
        body: exploreQuerySchema,
        querystring: exploreExportQuery,
        produces: SHEET_TYPES,
      },
    },
    async ({ body, query }, reply) =>
      sendSheet(reply, toExploreSheet(body, await explore(context, body), query.language), query.format),
  );
}
