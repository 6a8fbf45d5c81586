import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { VideoFacts } from '../../core/business-rules/video-facts.ts';
import { FIRST_PAGE_SIZE } from '../../core/catch-up.ts';
import { assetKeyOf } from '../../core/platforms/index.ts';
import { parseJson } from '../../core/text.ts';
import { CrawlError, type Lister, type Listing } from '../crawler.ts';
import { interleave, NewestVideos, reachOf, takeNewest, type Reach } from '../newest-videos.ts';
import { HAD_ENOUGH, type Exit } from '../run-program.ts';
import { factsOf, INFO_TEMPLATE, parseInfo } from './facts.ts';
import { complaints, failureOf } from './failures.ts';
import type { RunYtDlp, Target } from './run.ts';
import { listingTarget, tabTarget, uploadsTarget } from './targets.ts';

/** Videos, streams and shorts. The range of items applies to this list of tabs as well as to each tab. */
const CHANNEL_TAB_COUNT = 3;
/** The exit status when an option such as `--max-downloads` stopped it as asked. */
const STOPPED_AS_ASKED = 101;

/** What one call of yt-dlp listed. */
interface Lists {
  /** By the address of each: a channel's tabs, or else the only one. */
  tabs: Map<string | undefined, VideoFacts[]>;
  accountName?: string | undefined;
}

function requireWhole(exit: Exit, target: Target, hasVideos: boolean): void {
  const brokenOff = (why: string) => new CrawlError('INCOMPLETE_LISTING', why);
  if (exit.status === 0 || exit.status === STOPPED_AS_ASKED || exit.status === HAD_ENOUGH) {
    // An operator's own `--extractor-args youtube:…` replaces ours, and this is then only a warning.
    const gaveUp = complaints(exit, 'WARNING', target).find((line) => /^Incomplete data.*Giving up/.test(line));
    if (gaveUp) throw brokenOff(gaveUp);
    return;
  }
  const failure = failureOf(exit, target);
  // An account that has just listed videos is not missing.
  const isVague = failure.code === 'NOT_FOUND' || failure.code === 'CRAWLER_ERROR';
  throw hasVideos && isVague ? brokenOff(failure.message) : failure;
}

async function requireWholeTikTok(exit: Exit, target: Target, hasVideos: boolean, folder: string): Promise<void> {
  if (complaints(exit, 'ERROR', target).some((line) => line.includes('does not have any videos posted'))) return;
  const { hasHollowPage, isAccountMissing } = await readTikTokPages(folder, exit);
  if (isAccountMissing && !hasVideos) throw new CrawlError('NOT_FOUND', 'TikTok has no such account');
  requireWhole(exit, target, hasVideos);
  if (hasHollowPage || !hasVideos) {
    throw new CrawlError('INCOMPLETE_LISTING', 'TikTok sent a hollow page in the list of an account that has videos');
  }
}

/** Reads each list of the target down to `depth`, or its only list until `newest` has enough. */
type ReadLists = (target: Target, depth: number, newest?: NewestVideos) => Promise<Lists>;

const isTikTok = ({ extractor }: Target) => extractor === 'tiktok:user';

const listReader =
  (run: RunYtDlp, signal: AbortSignal): ReadLists =>
  (target, depth, newest) => {
    const lists: Lists = { tabs: new Map() };
    const onLine = (line: string) => {
      const info = parseInfo(line);
      if (info._type === 'playlist') lists.accountName ??= info.channel;
      // A search can also turn up channels and playlists.
      else if (info.webpage_url && assetKeyOf(info.webpage_url)) {
        const video = factsOf(info, info.webpage_url);
        const tab = lists.tabs.get(info.playlist_webpage_url) ?? [];
        lists.tabs.set(info.playlist_webpage_url, tab);
        tab.push(video);
        newest?.add(video);
        if (isTikTok(target)) lists.accountName ??= video.author ?? undefined;
      }
    };
    const args = [
      ...['--flat-playlist', '--lazy-playlist', '--playlist-items', `1:${Math.max(depth, CHANNEL_TAB_COUNT)}`],
      ...['--print', INFO_TEMPLATE, '--print', `playlist:${INFO_TEMPLATE}`],
      ...(isTikTok(target) ? ['--write-pages'] : []),
    ];
    // yt-dlp's own `--break-on-existing` would stop at a pinned video, and skip a channel's other tabs.
    const hasEnough = newest && (() => newest.isEnough);
    return run({ target, args, onLine, hasEnough }, signal, async (exit, folder) => {
      if (isTikTok(target)) await requireWholeTikTok(exit, target, lists.tabs.size > 0, folder);
      else requireWhole(exit, target, lists.tabs.size > 0);
      return lists;
    });
  };

async function listFirst(read: ReadLists, target: Target, limit: number): Promise<Listing> {
  const { tabs, accountName } = await read(target, limit);
  return { videos: interleave([...tabs.values()]).slice(0, limit), accountName };
}

async function listUntilKnown(read: ReadLists, target: Target, reach: Reach): Promise<Listing> {
  const readAlone = async (list: Target, listCount?: number) => {
    const newest = new NewestVideos(reach, listCount);
    return { newest, ...(await read(list, reach.cap + 1, newest)) };
  };
  if (isTikTok(target)) {
    const { newest, accountName } = await readAlone(target);
    return { ...takeNewest([newest], reach), accountName };
  }
  const depth = Math.max(FIRST_PAGE_SIZE, reach.fewest);
  const { tabs, accountName } = await read(target, depth);
  // A first run under so low a limit took nothing from some tab, which has no known video to stop at.
  if (reach.limit < tabs.size) return { videos: interleave([...tabs.values()]).slice(0, reach.limit), accountName };
  const lists: NewestVideos[] = [];
  for (const [address, videos] of tabs) {
    const newest = new NewestVideos(reach, tabs.size);
    for (const video of videos) newest.add(video);
    const isEnough = newest.isEnough || videos.length < depth;
    lists.push(isEnough ? newest : (await readAlone(tabTarget(target, address), tabs.size)).newest);
  }
  return { ...takeNewest(lists, reach), accountName };
}

export const ytDlpLister =
  (run: RunYtDlp): Lister =>
  async (task, limit, signal, catchUp) => {
    const read = listReader(run, signal);
    const list = async (target: Target): Promise<Listing> => ({
      ...(await (catchUp
        ? listUntilKnown(read, target, reachOf(task, limit, catchUp))
        : listFirst(read, target, limit))),
      mayTranslateTitles: !isTikTok(target),
    });
    const target = listingTarget(task, limit);
    const listing = await list(target);
    const uploads = listing.videos.length === 0 && uploadsTarget(target);
    if (!uploads) return listing;
    // For a channel without tabs yt-dlp tries this playlist itself, but takes any failure there for an empty channel.
    try {
      return { ...(await list(uploads)), accountName: listing.accountName };
    } catch (error) {
      if (error instanceof CrawlError && error.code === 'NOT_FOUND') return listing;
      throw error;
    }
  };

/** What the replies that `--write-pages` saved say, and yt-dlp does not. */
interface TikTokPages {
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

async function readTikTokPages(folder: string, { status }: Exit): Promise<TikTokPages> {
  const pages = { hasHollowPage: false, isAccountMissing: false };
  for (const name of (await readdir(folder)).filter((file) => file.endsWith('.dump'))) {
    const reply = await readFile(join(folder, name), 'utf8');
    // Ended early, yt-dlp may have saved only part of a page that was not needed.
    if (status === HAD_ENOUGH && !parseJson(reply)) continue;
    if (name.includes('_api_creator_item_list_')) pages.hasHollowPage ||= isHollow(reply);
    else pages.isAccountMissing ||= /"statusCode"\s*:\s*(10202|10221)\b/.test(reply);
  }
  return pages;
}
