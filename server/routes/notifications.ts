import { z } from 'zod';
import { pageOf, pageQuery } from '../../core/contracts/common.ts';
import {
  inboxItemSchema,
  inboxQuery,
  markReadRequest,
  savedWebhookSchema,
  unreadCountSchema,
  webhookChange,
  webhookDeliveriesQuery,
  webhookDeliverySchema,
  webhookParams,
  webhookRequest,
  webhookSchema,
} from '../../core/contracts/notifications.ts';
import { countUnread, listInbox, markRead } from '../../people/notifications/inbox.ts';
import { listDeliveries, sendTestMessage } from '../../people/notifications/outbox.ts';
import { changeWebhook, createWebhook, deleteWebhook, listWebhooks } from '../../people/notifications/webhooks.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['Notifications'];

export function notificationRoutes(api: Api, context: ApiContext): void {
  const { db, clock } = context;

  api.get(
    '/inbox',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: 'List your notifications, newest first',
        querystring: inboxQuery,
        response: { 200: pageOf(inboxItemSchema) },
      },
    },
    ({ actor, query }) => listInbox(db, actor, query),
  );

  api.get(
    '/inbox/unread-count',
    {
      config: { access: 'read' },
      schema: { tags, summary: 'Count your unread notifications', response: { 200: unreadCountSchema } },
    },
    ({ actor }) => countUnread(db, actor),
  );

  api.post(
    '/inbox/read',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: 'Mark notifications as read',
        body: markReadRequest,
        response: { 200: unreadCountSchema },
      },
    },
    ({ actor, body }) => markRead(db, actor, body),
  );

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
