import type { Platform } from '../vocabulary.ts';

export interface PlatformUrl {
  platform: Platform;
  /** Lower-cased, without `www.` or `m.`. */
  host: string;
  /** The path's parts, still percent-encoded, without empty ones. */
  segments: string[];
  query: URLSearchParams;
}

const PLATFORM_BY_HOST = new Map<string, Platform>([
  ['youtube.com', 'youtube'],
  ['music.youtube.com', 'youtube'],
  ['youtube-nocookie.com', 'youtube'],
  ['youtu.be', 'youtube'],
  ['tiktok.com', 'tiktok'],
  ['vm.tiktok.com', 'tiktok'],
  ['vt.tiktok.com', 'tiktok'],
  ['instagram.com', 'instagram'],
  ['instagr.am', 'instagram'],
]);

/** Reads an address as people paste it. Null when it is not on one of the platforms. */
export function parsePlatformUrl(pasted: string): PlatformUrl | null {
  const text = pasted.trim();
  const address = /^[a-z][a-z\d+.-]*:\/\//i.test(text) ? text : `https://${text.replace(/^\/\//, '')}`;
  if (!URL.canParse(address)) return null;
  const url = new URL(address);
  if (!/^https?:$/.test(url.protocol) || url.username || url.password) return null;
  const host = url.hostname.replace(/^(www|m)\./, '').replace(/\.$/, '');
  const platform = PLATFORM_BY_HOST.get(host);
  if (!platform) return null;
  return { platform, host, segments: url.pathname.split('/').filter(Boolean), query: url.searchParams };
}
