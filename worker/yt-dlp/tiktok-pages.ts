import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../core/json.ts';

/** What the replies that `--write-pages` saved say, and yt-dlp does not. */
export interface TikTokPages {
  /** A page of the list was an error, or had neither videos nor word of more, which yt-dlp takes for the end. */
  hasHollowPage: boolean;
  /** TikTok answers for an unknown handle with status 200, and a code inside the page. */
  isAccountMissing: boolean;
}

const soundPageSchema = z
  .object({
    statusCode: z.literal(0).nullish(),
    itemList: z.array(z.unknown()).nullish(),
    hasMorePrevious: z.unknown().optional(),
  })
  .refine(({ itemList, hasMorePrevious }) => Boolean(itemList?.length) || hasMorePrevious !== undefined);

const isHollow = (reply: string): boolean => !soundPageSchema.safeParse(parseJson(reply)).success;

export async function readTikTokPages(folder: string): Promise<TikTokPages> {
  const pages = { hasHollowPage: false, isAccountMissing: false };
  for (const name of (await readdir(folder)).filter((file) => file.endsWith('.dump'))) {
    const reply = await readFile(join(folder, name), 'utf8');
    if (name.includes('_api_creator_item_list_')) pages.hasHollowPage ||= isHollow(reply);
    else pages.isAccountMissing ||= /"statusCode"\s*:\s*(10202|10221)\b/.test(reply);
  }
  return pages;
}
