import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { VideoFacts } from '../../core/business-rules/video-facts.ts';
import { assetKeyOf } from '../../core/platforms/index.ts';
import { parseJson } from '../../core/text.ts';
import { CrawlError, type Lister, type Listing } from '../crawler.ts';
import type { Exit } from '../run-program.ts';
import { factsOf, INFO_TEMPLATE, parseInfo } from './facts.ts';
import { complaints, failureOf } from './failures.ts';
import type { RunYtDlp, Target } from './run.ts';
import { listingTarget, uploadsTarget } from './targets.ts';

/** Videos, streams and shorts. The range of items applies to this list of tabs as well as to each tab. */
const CHANNEL_TAB_COUNT = 3;
/** The exit status when an option such as `--max-downloads` stopped it as asked. */
const STOPPED_AS_ASKED = 101;

/** Takes from each tab in turn, so that a long back catalogue does not crowd out new shorts. */
function interleave(tabs: VideoFacts[][], limit: number): VideoFacts[] {
  const videos = new Map<string, VideoFacts>();
  const longest = Math.max(0, ...tabs.map((tab) => tab.length));
  for (let place = 0; place < longest; place++) {
    for (const video of tabs.flatMap((tab) => tab[place] ?? [])) {
      const key = assetKeyOf(video.url) ?? video.url;
      if (!videos.has(key)) videos.set(key, video);
    }
  }
  return [...videos.values()].slice(0, limit);
}

function requireWhole(exit: Exit, target: Target, { videos }: Listing): void {
  const brokenOff = (why: string) => new CrawlError('INCOMPLETE_LISTING', why);
  if (exit.status === 0 || exit.status === STOPPED_AS_ASKED) {
    // An operator's own `--extractor-args youtube:…` replaces ours, and this is then only a warning.
    const gaveUp = complaints(exit, 'WARNING', target).find((line) => /^Incomplete data.*Giving up/.test(line));
    if (gaveUp) throw brokenOff(gaveUp);
    return;
  }
  const failure = failureOf(exit, target);
  // An account that has just listed videos is not missing.
  const isVague = failure.code === 'NOT_FOUND' || failure.code === 'CRAWLER_ERROR';
  throw videos.length > 0 && isVague ? brokenOff(failure.message) : failure;
}

async function concludeTikTok(exit: Exit, target: Target, listing: Listing, folder: string): Promise<Listing> {
  if (complaints(exit, 'ERROR', target).some((line) => line.includes('does not have any videos posted')))
    return listing;
  const { hasHollowPage, isAccountMissing } = await readTikTokPages(folder);
  if (isAccountMissing && listing.videos.length === 0) throw new CrawlError('NOT_FOUND', 'TikTok has no such account');
  requireWhole(exit, target, listing);
  if (hasHollowPage || listing.videos.length === 0) {
    throw new CrawlError('INCOMPLETE_LISTING', 'TikTok sent a hollow page in the list of an account that has videos');
  }
  return { ...listing, accountName: listing.videos[0]?.author ?? undefined };
}

function listTarget(run: RunYtDlp, target: Target, limit: number, signal: AbortSignal): Promise<Listing> {
  const isTikTok = target.extractor === 'tiktok:user';
  const tabs = new Map<string | undefined, VideoFacts[]>();
  let accountName: string | undefined;
  const onLine = (line: string) => {
    const info = parseInfo(line);
    if (info._type === 'playlist') accountName ??= info.channel;
    // A search can also turn up channels and playlists.
    else if (info.webpage_url && assetKeyOf(info.webpage_url)) {
      const tab = tabs.get(info.playlist_webpage_url) ?? [];
      tabs.set(info.playlist_webpage_url, tab);
      tab.push(factsOf(info, info.webpage_url));
    }
  };
  const args = [
    ...['--flat-playlist', '--lazy-playlist', '--playlist-items', `1:${Math.max(limit, CHANNEL_TAB_COUNT)}`],
    ...['--print', INFO_TEMPLATE, '--print', `playlist:${INFO_TEMPLATE}`],
    ...(isTikTok ? ['--write-pages'] : []),
  ];
  return run({ target, args, onLine }, signal, (exit, folder) => {
    const listing = { videos: interleave([...tabs.values()], limit), accountName };
    if (isTikTok) return concludeTikTok(exit, target, listing, folder);
    requireWhole(exit, target, listing);
    return listing;
  });
}

export const ytDlpLister =
  (run: RunYtDlp): Lister =>
  async (task, limit, signal) => {
    const target = listingTarget(task, limit);
    const listing = await listTarget(run, target, limit, signal);
    const uploads = listing.videos.length === 0 && uploadsTarget(target);
    if (!uploads) return listing;
    // For a channel without tabs yt-dlp tries this playlist itself, but takes any failure there for an empty channel.
    try {
      return { ...listing, videos: (await listTarget(run, uploads, limit, signal)).videos };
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

async function readTikTokPages(folder: string): Promise<TikTokPages> {
  const pages = { hasHollowPage: false, isAccountMissing: false };
  for (const name of (await readdir(folder)).filter((file) => file.endsWith('.dump'))) {
    const reply = await readFile(join(folder, name), 'utf8');
    if (name.includes('_api_creator_item_list_')) pages.hasHollowPage ||= isHollow(reply);
    else pages.isAccountMissing ||= /"statusCode"\s*:\s*(10202|10221)\b/.test(reply);
  }
  return pages;
}
