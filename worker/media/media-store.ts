import { createHash } from 'node:crypto';
import { extname } from 'node:path';

/** Where videos are kept. A reference is a `file:` or `s3:` URL, and becomes the candidate's `media_ref`. */
export interface MediaStore {
  /** Throws unless a file can be written. */
  check(signal: AbortSignal): Promise<void>;
  find(assetKey: string, signal: AbortSignal): Promise<string | null>;
  /** Stores the file whole or not at all, and may move it. */
  put(assetKey: string, file: string, signal: AbortSignal): Promise<string>;
  close(): void;
}

/**
 * A video's path up to its extension, such as `youtube/3f/VIDEO_ID.9a41c07e.`. The hash of its key spreads videos
 * over folders, and keeps apart ids that differ only in case, which are one name on macOS.
 */
export function stemOf(assetKey: string): string {
  const [platform, id] = assetKey.split(':');
  const hash = createHash('sha256').update(assetKey).digest('hex');
  return `${platform}/${hash.slice(0, 2)}/${id}.${hash.slice(2, 10)}.`;
}

export const extensionOf = (file: string): string =>
  /^\.([a-z\d]{1,8})$/.exec(extname(file).toLowerCase())?.[1] ?? 'bin';
