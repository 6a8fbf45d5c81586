import { libraryChangesQuery, libraryChangesSchema } from '../../core/contracts/library-changes.ts';
import { readLibraryChanges } from '../../warehouse/library/read-changes.ts';
import type { Api, ApiContext } from '../api/context.ts';

export function libraryChangeRoutes(api: Api, context: ApiContext): void {
  api.get(
    '/library/changes',
    {
      config: { access: 'read' },
      schema: {
        tags: ['Library'],
        summary: 'The videos that were added, updated or removed since a cursor, oldest first',
        querystring: libraryChangesQuery,
        response: { 200: libraryChangesSchema },
      },
    },
    ({ query }) => readLibraryChanges(context, query),
  );
}
