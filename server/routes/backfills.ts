import { z } from 'zod';
import {
  backfillDetailSchema,
  backfillListQuery,
  backfillParams,
  backfillSchema,
  undoBackfillSchema,
} from '../../core/contracts/backfills.ts';
import { idText, pageOf, pageQuery } from '../../core/contracts/common.ts';
import {
  directionSchema,
  legacyFilesSchema,
  legacySourceSchema,
  migrationResultSchema,
  migrationStatusSchema,
} from '../../core/contracts/legacy.ts';
import { MAX_REQUEST_BYTES } from '../../core/report/run-report.ts';
import { describeBatch, listBatches, undoBackfill } from '../../ingest/backfills/batches.ts';
import { readMigrationStatus, setPackageRequired } from '../../ingest/legacy/completion.ts';
import { getDirection, listDirections, migrateDirections } from '../../ingest/legacy/migrate-directions.ts';
import type { Api, ApiContext } from '../api/context.ts';

const config = { access: 'engineer' } as const;

export function backfillRoutes(api: Api, context: ApiContext): void {
  const tags = ['Backfills'];

  api.get(
    '/backfills',
    {
      config,
      schema: {
        tags,
        summary: 'Backfills, newest first',
        querystring: backfillListQuery,
        response: { 200: pageOf(backfillSchema) },
      },
    },
    ({ query }) => listBatches(context.db, query),
  );

  api.get(
    '/backfills/:batch_id',
    {
      config,
      schema: {
        tags,
        summary: 'One backfill, with its days',
        params: backfillParams,
        response: { 200: backfillDetailSchema },
      },
    },
    ({ params }) => describeBatch(context, params.batch_id),
  );

  api.post(
    '/backfills/:batch_id/undo',
    {
      config,
      schema: {
        tags,
        summary: "Stop counting a backfill's reports",
        description: 'The revision before each counts again. A report that also came another way stays.',
        params: backfillParams,
        body: undoBackfillSchema,
        response: { 200: backfillSchema },
      },
    },
    ({ params, body, actor }) => undoBackfill(context, actor.name, params.batch_id, body.reason),
  );
}

export function legacyRoutes(api: Api, context: ApiContext): void {
  const tags = ['Migration'];

  api.get(
    '/migration',
    { config, schema: { tags, summary: 'How complete the migration is', response: { 200: migrationStatusSchema } } },
    () => readMigrationStatus(context),
  );
  api.patch(
    '/migration',
    {
      config,
      schema: {
        tags,
        summary: 'Refuse reports without a package, or accept them again',
        description: 'Refusing can be switched on only at a completion rate of 100%.',
        body: z.object({ package_required: z.boolean() }),
        response: { 200: migrationStatusSchema },
      },
    },
    ({ actor, body }) => setPackageRequired(context, actor, body.package_required),
  );
  api.post(
    '/migration/directions',
    {
      config,
      bodyLimit: MAX_REQUEST_BYTES,
      schema: {
        tags,
        summary: 'Make a draft package of each legacy direction, with its Queries and accounts',
        body: legacyFilesSchema,
        response: { 200: migrationResultSchema },
      },
    },
    ({ actor, body }) => migrateDirections(context, actor, body),
  );
  api.get(
    '/migration/directions',
    {
      config,
      schema: {
        tags,
        summary: 'The map from directions to packages',
        querystring: pageQuery,
        response: { 200: pageOf(directionSchema) },
      },
    },
    ({ query }) => listDirections(context.db, query),
  );
  api.get(
    '/migration/directions/:direction_id',
    {
      config,
      schema: {
        tags,
        summary: "A direction's package, and the source that each of its legacy ids became",
        params: z.object({ direction_id: idText }),
        response: { 200: directionSchema.extend({ sources: z.array(legacySourceSchema) }) },
      },
    },
    ({ params }) => getDirection(context.db, params.direction_id),
  );
}
