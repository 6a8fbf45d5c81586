import type { LeasedTask } from '../../core/contracts/tasks.ts';
import { accountKeyOf } from '../../core/platforms/account-key.ts';
import { assetKeyOf } from '../../core/platforms/index.ts';
import type { Platform, SourceType } from '../../core/vocabulary.ts';
import { CrawlError } from '../crawler.ts';
import type { Target } from './run.ts';

/** yt-dlp has no search for TikTok or Instagram, and marks its Instagram account extractor as broken. */
export const SERVED: readonly { platform: Platform; source_type: SourceType }[] = [
  { platform: 'youtube', source_type: 'query' },
  { platform: 'youtube', source_type: 'account' },
  { platform: 'tiktok', source_type: 'account' },
];

const refusal = (message: string) => new CrawlError('CRAWLER_ERROR', message);

const OWN_DATES = /(^|\s)(after|before):\d/i;

/** YouTube cannot sort by date, and its filters know only today, a week, a month and a year. `after:` takes any day. */
function searchTarget(query: string, limit: number, publishedAfter: LeasedTask['published_after']): Target {
  const words = query.replace(/\p{Cc}+/gu, ' ').trim();
  if (!words) throw refusal('The Query has nothing to search for');
  const day = publishedAfter && !OWN_DATES.test(words) && new Date(publishedAfter).toISOString().slice(0, 10);
  // In front, where an unclosed quote in the Query cannot swallow it.
  return { extractor: 'youtube:search', address: `ytsearch${limit}:${day ? `after:${day} ` : ''}${words}` };
}

/** Rebuilt from the account's key, so that nothing else in the stored address reaches yt-dlp. */
function accountTarget(address: string, platform: Platform): Target {
  const account = accountKeyOf(address, platform);
  if (account.refusal) throw refusal(account.refusal.reason);
  const path = encodeURI(account.key.slice(platform.length + 1));
  return platform === 'youtube'
    ? { extractor: 'youtube:tab', address: `https://www.youtube.com/${path}` }
    : { extractor: 'tiktok:user', address: `https://www.tiktok.com/${path}` };
}

export function listingTarget(task: LeasedTask, limit: number): Target {
  const { platform, source_type: type, query_text: query = '', account_url: address = '' } = task;
  if (!SERVED.some((served) => served.platform === platform && served.source_type === type)) {
    throw refusal(`yt-dlp cannot list ${type} sources on ${platform}`);
  }
  return type === 'query' ? searchTarget(query, limit, task.published_after) : accountTarget(address, platform);
}

/** One tab of a channel, by the address under which yt-dlp listed it. */
export function tabTarget(channel: Target, listedAt: string | undefined): Target {
  const tab = /\/(videos|streams|shorts)$/.exec(listedAt ?? '')?.[1];
  return tab ? { ...channel, address: `${channel.address}/${tab}` } : channel;
}

/** The playlist of all uploads, which only a channel named by its id gives away. */
export function uploadsTarget({ address }: Target): Target | undefined {
  const id = /^https:\/\/www\.youtube\.com\/channel\/UC([\w-]+)$/.exec(address)?.[1];
  return id ? { extractor: 'youtube:tab', address: `https://www.youtube.com/playlist?list=UU${id}` } : undefined;
}

/** Rebuilt from the video's key, which also drops any playlist that the address names. */
export function videoTarget(url: string): Target {
  const [platform, id] = assetKeyOf(url)?.split(':') ?? [];
  if (platform === 'youtube') return { extractor: 'youtube', address: `https://www.youtube.com/watch?v=${id}` };
  if (platform === 'instagram') return { extractor: 'instagram', address: `https://www.instagram.com/p/${id}/` };
  if (platform !== 'tiktok') throw refusal('Not the address of a video on YouTube, TikTok or Instagram');
  const handle = /\/@([\w.]+)\/video\//.exec(url)?.[1] ?? '';
  return { extractor: 'tiktok', address: `https://www.tiktok.com/@${handle}/video/${id}` };
}
