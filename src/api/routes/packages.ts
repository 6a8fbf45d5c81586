import { createPackage } from '../../catalog/packages/create-package.ts';
import { publishPackage } from '../../catalog/packages/publish-package.ts';
import { getPackage, listPackages } from '../../catalog/packages/read-packages.ts';
import { packageParams, pageOf, pageQuery } from '../../core/contracts/common.ts';
import {
  confirmationSchema,
  newPackageSchema,
  packageSchema,
  packageWithFiguresSchema,
} from '../../core/contracts/packages.ts';
import { withPackageFigures } from '../../warehouse/recent-figures.ts';
import type { Api, ApiContext } from '../context.ts';

const tags = ['Packages'];

export function packageRoutes(api: Api, context: ApiContext): void {
  api.post(
    '/strategy-packages',
    {
      config: { access: 'operate' },
      schema: { tags, summary: 'Create a draft package', body: newPackageSchema, response: { 201: packageSchema } },
    },
    async ({ actor, body }, reply) => reply.status(201).send(await createPackage(context, actor, body)),
  );

  api.get(
    '/strategy-packages',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: 'List packages with their 7-day figures, newest first',
        querystring: pageQuery,
        response: { 200: pageOf(packageWithFiguresSchema) },
      },
    },
    async ({ query }) => withPackageFigures(context, await listPackages(context.db, query)),
  );

  api.get(
    '/strategy-packages/:package_id',
    {
      config: { access: 'read' },
      schema: { tags, summary: 'Get a package', params: packageParams, response: { 200: packageSchema } },
    },
    ({ params }) => getPackage(context.db, params.package_id),
  );

  api.post(
    '/strategy-packages/:package_id/publish',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: "Publish a package's draft",
        description: 'Its new sources are due at once. A package without a draft or without sources is refused.',
        params: packageParams,
        body: confirmationSchema,
        response: { 200: packageSchema },
      },
    },
    ({ actor, params }) => publishPackage(context, actor, params.package_id),
  );
}
