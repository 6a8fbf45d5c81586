import type { InboxItem, MarkReadRequest, UnreadCount } from '$core/contracts/notifications';
import { call, endpoint, type Page } from './client';
import type { PageQuery } from './paged-list.svelte';

export const unreadCount = () => endpoint<UnreadCount>('/inbox/unread-count');
export const inboxItems = (query: PageQuery & { mine: boolean; unread: boolean }) =>
  endpoint<Page<InboxItem>>('/inbox', query);
export const markRead = (body: MarkReadRequest) => call<UnreadCount>('POST', '/inbox/read', { body });
