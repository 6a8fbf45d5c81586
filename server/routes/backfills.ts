import { hash } from 'node:crypto';
import { z } from 'zod';
import {
  backfillDetailSchema,
  backfillListQuery,
  backfillParams,
  backfillPreviewSchema,
  backfillQuery,
  backfillReceiptSchema,
  backfillSchema,
  previewReceiptSchema,
  undoBackfillSchema,
} from '../../core/contracts/backfills.ts';
import { pageOf } from '../../core/contracts/common.ts';
import { describeBatch, listBatches } from '../../ingest/backfills/batches.ts';
import { dryRunBackfill } from '../../ingest/backfills/dry-run.ts';
import { loadBackfill } from '../../ingest/backfills/load.ts';
import { undoBackfill } from '../../ingest/backfills/undo.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { reportLinesBody } from '../api/report-body.ts';

const config = { access: 'engineer' } as const;
const tags = ['Backfills'];

export function backfillRoutes(api: Api, context: ApiContext): void {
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

/** For a scope that reads bodies as report lines. */
export function loadBackfillRoute(api: Api, context: ApiContext): void {
  api.post(
    '/backfills',
    {
      // A loader tries again after a 429 or a 503, but a 409 would end its load.
      config: { ...config, isPatient: true },
      schema: {
        tags,
        summary: 'Load run reports of any past date, or see what loading them would change',
        description: 'Answers once the reports are in the log. If one is malformed, none of this request is accepted.',
        querystring: backfillQuery,
        ...reportLinesBody,
        response: { 200: z.union([backfillPreviewSchema, previewReceiptSchema]), 202: backfillReceiptSchema },
      },
    },
    async ({ query: asked, body, actor }, reply) => {
      const file = asked.partial || asked.batch_id || asked.preview_id ? undefined : body.bytes;
      const query = { ...asked, file_sha256: asked.file_sha256 ?? (file && hash('sha256', file)) };
      return query.dry_run
        ? reply.status(200).send(await dryRunBackfill(context, actor.name, query, body))
        : reply.status(202).send(await loadBackfill(context, actor.name, query, body));
    },
  );
}
