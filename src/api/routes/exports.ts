import { z } from 'zod';
import { errorRowsSheet, templateSheet } from '../../catalog/exports/import-sheets.ts';
import { idText, packageParams } from '../../core/contracts/common.ts';
import { spreadsheetQuery, templateQuery } from '../../core/contracts/exports.ts';
import { exportSources } from '../../warehouse/export-sources.ts';
import type { Api, ApiContext } from '../context.ts';
import { sendSheet } from '../download.ts';

const tags = ['Exports'];
const LISTS = [
  { source_type: 'query', path: 'queries', noun: 'Queries' },
  { source_type: 'account', path: 'accounts', noun: 'accounts' },
] as const;

export function exportRoutes(api: Api, context: ApiContext): void {
  for (const { source_type, path, noun } of LISTS) {
    api.get(
      `/strategy-packages/:package_id/${path}::export`,
      {
        config: { access: 'export' },
        schema: {
          tags,
          summary: `Download a package's ${noun} with their 7-day figures`,
          description: 'Importing the file again changes nothing, except that rows with period -1 are deleted.',
          params: packageParams,
          querystring: spreadsheetQuery,
        },
      },
      async ({ actor, params, query }, reply) =>
        sendSheet(reply, await exportSources(context, actor, { ...params, source_type }), query.format),
    );

    api.get(
      `/import-templates/${path}`,
      {
        config: { access: 'operate' },
        schema: { tags, summary: `Download an empty list of ${noun}`, querystring: templateQuery },
      },
      ({ query }, reply) => sendSheet(reply, templateSheet(source_type, query.language), query.format),
    );
  }

  api.get(
    '/imports/:batch_id/errors::export',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: "Download a batch's error rows, to fix and upload again",
        params: z.object({ batch_id: idText }),
        querystring: spreadsheetQuery,
      },
    },
    async ({ params, query }, reply) =>
      sendSheet(reply, await errorRowsSheet(context.db, params.batch_id), query.format),
  );
}
