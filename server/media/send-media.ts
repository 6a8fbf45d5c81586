import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import { blockStatesOf } from '../../catalog/blocks/read-blocks.ts';
import { SECOND } from '../../core/clock.ts';
import type { LibraryVideo } from '../../core/contracts/library.ts';
import { AppError, messageOf } from '../../core/errors.ts';
import { SAMPLE_THUMBNAIL_REF } from '../../core/media.ts';
import { contentTypeOf, type FileAnswer, type MediaStore } from '../../infra/media/media-store.ts';
import { locate, type FileKind } from '../../infra/media/video-files.ts';
import type { ApiContext } from '../api/context.ts';
import { drawSampleThumbnail } from '../demo/thumbnail.ts';

const STORE_LIMIT_MS = 10 * SECOND;

// For a file that is opened in a tab of its own. The browser's player there loads it again, with the cookie.
const FILE_POLICY = "default-src 'none'; media-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'";

type VideoRefs = Pick<LibraryVideo, 'asset_key' | 'author_id' | 'media_ref' | 'thumbnail_ref'>;

const REFS = `
  SELECT asset_key, author_id, media_ref, thumbnail_ref FROM library_video FINAL
  WHERE asset_key = {assetKey: String}`;

/** Answers with the stored file or thumbnail that a video's record names. */
export async function sendMedia(
  { db, clickhouse, media }: ApiContext,
  reply: FastifyReply,
  assetKey: string,
  kind: FileKind,
): Promise<FastifyReply> {
  const [video] = await clickhouse.query<VideoRefs>(REFS, { assetKey });
  if (!video) throw new AppError('not_found', 'NOT_IN_LIBRARY', `No counted run has written ${assetKey}.`);
  // Asks Postgres, since the warehouse hears of a block a moment later.
  const [block] = await blockStatesOf(db, [video]);
  if (block?.is_blocked) {
    throw new AppError('not_found', 'VIDEO_BLOCKED', 'This video is blocked, so its files are not served.');
  }
  // A browser asks again each time, so a block holds for what it has cached too.
  const send = (type: string, { status, headers, body }: FileAnswer) => {
    reply.status(status).headers({ 'cache-control': 'private, no-cache', 'content-security-policy': FILE_POLICY });
    reply.header('cross-origin-resource-policy', 'same-origin');
    for (const [name, value] of Object.entries(headers)) if (value !== undefined) reply.header(name, value);
    return (status < 300 ? reply.type(type) : reply).send(body);
  };

  const ref = kind === 'file' ? video.media_ref : video.thumbnail_ref;
  if (kind === 'thumbnail' && ref === SAMPLE_THUMBNAIL_REF) {
    return send('image/svg+xml', { status: 200, headers: {}, body: Readable.from(drawSampleThumbnail(assetKey)) });
  }
  if (!ref) throw new AppError('not_found', 'MEDIA_NOT_STORED', `No report says where this video's ${kind} is.`);
  if (!media) throw new AppError('not_found', 'NO_MEDIA_STORE', 'This server has no media store (CRAWLBOOK_MEDIA).');
  const path = locate(media, assetKey, ref);
  if (path === null) {
    const message = `The ${kind} is not in this server's media store (CRAWLBOOK_MEDIA), or is another video's.`;
    throw new AppError('not_found', 'MEDIA_OUTSIDE_STORE', message);
  }
  const type = contentTypeOf(path);
  if (!type || type.startsWith('image/') !== (kind === 'thumbnail')) {
    const expected = kind === 'file' ? 'a video or a sound' : 'a raster image';
    throw new AppError('not_found', 'MEDIA_TYPE_NOT_SERVED', `The ${kind}'s name is not that of ${expected}.`);
  }
  const answer = await readInTime(media, path, reply);
  if (!answer) throw new AppError('not_found', 'MEDIA_MISSING', `The ${kind} is missing from the media store.`);
  return send(type, answer);
}

async function readInTime(store: MediaStore, path: string, { request }: FastifyReply): Promise<FileAnswer | null> {
  // Not AbortSignal.timeout, which would also cut off a long download.
  const waiting = new AbortController();
  const timer = setTimeout(() => waiting.abort(), STORE_LIMIT_MS);
  try {
    return await store.read(path, request.raw, waiting.signal);
  } catch (error) {
    // The reason names hosts and paths.
    request.log.warn({ path, reason: messageOf(error) }, 'Cannot read from the media store');
    const message = "The media store cannot be read. The server's log says why.";
    throw new AppError('unavailable', 'MEDIA_STORE_UNAVAILABLE', message);
  } finally {
    clearTimeout(timer);
  }
}
