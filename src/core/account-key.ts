import { parsePlatformUrl, type PlatformUrl } from './platform-url.ts';
import { assetKeyOf } from './video-key.ts';
import type { Platform } from './vocabulary.ts';

export interface AccountRefusal {
  code: 'NOT_A_PLATFORM_URL' | 'WRONG_PLATFORM' | 'SHORT_LINK' | 'VIDEO_URL' | 'NOT_AN_ACCOUNT';
  reason: string;
}

export type AccountKey = { key: string; refusal?: never } | { key?: never; refusal: AccountRefusal };

const words = (text: string) => new Set(text.split(' '));

const YOUTUBE_TABS = words(
  'featured home videos shorts streams live playlists community posts podcasts releases courses store about ' +
    'channels search membership join shows',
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

const READERS: Record<Platform, { read: (segments: string[]) => string | null; example: string }> = {
  youtube: { read: youtubeAccount, example: 'youtube.com/@handle, /channel/UC…, /c/name or /user/name' },
  tiktok: { read: tiktokAccount, example: 'tiktok.com/@handle' },
  instagram: { read: instagramAccount, example: 'instagram.com/handle' },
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

/** An account's identity, such as `youtube:@handle`, or why the address is not that of an account on this platform. */
export function accountKeyOf(address: string, platform: Platform): AccountKey {
  const refuse = (code: AccountRefusal['code'], reason: string): AccountKey => ({ refusal: { code, reason } });
  const { read, example } = READERS[platform];
  const url = parsePlatformUrl(address);
  if (!url) return refuse('NOT_A_PLATFORM_URL', `Not an address on ${platform}. Expected ${example}`);
  if (url.platform !== platform) {
    return refuse('WRONG_PLATFORM', `The address is on ${url.platform}, but the platform is ${platform}`);
  }
  if (assetKeyOf(address)) return refuse('VIDEO_URL', `This is a video, not an account. Expected ${example}`);
  if (isShortLink(url)) {
    return refuse('SHORT_LINK', 'A short link cannot be resolved. Open it and copy the address that it leads to');
  }
  const account = read(decodedSegments(url));
  return account ? { key: `${platform}:${account}` } : refuse('NOT_AN_ACCOUNT', `Not an account. Expected ${example}`);
}
