import { parsePlatformUrl, type PlatformUrl } from './platform-url.ts';
import type { Platform } from '../vocabulary.ts';

const YOUTUBE_ID_PATHS = new Set(['shorts', 'embed', 'live', 'v', 'e', 'watch']);
// Eleven letters long, like an id.
const YOUTUBE_NOT_IDS = new Set(['videoseries', 'live_stream']);
const INSTAGRAM_POST_PATHS = new Set(['p', 'reel', 'reels', 'tv']);

function youtubeId({ host, segments: [first = '', second], query }: PlatformUrl): string | undefined {
  if (host === 'youtu.be') return first;
  if (first === 'watch' && second === undefined) return query.get('v') ?? undefined;
  return YOUTUBE_ID_PATHS.has(first) ? second : undefined;
}

function tiktokId({ host, segments }: PlatformUrl): string | undefined {
  if (host !== 'tiktok.com') return undefined;
  return /^(?:@[^/]*\/video|share\/video|embed(?:\/v2)?|player\/v1|v)\/(\d+)(?:\.html)?$/.exec(segments.join('/'))?.[1];
}

function instagramId({ segments }: PlatformUrl): string | undefined {
  // A share link's token only redirects to the post.
  if (segments[0] === 'share') return undefined;
  const [kind = '', id] = INSTAGRAM_POST_PATHS.has(segments[0] ?? '') ? segments : segments.slice(1);
  return INSTAGRAM_POST_PATHS.has(kind) && id !== 'audio' ? id : undefined;
}

const READERS: Record<Platform, { read: (url: PlatformUrl) => string | undefined; shape: RegExp }> = {
  youtube: { read: youtubeId, shape: /^[\w-]{11}$/ },
  tiktok: { read: tiktokId, shape: /^\d{1,25}$/ },
  instagram: { read: instagramId, shape: /^[\w-]{1,64}$/ },
};

// Nearly every crawled address has one of these forms, and skipping the URL parser for them speeds ingestion up.
const USUAL_YOUTUBE = /^https:\/\/www\.youtube\.com\/watch\?v=([\w-]{11})$/;
const USUAL_TIKTOK = /^https:\/\/www\.tiktok\.com\/@[\w.]+\/video\/(\d{1,25})$/;

/** A video's identity, `platform:video id`, or null when the address is not that of one video. */
export function assetKeyOf(address: string): string | null {
  const youtube = USUAL_YOUTUBE.exec(address)?.[1];
  if (youtube && !YOUTUBE_NOT_IDS.has(youtube)) return `youtube:${youtube}`;
  const tiktok = USUAL_TIKTOK.exec(address)?.[1];
  if (tiktok) return `tiktok:${tiktok}`;

  const url = parsePlatformUrl(address);
  if (!url) return null;
  const { read, shape } = READERS[url.platform];
  const id = read(url);
  return id && shape.test(id) && !YOUTUBE_NOT_IDS.has(id) ? `${url.platform}:${id}` : null;
}
