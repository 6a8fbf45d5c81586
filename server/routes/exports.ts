import { errorRowsSheet, templateSheet } from '../../catalog/exports/import-sheets.ts';
import { packageParams } from '../../core/contracts/common.ts';
import { errorRowsQuery, listQuery } from '../../core/contracts/exports.ts';
import { importParams } from '../../core/contracts/imports.ts';
import { exportSources } from '../../warehouse/read/export-sources.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { sendSheet, SHEET_TYPES } from '../api/download.ts';
import { SOURCE_KINDS } from '../api/source-kinds.ts';

const tags = ['Exports'];

export function exportRoutes(api: Api, context: ApiContext): void {
  for (const { source_type, collection, many } of SOURCE_KINDS) {
    api.get(
      `/strategy-packages/:package_id/${collection}::export`,
      {
        config: { access: 'export' },
        schema: {
          tags,
          summary: `Download a package's ${many} with their 7-day figures`,
          description: 'Importing the file again changes nothing, except that rows with period -1 are deleted.',
          params: packageParams,
          produces: SHEET_TYPES,
          querystring: listQuery,
        },
      },
      async ({ actor, params, query }, reply) =>
        sendSheet(reply, await exportSources(context, actor, { ...params, source_type }, query.language), query.format),
    );

    api.get(
      `/import-templates/${collection}`,
      {
        config: { access: 'operate' },
        schema: {
          tags,
          summary: `Download an empty list of ${many}`,
          produces: SHEET_TYPES,
          querystring: listQuery,
        },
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
        summary: "Download a batch's error rows, or its whole list with the errors marked, to fix and upload again",
        params: importParams,
        produces: SHEET_TYPES,
        querystring: errorRowsQuery,
      },
    },
    async ({ params, query }, reply) =>
      sendSheet(reply, await errorRowsSheet(context.db, params.batch_id, query), query.format),
  );
}
