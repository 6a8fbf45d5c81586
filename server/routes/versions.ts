import { diffDraft, getDraft, listDraftSources } from '../../catalog/drafts/read-draft.ts';
import { discardDraft, proposeRestoration, restoreVersion } from '../../catalog/drafts/revert.ts';
import { listVersionSources } from '../../catalog/drafts/stored-source.ts';
import { foreseeCompletion } from '../../catalog/packages/package-status.ts';
import { requirePackage } from '../../catalog/packages/read-packages.ts';
import { getPublishedVersion, listVersions } from '../../catalog/packages/versions.ts';
import { packageParams, pageOf, pageQuery } from '../../core/contracts/common.ts';
import { packageSchema } from '../../core/contracts/packages.ts';
import {
  completionQuery,
  discardSchema,
  draftDiffSchema,
  draftSchema,
  draftSourceSchema,
  draftSourcesQuery,
  foreseenCompletionSchema,
  publishedVersionSchema,
  restorationSchema,
  versionParams,
  versionSourceSchema,
} from '../../core/contracts/versions.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['Drafts and versions'];

const listOf = (id: string | undefined) => (id ? [id] : []);

export function versionRoutes(api: Api, context: ApiContext): void {
  api.get(
    '/strategy-packages/:package_id/draft',
    {
      config: { access: 'read' },
      schema: { tags, summary: "Get a package's draft", params: packageParams, response: { 200: draftSchema } },
    },
    ({ params }) => getDraft(context.db, params.package_id),
  );

  api.get(
    '/strategy-packages/:package_id/draft/diff',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: 'See what publishing would change, and which checks it would fail',
        params: packageParams,
        response: { 200: draftDiffSchema },
      },
    },
    ({ params }) => diffDraft(context.db, params.package_id),
  );

  api.get(
    '/strategy-packages/:package_id/draft/sources',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: 'List the sources that publishing would add, edit, replace or remove',
        params: packageParams,
        querystring: draftSourcesQuery,
        response: { 200: pageOf(draftSourceSchema) },
      },
    },
    ({ params, query }) => listDraftSources(context.db, params.package_id, query),
  );

  api.post(
    '/strategy-packages/:package_id/draft/discard',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'Discard the draft, with its new sources and pending edits',
        params: packageParams,
        body: discardSchema,
        response: { 200: packageSchema },
      },
    },
    ({ actor, params, body }) => discardDraft(context, actor, params.package_id, body.draft_revision),
  );

  api.get(
    '/strategy-packages/:package_id/versions',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: 'List published versions, newest first',
        params: packageParams,
        querystring: pageQuery,
        response: { 200: pageOf(publishedVersionSchema) },
      },
    },
    ({ params, query }) => listVersions(context.db, params.package_id, query),
  );

  api.get(
    '/strategy-packages/:package_id/versions/:version_number',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: 'Get a published version',
        params: versionParams,
        response: { 200: publishedVersionSchema },
      },
    },
    ({ params }) => getPublishedVersion(context.db, params),
  );

  api.get(
    '/strategy-packages/:package_id/versions/:version_number/sources',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: "List a version's sources as they were published",
        params: versionParams,
        querystring: pageQuery,
        response: { 200: pageOf(versionSourceSchema) },
      },
    },
    ({ params, query }) => listVersionSources(context.db, params, query),
  );

  api.post(
    '/strategy-packages/:package_id/versions/:version_number/restore',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'Restore a version as the draft',
        description: 'On publish, sources added since are removed, and those deleted since come back as new ones.',
        params: versionParams,
        body: restorationSchema.nullish(),
        response: { 200: draftSchema },
      },
    },
    ({ actor, params, body }) => restoreVersion(context, actor, params, body ?? {}),
  );

  api.get(
    '/strategy-packages/:package_id/completion',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: 'See whether a change would complete a package, and so make it read-only',
        params: packageParams,
        querystring: completionQuery,
        response: { 200: foreseenCompletionSchema },
      },
    },
    async ({ params: { package_id }, query: { delete_source_id, one_off_source_id, draft, restore_version } }) => {
      await requirePackage(context.db, package_id);
      const change = restore_version
        ? await proposeRestoration(context.db, { package_id, version_number: restore_version })
        : { deletedIds: listOf(delete_source_id), oneOffIds: listOf(one_off_source_id), draft };
      return { completion: await foreseeCompletion(context.db, package_id, change) };
    },
  );
}
