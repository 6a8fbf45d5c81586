import { posix } from 'node:path';
import { requireBlocks } from '../../catalog/blocks/read-blocks.ts';
import { recordDeletedFiles } from '../../catalog/blocks/write-blocks.ts';
import { MINUTE } from '../../core/clock.ts';
import { VIDEOS_PER_DELETION, type FileDeletion, type FileDeletionRequest } from '../../core/contracts/blocks.ts';
import { AppError, messageOf } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import type { MediaStore } from '../../infra/media/media-store.ts';
import { findOwnFiles, locate } from '../../infra/media/video-files.ts';
import { filesInLibrary, readStoredRefs, videosUnder } from '../../warehouse/read/blocked-videos.ts';
import { refreshMirrors } from '../../warehouse/write/mirror.ts';
import type { ApiContext } from '../api/context.ts';

const STORE_LIMIT_MS = MINUTE;

/** Each call deletes the files of the next videos that these blocks cover, in the order of their keys. */
export async function deleteBlockedFiles(
  context: ApiContext,
  actor: Actor,
  { block_ids, cursor = '', dry_run }: FileDeletionRequest,
): Promise<FileDeletion> {
  const blocks = await requireBlocks(context.db, block_ids);
  await refreshMirrors(context);
  const limit = dry_run ? 0 : VIDEOS_PER_DELETION;
  const { keys, video_count } = await videosUnder(context, blocks, { after: cursor, limit });
  if (dry_run) return { dry_run, video_count, deleted: [], shared: [], outside: [], cursor: null };

  const files = await deleteFilesOf(context, actor, await readStoredRefs(context, keys));
  await refreshMirrors(context);
  return {
    dry_run,
    video_count: keys.length,
    ...files,
    cursor: video_count > keys.length ? (keys.at(-1) ?? null) : null,
  };
}

type Outcome = Pick<FileDeletion, 'deleted' | 'shared' | 'outside'>;

/** The user is told to delete what is outside, so that must not be another video's file. */
const sortKept = (refs: string[], inUse: Set<string>) => ({
  shared: refs.filter((ref) => inUse.has(ref)),
  outside: refs.filter((ref) => !inUse.has(ref)),
});

async function deleteFilesOf(context: ApiContext, actor: Actor, refs: Map<string, string[]>): Promise<Outcome> {
  const { media } = context;
  if (!media) {
    const named = [...refs.values()].flat();
    return { deleted: [], ...sortKept(named, await filesInLibrary(context, named)) };
  }
  const videos = [];
  for (const [assetKey, named] of refs) {
    videos.push({ assetKey, ...(await onStore(context, (signal) => findOwnFiles(media, assetKey, named, signal))) });
  }
  // Each of these names holds its video's id, so the name is enough, however a report spelt the way to it.
  const names = videos.flatMap(({ files }) => files.map(({ path }) => posix.basename(path)));
  const others = videos.flatMap(({ otherRefs }) => otherRefs);
  const inUse = await filesInLibrary(context, [...names, ...others]);
  const isShared = (path: string | null) => path !== null && inUse.has(posix.basename(path));

  const outcome: Outcome = { deleted: [], ...sortKept(others, inUse) };
  for (const { assetKey, files, ownRefs } of videos) {
    const doomed = files.filter(({ path }) => !isShared(path));
    await onStore(context, (signal) => removeAll(media, doomed, signal));
    const deleted = doomed.map(({ ref }) => ref);
    const goneRefs = ownRefs.filter((ref) => !isShared(locate(media, assetKey, ref)));
    await recordDeletedFiles(context, actor, { asset_key: assetKey, deleted, goneRefs });
    outcome.deleted.push(...deleted);
    outcome.shared.push(...files.filter(({ path }) => isShared(path)).map(({ ref }) => ref));
  }
  return outcome;
}

async function removeAll(media: MediaStore, files: { path: string }[], signal: AbortSignal): Promise<void> {
  for (const { path } of files) await media.remove(path, signal);
}

async function onStore<Result>(
  { logger }: ApiContext,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  try {
    return await work(AbortSignal.timeout(STORE_LIMIT_MS));
  } catch (error) {
    // The reason names hosts and paths.
    logger.warn({ reason: messageOf(error) }, 'Cannot delete from the media store');
    const message = "Files cannot be deleted from the media store. The server's log says why. It is safe to try again.";
    throw new AppError('unavailable', 'FILES_NOT_DELETED', message);
  }
}
