// Where media is kept. The server and the worker read the same settings.
import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { Clock } from '../../core/clock.ts';
import type { BucketSettings } from '../../infra/media/bucket-store.ts';
import type { MediaStore } from '../../infra/media/media-store.ts';
import { httpUrl, matching, onOrOff, override, readVariables } from '../../infra/settings.ts';

export type MediaPlace = { folder: string } | BucketSettings;

const placeSchema = z.object({
  CRAWLBOOK_MEDIA: matching(
    /^(?![a-z][\w+.-]*:\/\/)|^s3:\/\/[a-z\d][a-z\d.-]{1,62}(\/[\w./-]{0,200})?$/i,
    'a folder, s3://bucket/prefix or none',
  ).optional(),
});

const forBucket = { error: 'must be set when media goes to a bucket' };
const bucketSchema = z.object({
  CRAWLBOOK_S3_ENDPOINT: z.string(forBucket).pipe(httpUrl('https://host:port')),
  CRAWLBOOK_S3_ACCESS_KEY_ID: z.string(forBucket),
  CRAWLBOOK_S3_SECRET_ACCESS_KEY: z.string(forBucket),
  CRAWLBOOK_S3_REGION: matching(/^[\w-]+$/, 'like us-east-1').default('us-east-1'),
  CRAWLBOOK_S3_PATH_STYLE: onOrOff.default(true),
});

/** Null for `none`. */
export function readMediaPlace(env: NodeJS.ProcessEnv, dataDir: string, flag?: string): MediaPlace | null {
  const { CRAWLBOOK_MEDIA: place = join(dataDir, 'media') } = readVariables(placeSchema, env, [
    override('--media', 'CRAWLBOOK_MEDIA', flag),
  ]);
  if (place.toLowerCase() === 'none') return null;
  if (!/^s3:\/\//i.test(place)) return { folder: resolve(place) };
  const [, bucket = '', ...folders] = place.split('/').filter(Boolean);
  const given = readVariables(bucketSchema, env);
  return {
    bucket,
    prefix: folders.map((name) => `${name}/`).join(''),
    endpoint: given.CRAWLBOOK_S3_ENDPOINT,
    region: given.CRAWLBOOK_S3_REGION,
    accessKeyId: given.CRAWLBOOK_S3_ACCESS_KEY_ID,
    secretAccessKey: given.CRAWLBOOK_S3_SECRET_ACCESS_KEY,
    isPathStyle: given.CRAWLBOOK_S3_PATH_STYLE,
  };
}

/** Asks nothing of the store yet, and loads only the code for its kind. */
export const openMediaStore = async (place: MediaPlace, clock: Clock): Promise<MediaStore> =>
  'folder' in place
    ? (await import('../../infra/media/folder-store.ts')).openFolderStore(place.folder, clock)
    : (await import('../../infra/media/bucket-store.ts')).openBucketStore(place);
