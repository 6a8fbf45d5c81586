import { listImportRows, listImports } from '../../catalog/imports/history.ts';
import { packageParams, pageOf } from '../../core/contracts/common.ts';
import {
  importBatchSchema,
  importHistoryQuery,
  importParams,
  importRowSchema,
  importRowsQuery,
} from '../../core/contracts/imports.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['Imports'];

export function importHistoryRoutes(api: Api, { db }: ApiContext): void {
  api.get(
    '/strategy-packages/:package_id/imports',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: "List a package's import batches, newest first",
        params: packageParams,
        querystring: importHistoryQuery,
        response: { 200: pageOf(importBatchSchema) },
      },
    },
    ({ params, query }) => listImports(db, params.package_id, query),
  );

  api.get(
    '/imports/:batch_id/rows',
    {
      config: { access: 'audit' },
      schema: {
        tags,
        summary: "List a batch's rows with their outcomes, in the file's order",
        params: importParams,
        querystring: importRowsQuery,
        response: { 200: pageOf(importRowSchema) },
      },
    },
    ({ params, query }) => listImportRows(db, params.batch_id, query),
  );
}
