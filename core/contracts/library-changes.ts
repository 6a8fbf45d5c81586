import { z } from 'zod';
import { MAX_PAGE_SIZE, time } from './common.ts';

export const libraryChangesQuery = z.object({
  cursor: z
    .string()
    .max(2048)
    .optional()
    .describe('As the last answer gave it. Without one the feed starts at its beginning, and with `now` at its end'),
  page_size: z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).default(MAX_PAGE_SIZE),
});
export type LibraryChangesQuery = z.infer<typeof libraryChangesQuery>;

export const libraryChangesSchema = z.object({
  items: z.array(
    z.object({
      asset_key: z.string(),
      change: z.enum(['added', 'updated', 'removed']),
      changed_at: time.describe('When the library took the change in'),
    }),
  ),
  cursor: z.string().describe('To ask with next, also when there were no items'),
  has_more: z.boolean().describe('Whether more changes are there already'),
});
export type LibraryChanges = z.infer<typeof libraryChangesSchema>;
