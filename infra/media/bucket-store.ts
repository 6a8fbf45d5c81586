import { createReadStream } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  S3Client,
  S3ServiceException,
} from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { SECOND } from '../../core/clock.ts';
import { contentTypeOf, type FileAnswer, type MediaStore } from './media-store.ts';

// A bucket knows no other kind, and a server may ignore a range that it does not know.
const ONE_RANGE = /^bytes=(\d+-\d*|-\d+)$/;

const dateOf = (text: string | undefined) => (Date.parse(text ?? '') ? new Date(text ?? '') : undefined);
const statusOf = (error: unknown) => (error instanceof S3ServiceException ? error.$metadata.httpStatusCode : undefined);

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
  const root = `s3://${Bucket}/${prefix}`;

  async function list(start: string, abortSignal: AbortSignal) {
    const listing = new ListObjectsV2Command({ Bucket, Prefix: prefix + start, Delimiter: '/' });
    const { Contents = [] } = await client.send(listing, { abortSignal });
    return Contents.map(({ Key = '', Size = 0 }) => {
      const path = Key.slice(prefix.length);
      return { path, ref: root + path, bytes: Size };
    });
  }

  /** The bucket itself judges the range and the conditions, except for If-Range, which it does not know. */
  async function read(
    Key: string,
    { method, headers }: IncomingMessage,
    abortSignal: AbortSignal,
  ): Promise<FileAnswer> {
    const head = (conditions = {}) =>
      client.send(new HeadObjectCommand({ Bucket, Key, ...conditions }), { abortSignal });
    const conditions = {
      IfMatch: headers['if-match'],
      IfNoneMatch: headers['if-none-match'],
      IfModifiedSince: dateOf(headers['if-modified-since']),
      IfUnmodifiedSince: dateOf(headers['if-unmodified-since']),
    };
    let Range = method === 'GET' ? ONE_RANGE.exec(headers.range ?? '')?.[0] : undefined;
    if (Range && headers['if-range']) {
      const { ETag, LastModified } = await head();
      if (headers['if-range'] !== ETag && headers['if-range'] !== LastModified?.toUTCString()) Range = undefined;
    }
    try {
      // Without a stream, the server would answer a HEAD with a length of 0.
      const object =
        method === 'HEAD'
          ? { ...(await head(conditions)), Body: Readable.from([]) }
          : await client.send(new GetObjectCommand({ Bucket, Key, Range, ...conditions }), { abortSignal });
      return {
        status: object.ContentRange ? 206 : 200,
        headers: {
          'accept-ranges': 'bytes',
          'content-length': object.ContentLength,
          'content-range': object.ContentRange,
          etag: object.ETag,
          'last-modified': object.LastModified?.toUTCString(),
        },
        // The SDK's type also covers browsers.
        body: object.Body as Readable | undefined,
      };
    } catch (error) {
      const status = statusOf(error);
      if (status === 416) return { status, headers: { 'content-range': `bytes */${(await head()).ContentLength}` } };
      if (status !== 304 && status !== 412) throw error;
      return { status, headers: { etag: (error as S3ServiceException).$response?.headers.etag } };
    }
  }

  return {
    async check(abortSignal) {
      const path = '.crawlbook-write-check';
      await list(path, abortSignal);
      await client.send(new PutObjectCommand({ Bucket, Key: prefix + path, Body: 'crawlbook' }), { abortSignal });
    },
    pathOf: (ref) => (ref.startsWith(root) ? ref.slice(root.length) : null),
    list,
    async put(path, file, signal) {
      // The signal breaks the stream, since `Upload.abort` returns before the parts on the server are discarded.
      const Body = createReadStream(file, { signal }).on('error', () => undefined);
      const params = { Bucket, Key: prefix + path, Body, ContentType: contentTypeOf(path) };
      try {
        await new Upload({ client, params }).done();
      } finally {
        Body.destroy();
      }
      return root + path;
    },
    read: (path, request, signal) =>
      read(prefix + path, request, signal).catch((error: Error) => {
        if (statusOf(error) === 404 && error.name !== 'NoSuchBucket') return null;
        throw error;
      }),
    async remove(path, abortSignal) {
      await client.send(new DeleteObjectCommand({ Bucket, Key: prefix + path }), { abortSignal });
    },
    close: () => client.destroy(),
  };
}
