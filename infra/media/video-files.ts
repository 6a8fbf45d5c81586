// Which files of a store are a video's.
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { extensionOf, isPlainPath, type MediaStore, type StoredFile } from './media-store.ts';

export type FileKind = 'file' | 'thumbnail';

// Without a dot first, since workers of earlier versions take whatever follows the stem and a dot for the video.
const SUFFIXES: Record<FileKind, string> = { file: '.', thumbnail: '-thumbnail.' };
const IN_LAYOUT = /(?:^|\/)(([a-z]+\/[\da-f]{2}\/[\w-]+\.[\da-f]{8})(?:-thumbnail)?\.[a-z\d]{1,8})$/;

/**
 * What the paths of a video's files begin with, such as `youtube/3f/VIDEO_ID.9a41c07e`. The hash of its key spreads
 * videos over folders, and keeps apart ids that differ only in case, which are one name on macOS.
 */
function stemOf(assetKey: string): string {
  const [, platform, id] = /^([a-z]+):([\w-]+)$/.exec(assetKey) ?? [];
  if (!id) throw new Error(`${assetKey} is not an asset key.`);
  const hash = createHash('sha256').update(assetKey).digest('hex');
  return `${platform}/${hash.slice(0, 2)}/${id}.${hash.slice(2, 10)}`;
}

export const putVideoFile = (store: MediaStore, assetKey: string, kind: FileKind, file: string, signal: AbortSignal) =>
  store.put(stemOf(assetKey) + SUFFIXES[kind] + extensionOf(file), file, signal);

export async function findVideoFiles(
  store: MediaStore,
  assetKey: string,
  signal: AbortSignal,
): Promise<Record<FileKind, StoredFile | undefined>> {
  const stem = stemOf(assetKey);
  const files = await store.list(stem, signal);
  const find = (kind: FileKind) => files.find(({ path }) => path.startsWith(stem + SUFFIXES[kind]));
  return { file: find('file'), thumbnail: find('thumbnail') };
}

/**
 * Where in the store to look for a file that a report of this video names. Null if it is elsewhere, or another
 * video's. What a worker named is looked for under that name, so a store can be moved, or mounted at another path.
 */
export function locate(store: MediaStore, assetKey: string, ref: string): string | null {
  const [, workersPath, stem] = IN_LAYOUT.exec(ref) ?? [];
  if (workersPath && stem === stemOf(assetKey)) return workersPath;
  const path = store.pathOf(ref);
  return path !== null && isPlainPath(path) && !IN_LAYOUT.test(path) ? path : null;
}

export interface OwnFiles {
  /** The video's files that are in the store. */
  files: StoredFile[];
  /** Of the given references, those to such a file, or to one that is gone from the store. */
  ownRefs: string[];
  /** The others: outside the store, or not named after this video. */
  otherRefs: string[];
}

/**
 * What a takedown may delete: what workers stored for a video, and those of `refs` that are in the store and have its
 * asset key as their name. A report can name any file, so its word alone deletes nothing.
 */
export async function findOwnFiles(
  store: MediaStore,
  assetKey: string,
  refs: string[],
  signal: AbortSignal,
): Promise<OwnFiles> {
  const stem = stemOf(assetKey);
  const starts = [assetKey, encodeURIComponent(assetKey)].map((name) => `${name}.`);
  const isOwn = (path: string) =>
    IN_LAYOUT.exec(path)?.[2] === stem || starts.some((start) => basename(path).startsWith(start));

  const named = [...new Set(refs)].map((ref) => ({ ref, path: locate(store, assetKey, ref) }));
  const own = named.flatMap(({ ref, path }) => (path !== null && isOwn(path) ? [{ ref, path }] : []));
  const found = new Map<string, StoredFile>();
  for (const prefix of [stem, ...own.map(({ path }) => path).filter((path) => !path.startsWith(stem))]) {
    for (const file of await store.list(prefix, signal)) if (isOwn(file.path)) found.set(file.path, file);
  }

  // A worker's name under another root, with no such file here, is some other store's file.
  const ownRefs = own.filter(({ ref, path }) => found.has(path) || store.pathOf(ref) === path).map(({ ref }) => ref);
  const otherRefs = named.map(({ ref }) => ref).filter((ref) => !ownRefs.includes(ref));
  return { files: [...found.values()], ownRefs, otherRefs };
}
