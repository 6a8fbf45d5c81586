import { z } from 'zod';
import { publishPackage } from '../../catalog/drafts/publish.ts';
import { clonePackage } from '../../catalog/packages/clone-package.ts';
import { createPackage, editPackage } from '../../catalog/packages/edit-package.ts';
import { deletePackage, pausePackage, reopenPackage, resumePackage } from '../../catalog/packages/lifecycle.ts';
import { actOnPackages, previewAction } from '../../catalog/packages/many-packages.ts';
import { findNamesakes, getPackage } from '../../catalog/packages/read-packages.ts';
import { packageParams, pageOf } from '../../core/contracts/common.ts';
import {
  bulkActionRequest,
  bulkPreviewRequest,
  cloneRequest,
  namesakeQuery,
  namesakeSchema,
  packageOutcomeSchema,
  packagePreviewSchema,
} from '../../core/contracts/package-actions.ts';
import {
  confirmationQuery,
  confirmationSchema,
  newPackageSchema,
  packageChangesSchema,
  packageListQuery,
  packageListSchema,
  packageSchema,
  packageWithFiguresSchema,
  publicationSchema,
  resumptionSchema,
} from '../../core/contracts/packages.ts';
import { onlyRow } from '../../infra/postgres/database.ts';
import { searchPackages, withPackageFigures } from '../../warehouse/read/lists.ts';
import { refuseYieldDuringRebuild } from '../../warehouse/write/state.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { shared } from '../api/shared-answers.ts';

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
        summary: 'List packages with their 7-day figures, by default newest first',
        querystring: packageListQuery,
        response: { 200: packageListSchema },
      },
    },
    shared(async ({ query }) => {
      // The dashboard pauses all that this list matches.
      await refuseYieldDuringRebuild(context.db, query);
      return searchPackages(context, query);
    }),
  );

  api.get(
    '/strategy-packages/:package_id',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: 'Get a package with its 7-day figures',
        params: packageParams,
        response: { 200: packageWithFiguresSchema },
      },
    },
    shared(async ({ params }) => {
      const pack = await getPackage(context.db, params.package_id);
      return onlyRow(await withPackageFigures(context, [pack]));
    }),
  );

  api.get(
    '/package-names',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'List the packages that have a name, or whose draft has it',
        description: 'For a warning. Two packages may have the same name.',
        querystring: namesakeQuery,
        response: { 200: pageOf(namesakeSchema) },
      },
    },
    async ({ query }) => ({ items: await findNamesakes(context.db, query.name), next_page_token: null }),
  );

  api.post(
    '/strategy-packages/:package_id/clone',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'Create a draft package like this one',
        description: 'It takes the settings and rules as the draft has them, if there is one.',
        params: packageParams,
        body: cloneRequest,
        response: { 201: packageSchema },
      },
    },
    async ({ actor, params, body }, reply) =>
      reply.status(201).send(await clonePackage(context, actor, params.package_id, body)),
  );

  api.patch(
    '/strategy-packages/:package_id',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: "Edit a package's draft",
        description: 'Answers with the package as it is in force. The changes take effect on publish.',
        params: packageParams,
        body: packageChangesSchema,
        response: { 200: packageSchema },
      },
    },
    ({ actor, params, body }) => editPackage(context, actor, params.package_id, body),
  );

  api.post(
    '/strategy-packages/:package_id/publish',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: "Publish a package's draft",
        description: 'Its new sources are due at once. A refusal lists every failed check in `details`.',
        params: packageParams,
        body: publicationSchema,
        response: { 200: packageSchema },
      },
    },
    ({ actor, params, body }) => publishPackage(context, actor, params.package_id, body.draft_revision),
  );

  api.post(
    '/strategy-packages/:package_id/pause',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'Pause a package',
        description: 'No new task starts. Runs under way may finish.',
        params: packageParams,
        body: confirmationSchema,
        response: { 200: packageSchema },
      },
    },
    ({ actor, params }) => pausePackage(context, actor, params.package_id),
  );

  api.post(
    '/strategy-packages/:package_id/resume',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'Resume a paused package',
        params: packageParams,
        body: resumptionSchema,
        response: { 200: packageSchema },
      },
    },
    ({ actor, params, body }) => resumePackage(context, actor, params.package_id, body),
  );

  api.post(
    '/strategy-packages/:package_id/reopen',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'Reopen a completed package',
        description: 'It can be changed again, and stays open until the sources that it next publishes are done.',
        params: packageParams,
        body: confirmationSchema,
        response: { 200: packageSchema },
      },
    },
    ({ actor, params }) => reopenPackage(context, actor, params.package_id),
  );

  api.delete(
    '/strategy-packages/:package_id',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'Delete a draft, paused or completed package',
        description: 'Its runs, videos, figures and audit records stay.',
        params: packageParams,
        querystring: confirmationQuery,
        response: { 204: z.null() },
      },
    },
    async ({ actor, params }, reply) => {
      await deletePackage(context, actor, params.package_id);
      return reply.status(204).send(null);
    },
  );
}

export function manyPackagesRoutes(api: Api, context: ApiContext): void {
  api.post(
    '/strategy-packages::bulk-preview',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'Tell what publishing, pausing or resuming would do to each of many packages',
        body: bulkPreviewRequest,
        response: { 200: pageOf(packagePreviewSchema) },
      },
    },
    async ({ body }) => ({ items: await previewAction(context.db, body), next_page_token: null }),
  );

  api.post(
    '/strategy-packages::bulk-update',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'Publish, pause or resume many packages',
        description: 'Each is changed wholly or not at all, and one that refuses stops no other.',
        body: bulkActionRequest,
        response: { 200: pageOf(packageOutcomeSchema) },
      },
    },
    async ({ actor, body }) => ({ items: await actOnPackages(context, actor, body), next_page_token: null }),
  );
}
