import { z } from 'zod';
import { pageOf, pageQuery } from '../../core/contracts/common.ts';
import {
  assignmentSchema,
  heldFilterSchema,
  heldId,
  heldMessageSchema,
  heldReportSchema,
  heldSelectionSchema,
  queueActionSchema,
  queueResultSchema,
  QUEUES,
  queueSummarySchema,
  type Queue,
} from '../../core/contracts/queues.ts';
import { inspectHeldReport, listHeldReports, summarizeQueue } from '../../ingest/queues/read-queue.ts';
import { unassignItems } from '../../ingest/queues/unassign.ts';
import { assignItems, dismissItems, reopenItems, retryItems } from '../../ingest/queues/work-queue.ts';
import type { Api, ApiContext } from '../api/context.ts';

const config = { access: 'engineer' } as const;
const tags = ['Queues'];
const params = z.object({ held_id: heldId });
const response = { 200: queueResultSchema };

const ACTIONS = [
  { name: 'retry', verb: 'Retry', act: retryItems },
  { name: 'dismiss', verb: 'Dismiss', act: dismissItems },
  { name: 'reopen', verb: 'Reopen', act: reopenItems },
  { name: 'unassign', verb: 'Take back the assignment of', act: unassignItems },
];

export function queueRoutes(api: Api, context: ApiContext): void {
  for (const queue of QUEUES) {
    readingRoutes(api, context, queue);
    actionRoutes(api, context, queue);
  }
}

function readingRoutes(api: Api, { db }: ApiContext, queue: Queue): void {
  api.get(
    `/${queue}-queue`,
    {
      config,
      schema: {
        tags,
        summary: `Reports held in the ${queue} queue, newest first`,
        querystring: heldFilterSchema.extend(pageQuery.shape),
        response: { 200: pageOf(heldReportSchema) },
      },
    },
    ({ query }) => listHeldReports(db, queue, query),
  );
  api.get(
    `/${queue}-queue/summary`,
    {
      config,
      schema: {
        tags,
        summary: `Count the ${queue} queue by reason and claimed source`,
        querystring: heldFilterSchema,
        response: { 200: queueSummarySchema },
      },
    },
    ({ query }) => summarizeQueue(db, queue, query),
  );
  api.get(
    `/${queue}-queue/:held_id`,
    {
      config,
      schema: {
        tags,
        summary: `An item of the ${queue} queue, with its whole message`,
        params,
        response: { 200: heldMessageSchema },
      },
    },
    ({ params }) => inspectHeldReport(db, queue, params.held_id),
  );
}

function actionRoutes(api: Api, context: ApiContext, queue: Queue): void {
  api.post(
    `/${queue}-queue/:held_id/assign`,
    {
      config,
      schema: {
        tags,
        summary: `Assign an item of the ${queue} queue to a source`,
        params,
        body: assignmentSchema,
        response,
      },
    },
    ({ actor, params, body }) => assignItems(context, actor, { ...body, queue, held_ids: [params.held_id] }),
  );
  api.post(
    `/${queue}-queue::assign`,
    {
      config,
      schema: {
        tags,
        summary: `Assign many items of the ${queue} queue to a source`,
        body: assignmentSchema.extend(heldSelectionSchema.shape),
        response,
      },
    },
    ({ actor, body }) => assignItems(context, actor, { ...body, queue }),
  );
  for (const { name, verb, act } of ACTIONS) {
    api.post(
      `/${queue}-queue/:held_id/${name}`,
      {
        config,
        schema: {
          tags,
          summary: `${verb} an item of the ${queue} queue`,
          params,
          body: queueActionSchema.nullish(),
          response,
        },
      },
      ({ actor, params, body }) => act(context, actor, { ...body, queue, held_ids: [params.held_id] }),
    );
    api.post(
      `/${queue}-queue::${name}`,
      {
        config,
        schema: {
          tags,
          summary: `${verb} many items of the ${queue} queue`,
          body: queueActionSchema.extend(heldSelectionSchema.shape),
          response,
        },
      },
      ({ actor, body }) => act(context, actor, { ...body, queue }),
    );
  }
}
