import type { IncomingMessage } from 'node:http';
import { extname } from 'node:path';
import type { Readable } from 'node:stream';

export interface StoredFile {
  /** From the store's root, with slashes. */
  path: string;
  /** A `file:` or `s3:` URL, which a report gives as `media_ref` or `thumbnail_ref`. */
  ref: string;
  bytes: number;
}

/** The answer to a GET or a HEAD, which may be a range, a 304, a 412 or a 416. It has no content type. */
export interface FileAnswer {
  status: number;
  headers: Record<string, string | number | undefined>;
  body?: Readable | undefined;
}

/** A folder or a bucket, which workers fill and the server reads. */
export interface MediaStore {
  /** Gets ready for writing, and throws unless a file can be written. */
  check(signal: AbortSignal): Promise<void>;
  /** Null unless the reference is to a place in this store. */
  pathOf(ref: string): string | null;
  /** The files of one folder whose paths begin so. */
  list(prefix: string, signal: AbortSignal): Promise<StoredFile[]>;
  /** Stores the file whole or not at all, and may move it. Gives its reference. */
  put(path: string, file: string, signal: AbortSignal): Promise<string>;
  /** Null if there is no such file. The signal limits only the wait for the answer to begin. */
  read(path: string, request: IncomingMessage, signal: AbortSignal): Promise<FileAnswer | null>;
  /** A file that is already gone is no error. */
  remove(path: string, signal: AbortSignal): Promise<void>;
  close(): void;
}

/** Has no step that is empty, hidden or upward, nor anything that a second decoding would turn into one. */
export const isPlainPath = (path: string): boolean =>
  Buffer.byteLength(path) <= 800 && path.split('/').every((name) => !/^(\.|$)|[\\\p{Cc}]|%(2e|2f|5c)/iu.test(name));

export const extensionOf = (file: string): string =>
  /^\.([a-z\d]{1,8})$/.exec(extname(file).toLowerCase())?.[1] ?? 'bin';

// No type here can hold a script, as HTML and SVG can.
const CONTENT_TYPES = new Map(
  Object.entries({
    mp4: 'video/mp4',
    m4v: 'video/mp4',
    webm: 'video/webm',
    mkv: 'video/x-matroska',
    mov: 'video/quicktime',
    ogv: 'video/ogg',
    '3gp': 'video/3gpp',
    flv: 'video/x-flv',
    avi: 'video/x-msvideo',
    m4a: 'audio/mp4',
    mp3: 'audio/mpeg',
    aac: 'audio/aac',
    ogg: 'audio/ogg',
    opus: 'audio/ogg',
    wav: 'audio/wav',
    flac: 'audio/flac',
    jpg: 'image/jpeg',
    jpeg: 'image/jpeg',
    png: 'image/png',
    webp: 'image/webp',
    gif: 'image/gif',
    avif: 'image/avif',
  }),
);

/** Undefined unless the name is that of a video, a sound or a raster image. */
export const contentTypeOf = (path: string): string | undefined => CONTENT_TYPES.get(extensionOf(path));
