import { CrawlbookError, type AssetCheck } from '../client/index.ts';
import { addStep, type Entry, type Video } from './candidates.ts';
import type { RunContext } from './context.ts';
import { backoffMs, pause } from './waiting.ts';

// Keeps a request well under the API's 1 MB.
const URLS_PER_CHECK = 1000;

const isVideo = (entry: Entry): entry is Video => entry.assetKey !== null;

/** Gives each entry its `canonicalized` step, and returns the videos that are new to the source. */
export async function canonicalize(run: RunContext, entries: Entry[]): Promise<Video[]> {
  const reject = (entry: Entry, reason_code: string) =>
    addStep(run, entry, 'canonicalized', { result: 'reject', reason_code });

  const distinct = new Map<string, Video>();
  for (const entry of entries) {
    if (!isVideo(entry)) reject(entry, 'NO_CONTENT_URL');
    else if (distinct.has(entry.assetKey)) reject(entry, 'DUPLICATE_IN_RUN');
    else distinct.set(entry.assetKey, entry);
  }

  const videos = [...distinct.values()];
  const checks: AssetCheck[] = [];
  for (let start = 0; start < videos.length; start += URLS_PER_CHECK) {
    checks.push(...(await checkPatiently(run, videos.slice(start, start + URLS_PER_CHECK))));
  }
  return videos.filter((video, index) => {
    const check = checks[index];
    video.isInLibrary = check?.in_library ?? false;
    video.mediaRef = check?.media_ref ?? null;
    if (check?.written_by_source) reject(video, 'ALREADY_WRITTEN');
    else addStep(run, video, 'canonicalized', { result: 'pass' });
    return !check?.written_by_source;
  });
}

/** The listing cost requests to the platform, so it is kept for as long as the server is away. */
async function checkPatiently({ client, task, signal, settings, logger }: RunContext, videos: Video[]) {
  const urls = videos.map(({ url }) => url);
  for (let failures = 1; ; failures++) {
    try {
      return await client.check(task.run_id, urls, { signal });
    } catch (error) {
      if (!(error instanceof CrawlbookError && error.isRetryable)) throw error;
      logger.warn({ reason: error.message }, 'Cannot check the listing against the library yet');
      await pause(backoffMs(settings.retryMs, failures, error), signal);
    }
  }
}
