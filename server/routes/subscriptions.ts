import { z } from 'zod';
import { pageOf } from '../../core/contracts/common.ts';
import {
  destinationsSchema,
  previewRequest,
  subscriptionChange,
  subscriptionEventSchema,
  subscriptionParams,
  subscriptionRequest,
  subscriptionSchema,
  subscriptionsQuery,
  type SubscriptionChange,
} from '../../core/contracts/subscriptions.ts';
import {
  changeSubscription,
  createSubscription,
  deleteSubscription,
  listDestinations,
  listSubscriptions,
  queueTest,
  requireSubscription,
} from '../../people/notifications/subscriptions.ts';
import { composePreview, composeTest } from '../../warehouse/subscriptions/check-due.ts';
import { watchAbandonment } from '../api/abandonment.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['Notifications'];
const config = { access: 'read' } as const;

export function subscriptionRoutes(api: Api, context: ApiContext): void {
  const { db, clock } = context;
  const sending = { db, clock, settings: api.settings };
  const abandonmentOf = watchAbandonment(api);

  api.get(
    '/subscriptions',
    {
      config,
      schema: {
        tags,
        summary: "List your digests and alerts, or as an admin everybody's",
        querystring: subscriptionsQuery,
        response: { 200: pageOf(subscriptionSchema) },
      },
    },
    ({ actor, query }) => listSubscriptions(context, actor, query),
  );

  api.get(
    '/subscriptions/destinations',
    {
      config,
      schema: { tags, summary: 'Tell where digests and alerts may go', response: { 200: destinationsSchema } },
    },
    () => listDestinations(sending),
  );

  api.post(
    '/subscriptions',
    {
      config,
      schema: {
        tags,
        summary: 'Add a digest or an alert',
        body: subscriptionRequest,
        response: { 201: subscriptionSchema },
      },
    },
    async ({ actor, body }, reply) => reply.status(201).send(await createSubscription(sending, actor, body)),
  );

  api.post(
    '/subscriptions::preview',
    {
      config,
      schema: {
        tags,
        summary: 'Show what a rule would say of the last sealed days, and send nothing',
        body: previewRequest,
        response: { 200: subscriptionEventSchema },
      },
    },
    ({ actor, body }, reply) => composePreview(context, actor, body, abandonmentOf(reply)),
  );

  api.patch(
    '/subscriptions/:subscription_id',
    {
      config,
      schema: {
        tags,
        summary: 'Change, pause or resume a digest or an alert',
        params: subscriptionParams,
        body: subscriptionChange,
        response: { 200: subscriptionSchema },
      },
    },
    ({ actor, params, body }) => changeSubscription(sending, actor, params.subscription_id, body as SubscriptionChange),
  );

  api.delete(
    '/subscriptions/:subscription_id',
    {
      config,
      schema: {
        tags,
        summary: 'Delete a digest or an alert',
        params: subscriptionParams,
        response: { 204: z.undefined() },
      },
    },
    async ({ actor, params }, reply) => {
      await deleteSubscription(sending, actor, params.subscription_id);
      return reply.status(204).send();
    },
  );

  api.post(
    '/subscriptions/:subscription_id/test',
    {
      config,
      schema: {
        tags,
        summary: 'Send it now, marked as a test. Its `last_message` tells how the deliveries go',
        params: subscriptionParams,
        response: { 200: subscriptionSchema },
      },
    },
    async ({ actor, params: { subscription_id } }, reply) => {
      const subscription = await requireSubscription(context, actor, subscription_id);
      const event = await composeTest(context, subscription, abandonmentOf(reply));
      return queueTest(sending, actor, subscription_id, event);
    },
  );
}
