import { z } from 'zod';
import { AVAILABILITIES, type VideoFacts } from '../../core/business-rules/video-facts.ts';
import { CrawlError } from '../crawler.ts';

// A field that an extractor fills oddly is unknown, and no reason to lose the video.
const optional = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined);
const text = optional(z.string().min(1));
const amount = optional(z.number().min(0));
const texts = optional(z.array(z.string()));
const LAST_SECOND_OF_9999 = 253_402_300_799;

// Ids are left out: the address carries them, as text.
const infoSchema = z.object({
  _type: text,
  webpage_url: text,
  playlist_webpage_url: text,
  playlist_channel: text,
  playlist_uploader_id: text,
  title: text,
  description: optional(z.string()),
  channel: text,
  uploader: text,
  uploader_id: text,
  channel_id: text,
  timestamp: optional(z.number().min(1).max(LAST_SECOND_OF_9999)),
  upload_date: text,
  duration: amount,
  width: amount,
  height: amount,
  view_count: amount,
  like_count: amount,
  language: text,
  categories: texts,
  tags: texts,
  availability: optional(z.enum(AVAILABILITIES)),
  age_limit: amount,
  live_status: text,
  format_id: text,
  thumbnail: text,
  // A listing has only these, with the largest last.
  'thumbnails.-1.url': text,
});
export type Info = z.infer<typeof infoSchema>;

/** Prints only these fields, on one line. A video's whole record can take megabytes. */
export const INFO_TEMPLATE = `%(.{${Object.keys(infoSchema.shape).join(',')}})j`;

export function parseInfo(line: string): Info {
  try {
    return infoSchema.parse(JSON.parse(line));
  } catch {
    throw new CrawlError('CRAWLER_ERROR', 'yt-dlp printed a line that is not a JSON object');
  }
}

function publishedAt({ timestamp, upload_date: day }: Info): string | undefined {
  if (timestamp) return new Date(timestamp * 1000).toISOString();
  return z.iso.datetime().safeParse(day?.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3T00:00:00.000Z')).data;
}

function isLive({ live_status: status, duration }: Info): boolean | undefined {
  if (status) return status === 'is_live' || status === 'is_upcoming';
  return duration ? false : undefined;
}

export function factsOf(info: Info, url: string): VideoFacts {
  const isYouTube = url.startsWith('https://www.youtube.com/');
  const isTikTok = url.startsWith('https://www.tiktok.com/');
  return {
    url,
    // Rules take a field as whole, but yt-dlp cuts TikTok's captions for a title, and YouTube lists only a snippet.
    title: isTikTok ? info.description : info.title,
    description: isYouTube && info._type === 'url' ? undefined : info.description,
    // YouTube's channel pages name the account once, for the whole list.
    author: isYouTube || isTikTok ? (info.channel ?? info.playlist_channel) : info.uploader,
    // Each extractor keeps the handle in another field.
    author_id: isYouTube
      ? (info.uploader_id ?? info.playlist_uploader_id ?? info.channel_id)
      : isTikTok
        ? info.uploader && `@${info.uploader}`
        : info.channel,
    published_at: publishedAt(info),
    duration_seconds: info.duration,
    width: info.width,
    height: info.height,
    view_count: info.view_count,
    like_count: info.like_count,
    language: info.language,
    categories: info.categories,
    tags: info.tags,
    availability: info.availability,
    age_limit: info.age_limit,
    is_live: isLive(info),
    thumbnail_url: info.thumbnail ?? info['thumbnails.-1.url'],
  };
}
