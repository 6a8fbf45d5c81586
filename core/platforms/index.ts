import type { Language } from '../language.ts';
import { PLATFORMS, type Platform } from '../vocabulary.ts';
import type { ParsedAddress, PlatformDescriptor } from './descriptor.ts';
import { instagram } from './instagram.ts';
import { tiktok } from './tiktok.ts';
import { youtube } from './youtube.ts';

export const PLATFORM_DESCRIPTORS: Record<Platform, PlatformDescriptor> = { youtube, tiktok, instagram };

export type PlatformUrl = ParsedAddress & { platform: Platform };

const PLATFORM_BY_HOST = new Map(
  PLATFORMS.flatMap((platform) => PLATFORM_DESCRIPTORS[platform].hosts.map((host) => [host, platform] as const)),
);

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

/** A video's identity, `platform:video id`, or null when the address is not that of one video. */
export function assetKeyOf(address: string): string | null {
  for (const platform of PLATFORMS) {
    const id = PLATFORM_DESCRIPTORS[platform].usualVideoUrl?.exec(address)?.[1];
    if (id) return `${platform}:${id}`;
  }
  const url = parsePlatformUrl(address);
  const id = url && PLATFORM_DESCRIPTORS[url.platform].videoIdOf(url);
  return id ? `${url.platform}:${id}` : null;
}

/** For a sentence, as in "YouTube, TikTok or Instagram". */
export function listPlatforms(
  language: Language,
  nameOf = (platform: Platform) => PLATFORM_DESCRIPTORS[platform].name,
): string {
  const names = PLATFORMS.map((platform) => nameOf(platform));
  const [comma, or] = language === 'zh' ? ['、', ' 或 '] : [', ', ' or '];
  return `${names.slice(0, -1).join(comma)}${or}${names.at(-1)}`;
}

/** Such as `youtube.com/@handle`. */
export function accountAddress(platform: Platform, handle: string): string {
  const { hosts, handlePrefix } = PLATFORM_DESCRIPTORS[platform];
  return `${hosts[0]}/${handlePrefix}${handle}`;
}

// No platform lets a handle end in a full stop.
const SAMPLE_ACCOUNT = /\/@?sample\.\w+\.$/;

export const sampleAccountUrl = (platform: Platform, name: string): string =>
  `https://www.${accountAddress(platform, `sample.${name}.`)}`;

export const sampleVideoUrl = (platform: Platform, serial: number): string =>
  PLATFORM_DESCRIPTORS[platform].sampleVideo.url(serial);

export const isSampleUrl = (url: string): boolean =>
  SAMPLE_ACCOUNT.test(url) ||
  PLATFORMS.some((platform) => PLATFORM_DESCRIPTORS[platform].sampleVideo.pattern.test(url));
