import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { AssetCheck } from '../client/index.ts';
import { knownVideoFields } from '../core/video-fields.ts';
import { askPatiently } from './ask-patiently.ts';
import { addStep, needsDownload, type Entry, type Video } from './candidates.ts';
import type { RunContext } from './context.ts';

// Keeps a request well under the API's 1 MB.
const URLS_PER_CHECK = 1000;

const isVideo = (entry: Entry): entry is Video => entry.assetKey !== null;

const reject = (run: RunContext, entry: Entry, reason_code: string) =>
  addStep(run, entry, 'canonicalized', { result: 'reject', reason_code });

/** Gives each entry its `canonicalized` step, and returns the videos that are new to the source and not blocked. */
export async function canonicalize(run: RunContext, entries: Entry[]): Promise<Video[]> {
  const distinct = new Map<string, Video>();
  for (const entry of entries) {
    if (!isVideo(entry)) reject(run, entry, 'NO_CONTENT_URL');
    else if (distinct.has(entry.assetKey)) reject(run, entry, 'DUPLICATE_IN_RUN');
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
    video.needsAuthor = check?.needs_author ?? false;
    video.rejection = check?.rejection;
    if (needsDownload(run, video)) video.extractionFile = join(run.tempFolder, `extraction-${randomUUID()}.json`);
    const refusal = check?.is_blocked ? 'BLOCKED' : check?.written_by_source && 'ALREADY_WRITTEN';
    if (refusal) reject(run, video, refusal);
    else addStep(run, video, 'canonicalized', { result: 'pass' });
    return !refusal;
  });
}

/** For a video whose details named its author. If that author is blocked, its pass becomes a rejection. */
export async function rejectIfBlocked(run: RunContext, video: Video): Promise<boolean> {
  const [check] = await checkPatiently(run, [video]);
  if (!check?.is_blocked) return false;
  video.steps = [];
  reject(run, video, 'BLOCKED');
  return true;
}

function checkPatiently(run: RunContext, videos: Video[]) {
  const { client, task, signal } = run;
  const asked = videos.map(({ url, facts }) => ({ url, author_id: knownVideoFields(facts).author_id }));
  return askPatiently(run, 'Cannot check the listing against the library yet', () =>
    client.check(task.run_id, asked, { signal }),
  );
}
