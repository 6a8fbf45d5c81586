import { createReadStream } from 'node:fs';
import { ListObjectsV2Command, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { SECOND } from '../../core/clock.ts';
import { extensionOf, stemOf, type MediaStore } from './media-store.ts';

const CONTENT_TYPES: Record<string, string> = {
  mp4: 'video/mp4',
  webm: 'video/webm',
  mkv: 'video/x-matroska',
  mov: 'video/quicktime',
};

export interface BucketSettings {
  endpoint: string;
  region: string;
  bucket: string;
  /** Empty, or ending in a slash. */
  prefix: string;
  accessKeyId: string;
  secretAccessKey: string;
  isPathStyle: boolean;
}

export function openBucketStore(settings: BucketSettings): MediaStore {
  const { endpoint, region, bucket: Bucket, prefix, accessKeyId, secretAccessKey, isPathStyle } = settings;
  // The SDK is held at a release for Node 20, and its notice about later ones would break the JSON log.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const client = new S3Client({
    endpoint,
    region,
    credentials: { accessKeyId, secretAccessKey },
    forcePathStyle: isPathStyle,
    // Left unset, these follow the machine's AWS settings, and the mode `auto` asks the instance metadata address.
    defaultsMode: 'standard',
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
    // Not every compatible server knows the newer checksums. The signature covers each body's SHA-256.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    requestHandler: { connectionTimeout: 10 * SECOND, socketTimeout: 60 * SECOND },
  });
  const referenceTo = (key: string) => `s3://${Bucket}/${key}`;

  async function firstKey(Prefix: string, abortSignal: AbortSignal): Promise<string | undefined> {
    const { Contents } = await client.send(new ListObjectsV2Command({ Bucket, Prefix, MaxKeys: 1 }), { abortSignal });
    return Contents?.[0]?.Key;
  }

  return {
    async check(abortSignal) {
      const Key = `${prefix}.crawlbook-write-check`;
      await firstKey(Key, abortSignal);
      await client.send(new PutObjectCommand({ Bucket, Key, Body: 'crawlbook' }), { abortSignal });
    },
    async find(assetKey, signal) {
      const key = await firstKey(prefix + stemOf(assetKey), signal);
      return key ? referenceTo(key) : null;
    },
    async put(assetKey, file, signal) {
      const extension = extensionOf(file);
      const Key = prefix + stemOf(assetKey) + extension;
      // The signal breaks the stream, since `Upload.abort` returns before the parts on the server are discarded.
      const Body = createReadStream(file, { signal }).on('error', () => undefined);
      try {
        await new Upload({ client, params: { Bucket, Key, Body, ContentType: CONTENT_TYPES[extension] } }).done();
      } finally {
        Body.destroy();
      }
      return referenceTo(Key);
    },
    close: () => client.destroy(),
  };
}
