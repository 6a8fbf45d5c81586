import { businessDayOf } from '../../core/calendar.ts';
import {
  libraryExportRequest,
  libraryFilters,
  libraryPageSchema,
  libraryQuery,
  libraryRecordSchema,
  libraryTotalsSchema,
  libraryVideoParams,
} from '../../core/contracts/library.ts';
import { libraryChangesQuery, libraryChangesSchema } from '../../core/contracts/library-changes.ts';
import { exportLibrary } from '../../warehouse/library/export-library.ts';
import { readLibraryChanges } from '../../warehouse/library/read-changes.ts';
import { listLibrary, readLibraryRecord, totalLibrary } from '../../warehouse/library/read-library.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { requireRoomForExport, sendExport, STREAMED_TYPES } from '../api/streamed-export.ts';

const config = { access: 'read' } as const;
const tags = ['Library'];

export function libraryRoutes(api: Api, context: ApiContext): void {
  api.get(
    '/library',
    {
      config,
      schema: {
        tags,
        summary: 'Search the videos of all packages',
        querystring: libraryQuery,
        response: { 200: libraryPageSchema },
      },
    },
    ({ query }) => listLibrary(context, query),
  );

  api.get(
    '/library::totals',
    {
      config,
      schema: {
        tags,
        summary: 'How many videos match, with their duration and size',
        querystring: libraryFilters,
        response: { 200: libraryTotalsSchema },
      },
    },
    ({ query }) => totalLibrary(context, query),
  );

  api.get(
    '/library::export',
    {
      config: { access: 'export' },
      // A HEAD would run the whole export.
      exposeHeadRoute: false,
      schema: {
        tags,
        summary: 'Download all videos that match, as Parquet, NDJSON or CSV',
        description: 'If it fails midway, the connection is broken off.',
        querystring: libraryExportRequest,
        produces: Object.values(STREAMED_TYPES),
      },
    },
    async ({ actor, query: { dry_run, ...query } }, reply) => {
      if (dry_run) {
        await totalLibrary(context, query);
        requireRoomForExport(reply);
        return reply.status(204).send();
      }
      return sendExport(reply, async (signal) => {
        const content = await exportLibrary(context, actor, query, signal);
        const name = `library-${businessDayOf(context.clock.now())}.${query.format}`;
        return { name, mediaType: STREAMED_TYPES[query.format], content };
      });
    },
  );

  api.get(
    '/library/changes',
    {
      config,
      schema: {
        tags,
        summary: 'The videos that were added, updated or removed since a cursor, oldest first',
        querystring: libraryChangesQuery,
        response: { 200: libraryChangesSchema },
      },
    },
    ({ query }) => readLibraryChanges(context, query),
  );

  api.get(
    '/library/:asset_key',
    {
      config,
      schema: {
        tags,
        summary: 'One video, with the packages and sources that wrote it',
        params: libraryVideoParams,
        response: { 200: libraryRecordSchema },
      },
    },
    ({ params }) => readLibraryRecord(context, params.asset_key),
  );
}
