import { z } from 'zod';
import { confirmationQuery, confirmationSchema } from '../../core/contracts/packages.ts';
import {
  bulkChangeSchema,
  bulkResultSchema,
  DELETING_PERIOD,
  sourcePatchSchema,
  sourceResumeSchema,
  type ScheduleChange,
} from '../../core/contracts/source-controls.ts';
import { sourceChangesSchema } from '../../core/contracts/source-drafts.ts';
import { sourceParams } from '../../core/contracts/sources.ts';
import type { Actor } from '../../core/roles.ts';
import { changeInBulk } from '../../scheduler/controls/change-in-bulk.ts';
import { changeSource, deleteSource } from '../../scheduler/controls/change-source.ts';
import { showSource } from '../../warehouse/read/source-lists.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { SOURCE_KINDS } from '../api/source-kinds.ts';

const tags = ['Sources'];
const config = { access: 'operate' } as const;
const deleted = z.undefined().describe('Deleted');

export function sourceControlRoutes(api: Api, context: ApiContext): void {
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
          description: 'Priority, period, lock and status take effect at once. The other fields go into the draft.',
          body: sourcePatchSchema,
          response: { 200: schema, 204: deleted },
        },
      },
      async ({ actor, params, body }, reply) => {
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
        config,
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
          'Over a filter, a list of ids, or the ids that pass the filter. A dry run only says what would change.',
        body: bulkChangeSchema,
        response: { 200: bulkResultSchema },
      },
    },
    ({ actor, body }) => changeInBulk(context, actor, body),
  );
}
