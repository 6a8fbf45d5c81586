import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { MediaStore } from '../infra/media/media-store.ts';
import { findVideoFiles, putVideoFile } from '../infra/media/video-files.ts';
import type { BanWatch } from './ban-watch.ts';
import { addStep, discardExtraction, needsDownload, type Video } from './candidates.ts';
import type { RunContext } from './context.ts';
import {
  CrawlError,
  Interruption,
  isRefusal,
  onStorage,
  toFailure,
  type Failure,
  type VideoFetcher,
} from './crawler.ts';
import { demandsOf, endsRun, fetchVideo, isSuspicious, LONGEST_FINAL_STREAK, LONGEST_STREAK } from './fetch-video.ts';
import { remember } from './remembered.ts';
import { storeThumbnail } from './store-thumbnail.ts';

/** Takes each video through `downloaded` and `asset_written`. When it throws, those not reached say why. */
export async function storeVideos(
  run: RunContext,
  videos: Video[],
  watch: BanWatch,
  onSaved: () => Promise<void>,
): Promise<void> {
  const { store, fetcher, signal, exclusive, logger } = run;
  if (!store || !fetcher) {
    for (const video of videos) passUnfetched(run, video, video.isInLibrary ? 'ALREADY_STORED' : 'METADATA_ONLY');
    return;
  }
  let streak: Failure[] = [];
  try {
    for (const video of videos) {
      signal.throwIfAborted();
      const outcome = await exclusive(video.assetKey, signal, async () =>
        (await isStored(run, store, video))
          ? passUnfetched(run, video, 'ALREADY_STORED')
          : save(run, store, fetcher, video),
      );
      if (outcome === 'saved') {
        streak = [];
        watch.served(video);
        await onSaved();
      } else if (outcome) {
        if (endsRun(outcome)) throw outcome;
        logger.warn({ url: video.url, code: outcome.code, reason: outcome.message }, 'Cannot download a video');
        if (outcome.code === 'TOO_LARGE') remember(run, video);
        if (outcome.code === 'NOT_FOUND') await watch.doubt(video, outcome);
        if (isSuspicious(outcome, video.facts)) streak.push(outcome);
        if (streak.length >= LONGEST_STREAK) throw outcome;
      }
    }
    await watch.finish();
    if (streak.length >= LONGEST_FINAL_STREAK) throw streak.at(-1);
  } catch (error) {
    for (const video of videos) rejectUnfinished(run, video, toFailure(error));
    throw error;
  }
}

const reasonOf = (failure: Failure) => (failure instanceof Interruption ? 'WORKER_STOPPED' : failure.code);

function rejectUnfinished(run: RunContext, video: Video, failure: Failure): void {
  const last = video.steps.at(-1);
  if (last?.result === 'reject' || last?.stage === 'asset_written') return;
  const stage = last?.stage === 'downloaded' ? 'asset_written' : 'downloaded';
  addStep(run, video, stage, { result: 'reject', reason_code: reasonOf(failure) });
}

function passUnfetched(run: RunContext, video: Video, reason_code: string): undefined {
  addStep(run, video, 'downloaded', { result: 'pass', reason_code });
  addStep(run, video, 'asset_written', { result: 'pass' });
}

async function isStored(run: RunContext, store: MediaStore, video: Video): Promise<boolean> {
  const { signal } = run;
  const { file, thumbnail } = await onStorage(signal, () => findVideoFiles(store, video.assetKey, signal));
  video.mediaRef ??= file?.ref ?? null;
  if (file?.ref === video.mediaRef) [video.mediaBytes, video.thumbnailRef] = [file.bytes, thumbnail?.ref];
  return !needsDownload(run, video);
}

async function save(
  run: RunContext,
  store: MediaStore,
  fetcher: VideoFetcher,
  video: Video,
): Promise<'saved' | Failure> {
  const { signal, settings, tempFolder } = run;
  const folder = await onStorage(signal, () => mkdtemp(join(tempFolder, 'video-')));
  const discard = () => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  try {
    const isExtracted = video.extractionFile !== undefined && existsSync(video.extractionFile);
    const download = async (limited: AbortSignal) => {
      // Each try gets an empty folder.
      await onStorage(signal, () => discard().then(() => mkdir(folder)));
      const file = await fetcher
        .download(video.url, folder, limited, demandsOf(run, video))
        .finally(() => discardExtraction(video));
      if ((await stat(file.path)).size === 0) throw new CrawlError('CRAWLER_ERROR', 'The downloaded file is empty.');
      return file;
    };
    const attempt = () => fetchVideo(run, settings.downloadTimeoutMs, download, video.extractionFile);
    let fetched = await attempt();
    // The addresses in the details expire, and may hold only for the IP address that asked for them.
    if (isExtracted && fetched.failure && isRefusal(fetched.failure) && fetched.retries === 0)
      fetched = await attempt();
    const retry_count = fetched.retries;
    if (fetched.failure) {
      addStep(run, video, 'downloaded', { result: 'reject', reason_code: reasonOf(fetched.failure), retry_count });
      return fetched.failure;
    }
    addStep(run, video, 'downloaded', { result: 'pass', retry_count });
    const { path, ...picture } = fetched.value;
    const { size } = await onStorage(signal, () => stat(path));
    video.mediaRef = await onStorage(signal, () => putVideoFile(store, video.assetKey, 'file', path, signal));
    video.mediaBytes = size;
    video.facts = { ...video.facts, ...picture };
    addStep(run, video, 'asset_written', { result: 'pass' });
    video.thumbnailRef = await storeThumbnail(run, store, fetcher, video, folder);
    return 'saved';
  } finally {
    await discard();
  }
}
