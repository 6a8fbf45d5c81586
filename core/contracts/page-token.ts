import type { z } from 'zod';
import { AppError } from '../errors.ts';

export interface Page<Item> {
  items: Item[];
  next_page_token: string | null;
}

export interface PageRequest {
  page_size: number;
  page_token?: string | undefined;
}

/** Makes a page from up to `page_size + 1` rows. The token holds the last row's sort key, which must be unique. */
export function toPage<Item>(rows: Item[], pageSize: number, sortKeyOf: (item: Item) => unknown): Page<Item> {
  const items = rows.slice(0, pageSize);
  const last = items.at(-1);
  const hasMore = last !== undefined && rows.length > pageSize;
  return {
    items,
    next_page_token: hasMore ? Buffer.from(JSON.stringify(sortKeyOf(last))).toString('base64url') : null,
  };
}

/** The sort key after which a page starts, or null for the first page. */
export function readPageToken<Key>(token: string | undefined, sortKey: z.ZodType<Key>): Key | null {
  if (!token) return null;
  try {
    return sortKey.parse(JSON.parse(Buffer.from(token, 'base64url').toString()));
  } catch {
    throw new AppError('invalid', 'INVALID_PAGE_TOKEN', 'page_token is not one that this list gave out.');
  }
}
