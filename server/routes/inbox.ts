import { countUnread, listInbox, markRead } from '../../people/notifications/inbox.ts';
import { pageOf } from '../../core/contracts/common.ts';
import { inboxItemSchema, inboxQuery, markReadRequest, unreadCountSchema } from '../../core/contracts/notifications.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['Notifications'];

export function inboxRoutes(api: Api, { db }: ApiContext): void {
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
}
