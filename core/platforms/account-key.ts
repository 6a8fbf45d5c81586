import { wordRowError } from '../import-wording.ts';
import { parsePlatformUrl, type PlatformUrl } from './platform-url.ts';
import { assetKeyOf } from './video-key.ts';
import type { Platform } from '../vocabulary.ts';

export interface AccountRefusal {
  code: 'NOT_A_PLATFORM_URL' | 'WRONG_PLATFORM' | 'SHORT_LINK' | 'VIDEO_URL' | 'NOT_AN_ACCOUNT' | 'NOT_ONE_ADDRESS';
  reason: string;
}

export type AccountKey = { key: string; refusal?: never } | { key?: never; refusal: AccountRefusal };

const words = (text: string) => new Set(text.split(' '));

const YOUTUBE_TABS = words(
  'featured home videos shorts streams live playlists community posts podcasts releases courses store about ' +
    'channels search membership join shows',
);
const YOUTUBE_PAGES = words(
  'c channel user watch watch_popup watch_videos w v e embed live clip shorts playlist post results search hashtag ' +
    'feed feeds trending explore browse movies gaming music kids premium podcasts playables source shared redirect ' +
    'attribution_link oembed account signin logout upload about ads creators howyoutubeworks index t s yt',
);
const YOUTUBE_NAME = /^[\p{L}\p{M}\p{N}_.·-]{1,100}$/u;
const YOUTUBE_CHANNEL_ID = /^UC[\w-]{22}$/;
const TIKTOK_TABS = words('live');
const INSTAGRAM_TABS = words('reels tagged channel guides saved feed followers following reposts profilecard live');
const INSTAGRAM_PAGES = words(
  'p reel reels tv stories explore accounts direct about legal developer directory share s web api graphql ' +
    'challenge emails session oauth privacy terms press help ar lite locations topics popular nametag invites _u _n',
);

/** Whether the path ends here, or with one tab of the profile. */
const endsAtProfile = ([tab, ...more]: string[], tabs: Set<string>): boolean =>
  tab === undefined || (more.length === 0 && tabs.has(tab.toLowerCase()));

function youtubeAccount([first = '', ...rest]: string[]): string | null {
  if (first.startsWith('@')) {
    return YOUTUBE_NAME.test(first.slice(1)) && endsAtProfile(rest, YOUTUBE_TABS) ? first.toLowerCase() : null;
  }
  const kind = first.toLowerCase();
  // An old custom address. It may stand for a handle, a /c/ name or a /user/ name, so it has a key of its own.
  if (!YOUTUBE_PAGES.has(kind))
    return /^[\p{L}\p{N}]{1,100}$/u.test(first) && endsAtProfile(rest, YOUTUBE_TABS) ? kind : null;
  const [name = '', ...tabs] = rest;
  if (!endsAtProfile(tabs, YOUTUBE_TABS)) return null;
  if (kind === 'channel') return YOUTUBE_CHANNEL_ID.test(name) ? `channel/${name}` : null;
  return (kind === 'c' || kind === 'user') && YOUTUBE_NAME.test(name) ? `${kind}/${name.toLowerCase()}` : null;
}

const tiktokAccount = ([handle = '', ...rest]: string[]): string | null =>
  /^@[\w.]{1,64}$/.test(handle) && endsAtProfile(rest, TIKTOK_TABS) ? handle.toLowerCase() : null;

function instagramAccount(segments: string[]): string | null {
  // `/_u/name` is the form that opens the app.
  const [name = '', ...rest] = segments[0] === '_u' ? segments.slice(1) : segments;
  const handle = name.replace(/^@/, '').toLowerCase();
  const isProfile = /^[\w.]{1,30}$/.test(handle) && !INSTAGRAM_PAGES.has(handle) && endsAtProfile(rest, INSTAGRAM_TABS);
  return isProfile ? handle : null;
}

const READERS: Record<Platform, (segments: string[]) => string | null> = {
  youtube: youtubeAccount,
  tiktok: tiktokAccount,
  instagram: instagramAccount,
};

const SHORT_LINK_HOSTS = words('youtu.be vm.tiktok.com vt.tiktok.com');

const isShortLink = ({ platform, host, segments: [first] }: PlatformUrl): boolean =>
  SHORT_LINK_HOSTS.has(host) ||
  (platform === 'tiktok' && first === 't') ||
  (platform === 'instagram' && first === 'share');

function decodedSegments({ segments }: PlatformUrl): string[] {
  try {
    return segments.map((segment) => decodeURIComponent(segment).normalize('NFC'));
  } catch {
    return [];
  }
}

const refuse = (code: AccountRefusal['code']): AccountKey => ({
  refusal: { code, reason: wordRowError({ code, field: 'account_url' }, 'en') },
});

/** An account's identity, such as `youtube:@handle`, or why the address is not that of an account on this platform. */
export function accountKeyOf(address: string, platform: Platform): AccountKey {
  const url = parsePlatformUrl(address);
  if (!url) return refuse('NOT_A_PLATFORM_URL');
  if (url.platform !== platform) return refuse('WRONG_PLATFORM');
  if (assetKeyOf(address)) return refuse('VIDEO_URL');
  if (isShortLink(url)) return refuse('SHORT_LINK');
  const account = READERS[platform](decodedSegments(url));
  return account ? { key: `${platform}:${account}` } : refuse('NOT_AN_ACCOUNT');
}

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
// After `=`, a link is the value of another's parameter.
const LINK_START = /(?<!=)https?:\/\/|(?<![\w./@=%-])(?:\w+\.)?(?:youtube|tiktok|instagram)\.com\//gi;
const LINK_END = /[\s"<>“”‘’\u3001-\u3011\uff01-\uff0f\uff1a-\uff1f]/;
const WORD = /[\p{L}\p{N}]/u;

const hasSeveralLinks = (text: string): boolean => (text.match(LINK_START)?.length ?? 0) > 1;

/**
 * The one link in what was pasted, without the sentence that an app's share button puts around it. Other text is left
 * for `newAccountKeyOf` to refuse: words that only follow a link may be a note, or the rest of a name.
 */
export function addressIn(pasted: string): string {
  const text = pasted.replace(INVISIBLE, '').trim();
  const start = text.search(LINK_START);
  if (start < 0 || hasSeveralLinks(text)) return text;
  const [link = ''] = text.slice(start).split(LINK_END, 1);
  if (start > 0) return link.replace(/[,;!)\]]\.?$/, '');
  return WORD.test(text.slice(link.length)) ? text : link;
}

/** For what `addressIn` gives. A URL parser alone would glue lines together, or take a second link for a parameter. */
export const newAccountKeyOf = (address: string, platform: Platform): AccountKey =>
  hasSeveralLinks(address) || (LINK_END.test(address) && parsePlatformUrl(address))
    ? refuse('NOT_ONE_ADDRESS')
    : accountKeyOf(address, platform);
