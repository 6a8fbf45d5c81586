// What a request names, read as people paste it.
import { MOST_BLOCKS_AT_ONCE, type Block, type BlockRequest } from '../../core/contracts/blocks.ts';
import { AppError } from '../../core/errors.ts';
import type { Fault } from '../../core/faults.ts';
import { addressIn, INVISIBLE, newAccountKeyOf } from '../../core/platforms/account-key.ts';
import { authorKeyOf } from '../../core/platforms/author-key.ts';
import { assetKeyOf, parsePlatformUrl, PLATFORM_DESCRIPTORS } from '../../core/platforms/index.ts';
import { PLATFORMS, type Platform } from '../../core/vocabulary.ts';

export type Target = Pick<Block, 'kind' | 'block_key' | 'platform' | 'label'>;

interface Named {
  targets: Target[];
  /** The lines of a pasted text that hold no link. */
  skipped: string[];
}

const ASSET_KEY = new RegExp(`^(${PLATFORMS.join('|')}):([\\w-]{1,64})$`);
const LINK_START = String.raw`https?://|(?<![\w.@-])(?:(?:[\w-]+\.)+[a-z]{2,}/|(?:${PLATFORMS.join('|')}):(?=[\w-]))`;
// A link ends where the next begins, unless that is the value of its parameter, and before a sentence's last mark.
const LINK = new RegExp(String.raw`(?:${LINK_START})(?:(?!(?<!=)https?://)[\w./:?!@&=%#~+-])*(?<![.:?!])`, 'gi');
const MOST_NAMED_FAULTS = 20;

function videoOf(pasted: string): Target | undefined {
  const text = addressIn(pasted);
  // Two addresses with nothing between them would pass for the first.
  if ((text.match(/(?<!=)https?:\/\//gi)?.length ?? 0) > 1) return undefined;
  const [block_key, name, id] = ASSET_KEY.exec(assetKeyOf(text) ?? text) ?? [];
  const platform = PLATFORMS.find((known) => known === name);
  if (!block_key || !platform || !id) return undefined;
  const label = PLATFORM_DESCRIPTORS[platform].videoUrl(id);
  // An asset key that was typed wrong would block nothing, and nobody would notice.
  return assetKeyOf(label) === block_key ? { kind: 'video', block_key, platform, label } : undefined;
}

const author = (platform: Platform, label: string): Target => ({
  kind: 'author',
  block_key: authorKeyOf(platform, label),
  platform,
  label,
});

function authorAt(pasted: string): Target | undefined {
  const address = addressIn(pasted);
  const platform = parsePlatformUrl(address)?.platform;
  const key = platform && newAccountKeyOf(address, platform).key;
  if (!platform || !key) return undefined;
  const account = key.slice(platform.length + 1);
  if (account.startsWith('channel/')) return author(platform, account.slice('channel/'.length));
  // YouTube's older addresses hold a name that no report gives.
  return account.startsWith(PLATFORM_DESCRIPTORS[platform].handlePrefix) ? author(platform, account) : undefined;
}

/** The key of the video or the account at this address, if it is one. */
export const blockKeyAt = (address: string): string | undefined => (videoOf(address) ?? authorAt(address))?.block_key;

function requireAuthor(text: string, platform?: Platform): Target {
  const isBareId = platform && /^@?[^\s/@]+$/.test(text);
  const target = isBareId ? author(platform, text) : authorAt(text);
  if (target) return target;
  const message = "This names no author. Send a handle, a channel's id, or an account's address that holds one.";
  throw new AppError('invalid', 'NOT_AN_AUTHOR', message);
}

const shown = (text: string) => text.trim().slice(0, 100).toWellFormed();

/** Takes what each line names. A line that names nothing is skipped, and anything that is no video refuses the list. */
function requireVideos(lines: string[], namedIn: (line: string) => string[]): Named {
  const videos = new Map<string, Target>();
  const faults: Fault[] = [];
  const skipped: string[] = [];
  for (const [index, line] of lines.entries()) {
    const named = namedIn(line);
    if (named.length === 0 && line.trim()) skipped.push(shown(line));
    for (const text of named) {
      const video = videoOf(text);
      if (video) videos.set(video.block_key, video);
      else faults.push({ code: 'NOT_A_VIDEO', line: index + 1, values: { text: shown(text) } });
      if (videos.size + faults.length > MOST_BLOCKS_AT_ONCE) {
        const message = `A list may name at most ${MOST_BLOCKS_AT_ONCE} videos. Nothing was blocked.`;
        throw new AppError('invalid', 'TOO_MANY_TO_BLOCK', message, { max: MOST_BLOCKS_AT_ONCE });
      }
    }
  }
  if (faults.length === 0 && videos.size > 0) return { targets: [...videos.values()], skipped };
  const named = faults.slice(0, MOST_NAMED_FAULTS).map(({ line, values }) => `line ${line} (${values?.text})`);
  const more = faults.length > named.length ? `, and ${faults.length - named.length} more` : '';
  const message = `Nothing was blocked. Not the address of one video: ${named.join(', ') || 'the whole list'}${more}.`;
  throw new AppError('invalid', 'INVALID_VIDEO_LIST', message, undefined, faults);
}

/** Each once. Throws unless all that the request names can be blocked. */
export function targetsOf({ url, urls, account_url, author_id, platform }: BlockRequest): Named {
  if (typeof urls === 'string') {
    return requireVideos(urls.replace(INVISIBLE, '').split(/\r\n?|\n/), (line) => line.match(LINK) ?? []);
  }
  if (urls) return requireVideos(urls, (item) => [item]);
  const only = (target: Target) => ({ targets: [target], skipped: [] });
  if (!url) return only(author_id ? requireAuthor(author_id, platform) : requireAuthor(account_url ?? ''));
  const video = videoOf(url);
  if (video) return only(video);
  const message = 'This is not the address of one video. For a short link, open it and paste the address it leads to.';
  throw new AppError('invalid', 'NOT_A_VIDEO_URL', message, {
    reason: parsePlatformUrl(url) ? 'no_video' : 'unknown_site',
  });
}
