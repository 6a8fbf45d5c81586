import { commitImport } from '../../catalog/imports/commit-import.ts';
import { listImportErrors } from '../../catalog/imports/results.ts';
import { validateImport } from '../../catalog/imports/validate-import.ts';
import { packageParams, pageOf, pageQuery } from '../../core/contracts/common.ts';
import {
  importCommitSchema,
  importErrorSchema,
  importParams,
  importResultSchema,
  importValidationSchema,
} from '../../core/contracts/imports.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { acceptUploads, readUpload, uploadBody } from '../api/import-upload.ts';
import { importHistoryRoutes } from './import-history.ts';
import { SOURCE_KINDS } from '../api/source-kinds.ts';

const tags = ['Imports'];

export function importRoutes(api: Api, context: ApiContext): void {
  acceptUploads(api);
  importHistoryRoutes(api, context);

  for (const { source_type, collection, many } of SOURCE_KINDS) {
    api.post(
      `/strategy-packages/:package_id/${collection}::validate-import`,
      {
        config: { access: 'operate' },
        schema: {
          tags,
          summary: `Check a file of ${many}`,
          description:
            'Takes .xlsx, .xls or CSV of up to 200,000 rows and 50 MB. The package changes only when the batch is committed.',
          params: packageParams,
          ...uploadBody,
          response: { 200: importValidationSchema },
        },
      },
      async (request) =>
        validateImport(context, request.actor, { ...request.params, source_type }, await readUpload(request)),
    );

    api.post(
      `/strategy-packages/:package_id/${collection}::import`,
      {
        config: { access: 'operate' },
        schema: {
          tags,
          summary: `Commit a checked file of ${many}`,
          description:
            'New rows join the draft, and rows with period -1 delete their source at once. A batch with error rows ' +
            'is refused. A repeat gives the first result.',
          params: packageParams,
          body: importCommitSchema,
          response: { 200: importResultSchema },
        },
      },
      ({ actor, params, body }) => commitImport(context, actor, { ...params, source_type }, body),
    );
  }

  api.get(
    '/imports/:batch_id/errors',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: "List a batch's errors, in the file's order",
        params: importParams,
        querystring: pageQuery,
        response: { 200: pageOf(importErrorSchema) },
      },
    },
    ({ params, query }) => listImportErrors(context.db, params.batch_id, query),
  );
}
