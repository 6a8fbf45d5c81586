import { z } from 'zod';
import { listDeliveries, sendTestMessage } from '../../people/notifications/outbox.ts';
import { changeWebhook, createWebhook, deleteWebhook, listWebhooks } from '../../people/notifications/webhooks.ts';
import { pageOf, pageQuery } from '../../core/contracts/common.ts';
import {
  savedWebhookSchema,
  webhookChange,
  webhookDeliveriesQuery,
  webhookDeliverySchema,
  webhookParams,
  webhookRequest,
  webhookSchema,
} from '../../core/contracts/notifications.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['Notifications'];

export function webhookRoutes(api: Api, { db, clock }: ApiContext): void {
  api.post(
    '/webhooks',
    {
      config: { access: 'administer' },
      schema: { tags, summary: 'Add a webhook', body: webhookRequest, response: { 201: savedWebhookSchema } },
    },
    async ({ actor, body }, reply) => reply.status(201).send(await createWebhook(db, clock, actor, body)),
  );

  api.get(
    '/webhooks',
    {
      config: { access: 'administer' },
      schema: { tags, summary: 'List webhooks', querystring: pageQuery, response: { 200: pageOf(webhookSchema) } },
    },
    ({ query }) => listWebhooks(db, query),
  );

  api.patch(
    '/webhooks/:webhook_id',
    {
      config: { access: 'administer' },
      schema: {
        tags,
        summary: 'Change a webhook',
        params: webhookParams,
        body: webhookChange,
        response: { 200: savedWebhookSchema },
      },
    },
    ({ actor, params, body }) => changeWebhook(db, clock, actor, params.webhook_id, body),
  );

  api.delete(
    '/webhooks/:webhook_id',
    {
      config: { access: 'administer' },
      schema: {
        tags,
        summary: 'Delete a webhook and its history',
        params: webhookParams,
        response: { 204: z.undefined() },
      },
    },
    async ({ actor, params }, reply) => {
      await deleteWebhook(db, clock, actor, params.webhook_id);
      return reply.status(204).send();
    },
  );

  api.post(
    '/webhooks/:webhook_id/test',
    {
      config: { access: 'administer' },
      schema: {
        tags,
        summary: 'Send a test message now, and tell how it went',
        params: webhookParams,
        response: { 200: webhookDeliverySchema },
      },
    },
    ({ params }) => sendTestMessage(db, clock, api.settings, params.webhook_id),
  );

  api.get(
    '/webhooks/:webhook_id/deliveries',
    {
      config: { access: 'administer' },
      schema: {
        tags,
        summary: 'List the deliveries of a webhook, newest first',
        params: webhookParams,
        querystring: webhookDeliveriesQuery,
        response: { 200: pageOf(webhookDeliverySchema) },
      },
    },
    ({ params, query }) => listDeliveries(db, params.webhook_id, query),
  );
}
