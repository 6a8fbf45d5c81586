import { packageParams, pageOf } from '../../core/contracts/common.ts';
import { allRevisionsQuery, dayRevisionSchema, revisionsQuery } from '../../core/contracts/revisions.ts';
import { listPackageRevisions, listRevisions } from '../../warehouse/figures/revisions.ts';
import type { Api, ApiContext } from '../context.ts';

const tags = ['Figures'];
const response = { 200: pageOf(dayRevisionSchema) };

export function revisionRoutes(api: Api, { db }: ApiContext): void {
  api.get(
    '/strategy-packages/:package_id/revisions',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: "Changes to a package's sealed days, newest first",
        params: packageParams,
        querystring: revisionsQuery,
        response,
      },
    },
    ({ params, query }) => listPackageRevisions(db, params.package_id, query),
  );

  api.get(
    '/revisions',
    {
      config: { access: 'engineer' },
      schema: {
        tags,
        summary: 'Changes to sealed days in all packages, newest first',
        querystring: allRevisionsQuery,
        response,
      },
    },
    ({ query }) => listRevisions(db, query),
  );
}
