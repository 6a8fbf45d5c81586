import { z } from 'zod';
import { addSource, copySource } from '../../catalog/drafts/edit-source.ts';
import { countByState } from '../../catalog/sources/match-sources.ts';
import { periodDistribution } from '../../catalog/sources/read-sources.ts';
import { packageParams, pageOf } from '../../core/contracts/common.ts';
import { confirmationQuery, confirmationSchema } from '../../core/contracts/packages.ts';
import {
  bulkChangeSchema,
  bulkResultSchema,
  DELETING_PERIOD,
  sourcePatchSchema,
  sourceResumeSchema,
  type ScheduleChange,
} from '../../core/contracts/source-controls.ts';
import {
  newAccountSchema,
  newQuerySchema,
  sourceChangesSchema,
  sourceCopySchema,
} from '../../core/contracts/source-drafts.ts';
import {
  accountSchema,
  accountWithFiguresSchema,
  periodDistributionSchema,
  querySchema,
  queryWithFiguresSchema,
  sourceFilterSchema,
  sourceParams,
  sourceSearchSchema,
  sourceWithFiguresSchema,
  stateCountsSchema,
  type SourceSearch,
} from '../../core/contracts/sources.ts';
import { unservedKindSchema } from '../../core/contracts/tasks.ts';
import { may, type Actor } from '../../core/roles.ts';
import { listUnservedKinds } from '../../scheduler/monitoring.ts';
import { changeInBulk, changeSource, deleteSource } from '../../scheduler/source-controls.ts';
import { countSources, searchSources, selectSourcesByYield, showSource } from '../../warehouse/read/lists.ts';
import { refuseYieldDuringRebuild } from '../../warehouse/write/state.ts';
import { requirePermission } from '../api/access.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { shared, sharedByRole } from '../api/shared-answers.ts';

export const SOURCE_KINDS = [
  { source_type: 'query', collection: 'queries', one: 'a Query', many: 'Queries', schema: queryWithFiguresSchema },
  {
    source_type: 'account',
    collection: 'accounts',
    one: 'an account',
    many: 'accounts',
    schema: accountWithFiguresSchema,
  },
] as const;

const tags = ['Sources'];

const DRAFT_SCHEMAS = {
  query: { body: newQuerySchema, source: querySchema },
  account: { body: newAccountSchema, source: accountSchema },
};

export function sourceDraftRoutes(api: Api, context: ApiContext): void {
  for (const { source_type, collection, one } of SOURCE_KINDS) {
    const { body, source } = DRAFT_SCHEMAS[source_type];
    api.post(
      `/strategy-packages/:package_id/${collection}`,
      {
        config: { access: 'operate' },
        schema: {
          tags,
          summary: `Add ${one} to a package's draft`,
          params: packageParams,
          body,
          response: { 201: source },
        },
      },
      async ({ actor, params, body }, reply) =>
        reply.status(201).send(await addSource(context, actor, { ...params, source_type }, body)),
    );

    api.post(
      `/${collection}/:source_id/copy`,
      {
        config: { access: 'operate' },
        schema: {
          tags,
          summary: `Copy ${one} into another package's draft`,
          params: sourceParams,
          body: sourceCopySchema,
          response: { 201: source },
        },
      },
      async ({ actor, params, body }, reply) =>
        reply.status(201).send(await copySource(context, actor, { ...params, source_type }, body)),
    );
  }
}

export function sourceRoutes(api: Api, context: ApiContext): void {
  const config = { access: 'read' } as const;
  const description =
    'With schedules and 7-day figures. Draft rows are included. `from` and `to` are days of creation.';
  const search = (actor: Pick<Actor, 'role'>, query: SourceSearch) => {
    if (query.state === 'deleted') requirePermission(actor, 'audit');
    return searchSources(context, query);
  };

  for (const { source_type, collection, one, many, schema } of SOURCE_KINDS) {
    api.get(
      `/strategy-packages/:package_id/${collection}`,
      {
        config,
        schema: {
          tags,
          summary: `List a package's ${many}`,
          description,
          params: packageParams,
          querystring: sourceSearchSchema.omit({ package_id: true, source_type: true }),
          response: { 200: pageOf(schema) },
        },
      },
      sharedByRole(({ actor, params, query }) => search(actor, { ...query, ...params, source_type })),
    );

    api.get(
      `/${collection}/:source_id`,
      { config, schema: { tags, summary: `Get ${one}`, params: sourceParams, response: { 200: schema } } },
      shared(({ params }) => showSource(context, { ...params, source_type })),
    );
  }

  api.get(
    '/sources',
    {
      config,
      schema: {
        tags,
        summary: 'Search Queries and accounts across packages',
        description,
        querystring: sourceSearchSchema,
        response: { 200: pageOf(sourceWithFiguresSchema) },
      },
    },
    sharedByRole(({ actor, query }) => search(actor, query)),
  );

  api.get(
    '/sources/state-counts',
    {
      config,
      schema: {
        tags,
        summary: 'Count the matching sources by state',
        querystring: sourceFilterSchema.omit({ state: true }),
        response: { 200: stateCountsSchema },
      },
    },
    sharedByRole(async ({ actor, query }) => {
      const counts = await countSources(context, query);
      return may(actor.role, 'audit') ? counts : { ...counts, deleted_count: null };
    }),
  );

  api.get(
    '/strategy-packages/:package_id/period-distribution',
    {
      config,
      schema: {
        tags,
        summary: "Count a package's published sources by period",
        description: 'Sources that are paused on their own are counted apart, under no period.',
        params: packageParams,
        response: { 200: periodDistributionSchema },
      },
    },
    shared(({ params }) => periodDistribution(context.db, params.package_id)),
  );

  api.get(
    '/strategy-packages/:package_id/unserved-sources',
    {
      config,
      schema: {
        tags,
        summary: "Count a package's scheduled sources that no worker is there for",
        description: 'By platform and type. The list is empty when all are served, and never has a next page.',
        params: packageParams,
        response: { 200: pageOf(unservedKindSchema) },
      },
    },
    shared(async ({ params }) => ({
      items: await listUnservedKinds(context, params.package_id),
      next_page_token: null,
    })),
  );
}

const deleted = z.undefined().describe('Deleted');

const PAUSING_FIELDS = ['status', 'catch_up', 'confirm'];

/** An engineer may pause and resume, and change nothing else. */
function requireMayChange(actor: Actor, change: object): void {
  if (Object.keys(change).some((field) => !PAUSING_FIELDS.includes(field))) requirePermission(actor, 'operate');
}

export function sourceControlRoutes(api: Api, context: ApiContext): void {
  const config = { access: 'intervene' } as const;

  for (const { source_type, collection, one, schema } of SOURCE_KINDS) {
    const path = `/${collection}/:source_id`;
    const common = { tags, params: sourceParams, response: { 200: schema } };
    const reschedule = async (actor: Actor, source_id: string, schedule: ScheduleChange) => {
      await changeSource(context, actor, { source_type, source_id }, { schedule });
      return showSource(context, { source_type, source_id });
    };

    api.patch(
      path,
      {
        config,
        schema: {
          ...common,
          summary: `Change ${one}`,
          description:
            'Priority, period, lock and status take effect at once. The other fields go into the draft. An engineer may change only the status.',
          body: sourcePatchSchema,
          response: { 200: schema, 204: deleted },
        },
      },
      async ({ actor, params, body }, reply) => {
        requireMayChange(actor, body);
        const key = { ...params, source_type };
        const { priority, schedule_period, is_period_locked, status, catch_up } = body;
        if (schedule_period === DELETING_PERIOD) {
          await deleteSource(context, actor, key, body.draft_revision);
          return reply.status(204).send();
        }
        await changeSource(context, actor, key, {
          schedule: { priority, schedule_period, is_period_locked, status, catch_up },
          fields: sourceChangesSchema.parse(body),
          draftRevision: body.draft_revision,
        });
        return showSource(context, key);
      },
    );

    api.post(
      `${path}/pause`,
      { config, schema: { ...common, summary: `Pause ${one}`, body: confirmationSchema } },
      ({ actor, params }) => reschedule(actor, params.source_id, { status: 'paused' }),
    );

    api.post(
      `${path}/resume`,
      { config, schema: { ...common, summary: `Resume ${one}`, body: sourceResumeSchema } },
      ({ actor, params, body }) => reschedule(actor, params.source_id, { ...body, status: 'active' }),
    );

    api.delete(
      path,
      {
        config: { access: 'operate' },
        schema: { ...common, summary: `Delete ${one}`, querystring: confirmationQuery, response: { 204: deleted } },
      },
      async ({ actor, params }, reply) => {
        await deleteSource(context, actor, { ...params, source_type });
        return reply.status(204).send();
      },
    );
  }

  api.post(
    '/sources::bulk-update',
    {
      config,
      schema: {
        tags,
        summary: 'Pause, resume, lock, or set the priority or period of many sources',
        description:
          'Over a filter, a list of ids, or the ids that pass the filter. A dry run only says what would change. An engineer may change only the status.',
        body: bulkChangeSchema,
        response: { 200: bulkResultSchema },
      },
    },
    async ({ actor, body }) => {
      requireMayChange(actor, body.changes);
      const { filter = {}, source_ids: among, dry_run } = body;
      await refuseYieldDuringRebuild(context.db, filter);
      const { admitted, tooNew } = await selectSourcesByYield(context, filter);
      const result = await changeInBulk(context, actor, body, admitted);
      if (!dry_run || !tooNew) return result;
      const untried = await countByState(context.db, filter, { now: context.clock.now(), admitted: tooNew, among });
      return { ...result, too_new_count: untried.source_count };
    },
  );
}
