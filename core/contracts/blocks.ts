import { z } from 'zod';
import { refusedAs } from '../faults.ts';
import { PLATFORMS } from '../vocabulary.ts';
import {
  count,
  idText,
  listFilters,
  MAX_PAGE_SIZE,
  pageOf,
  pageQuery,
  requiredText,
  time,
  userText,
} from './common.ts';
import { confirmationSchema } from './packages.ts';

export const BLOCK_KINDS = ['video', 'author'] as const;
export const MOST_BLOCKS_AT_ONCE = MAX_PAGE_SIZE;
const MOST_PASTED_CHARACTERS = 250_000;

export const blockSchema = z.object({
  block_id: z.string(),
  kind: z.enum(BLOCK_KINDS),
  block_key: z.string().describe("A video's asset key, or an author's, such as `tiktok:@name`"),
  platform: z.enum(PLATFORMS),
  label: z.string().describe("The video's usual address, or the author's id as it was given"),
  reason: z.string(),
  created_by: z.string(),
  created_at: time,
});
export type Block = z.infer<typeof blockSchema>;

const question = {
  dry_run: z.boolean().default(false).describe('Only say what would happen'),
  confirm: z.boolean().optional().describe('Needed unless `dry_run`'),
};
const isAnswered = z.refine<{ dry_run: boolean; confirm?: boolean | undefined }>(
  ({ dry_run, confirm }) => dry_run || confirm,
  { error: 'Send "confirm": true to go ahead', path: ['confirm'] },
);

const address = requiredText(4096);

export const blockRequestSchema = z
  .object({
    url: address.optional().describe("A video's address in any of its forms, or its asset key"),
    urls: z
      .union([requiredText(MOST_PASTED_CHARACTERS), z.array(userText.max(4096)).min(1).max(MOST_BLOCKS_AT_ONCE)])
      .optional()
      .describe('Several of those: a list, or any text that holds their links'),
    account_url: address.optional().describe("The address of an author's account"),
    author_id: requiredText(256).optional().describe('As reports give it, in any case, with or without `@`'),
    platform: z.enum(PLATFORMS).optional().describe('Of `author_id`'),
    reason: requiredText(1000).optional().describe('Needed unless `dry_run`'),
    ...question,
  })
  .refine(
    ({ url, urls, account_url, author_id }) => [url, urls, account_url, author_id].filter(Boolean).length === 1,
    'Send one of url, urls, account_url and author_id',
  )
  .refine(({ author_id, platform }) => !author_id || platform, {
    ...refusedAs('REQUIRED', 'Needed with author_id'),
    path: ['platform'],
  })
  .refine(({ dry_run, reason }) => dry_run || reason, { ...refusedAs('REQUIRED', 'Give a reason'), path: ['reason'] })
  .check(isAnswered);
export type BlockRequest = z.infer<typeof blockRequestSchema>;

export const blockResultSchema = z.object({
  dry_run: z.boolean(),
  added_count: count.describe('New blocks'),
  already_blocked_count: count.describe('These keep their first reason'),
  removed_video_count: count.describe('Videos that leave the library'),
  skipped_lines: z.array(z.string()).describe('Those of a pasted text that hold no link, such as a heading'),
  items: z.array(blockSchema).describe('The blocks that were named, new or not. A dry run has only those that exist'),
});
export type BlockResult = z.infer<typeof blockResultSchema>;

export const blocksQuery = pageQuery.extend({
  ...listFilters.shape,
  keyword: listFilters.shape.keyword.describe(
    'In the reason, the label or the user; or any address of what is blocked',
  ),
  kind: z.enum(BLOCK_KINDS).optional(),
});
export type BlocksQuery = z.infer<typeof blocksQuery>;

export const blockListSchema = pageOf(blockSchema).extend({ total_count: count });
export type BlockList = z.infer<typeof blockListSchema>;

const block_ids = z.array(idText).min(1).max(MOST_BLOCKS_AT_ONCE);

export const liftRequestSchema = confirmationSchema.extend({ block_ids, reason: requiredText(1000).optional() });
export type LiftRequest = z.infer<typeof liftRequestSchema>;

export const liftResultSchema = z.object({ lifted_count: count.describe('Without those that were lifted before') });

export const fileDeletionRequestSchema = z
  .object({ block_ids, cursor: idText.optional().describe('As the last call answered'), ...question })
  .check(isAnswered);
export type FileDeletionRequest = z.infer<typeof fileDeletionRequestSchema>;

/** A call handles so many videos, so that an author with thousands does not tie up a request. */
export const VIDEOS_PER_DELETION = 100;

export const fileDeletionSchema = z.object({
  dry_run: z.boolean(),
  video_count: count.describe('Of a dry run: all these videos that may have a file. Else: those handled'),
  deleted: z.array(z.string()).describe('The files that this call deleted'),
  shared: z.array(z.string()).describe('Kept, since a video that is not blocked refers to them'),
  outside: z.array(z.string()).describe("Kept, since they are not in the server's store, or not named after the video"),
  cursor: z.string().nullable().describe('Send it to go on. Null once every video is handled'),
});
export type FileDeletion = z.infer<typeof fileDeletionSchema>;
