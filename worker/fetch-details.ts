import type { VideoFacts } from '../core/business-rules/video-facts.ts';
import type { Entry, Video } from './candidates.ts';
import type { RunContext } from './context.ts';
import { CrawlError, type VideoFetcher } from './crawler.ts';
import { isRefusal, type Failure } from './failures.ts';
import {
  endsRun,
  fetchVideo,
  isAboutTheVideo,
  isSuspicious,
  LONGEST_FINAL_STREAK,
  LONGEST_STREAK,
  mayBeOpenToAll,
  type Fetched,
} from './fetch-video.ts';

export interface DetailsReader {
  /** A failure that it returns is the video's own. One that it throws fails the run. */
  read(video: Video): Promise<Fetched<VideoFacts>>;
  /** Throws if the last failures look like a block. */
  finish(): Promise<void>;
}

/**
 * A private video and a blocked worker can get the same answer, and only one of them is low yield. They are told apart
 * by asking again for a witness: a video that is known to be readable.
 */
export function createDetailsReader(run: RunContext, fetcher: VideoFetcher, listed: Entry[]): DetailsReader {
  const details = ({ url }: Entry) =>
    fetchVideo(run, run.settings.detailsTimeoutMs, (signal) => fetcher.details(url, signal));
  const unreadable = new Set<Entry>();
  let lastRead: Entry | undefined;
  let streak: Failure[] = [];

  async function ruleOutBlock(): Promise<void> {
    const last = streak.at(-1);
    if (!last) return;
    const witness =
      lastRead ?? listed.find((entry) => entry.isInLibrary && mayBeOpenToAll(entry.facts) && !unreadable.has(entry));
    const answer = witness && (await details(witness));
    if (answer?.failure?.code === 'ACCESS_DENIED' && witness === lastRead) {
      throw new CrawlError('RATE_LIMITED', `A video that this run could read is now refused. ${last.message}`);
    }
    if (answer?.failure && !isAboutTheVideo(answer.failure)) throw answer.failure;
    const isCleared = answer && !answer.failure;
    if (!isCleared && (streak.length >= LONGEST_FINAL_STREAK || !isRefusal(last))) throw last;
    streak = [];
  }

  return {
    async read(video) {
      const fetched = await details(video);
      const { failure } = fetched;
      if (!failure) {
        lastRead = video;
        streak = [];
        return fetched;
      }
      // These say nothing about the video, so the run's yield is unknown.
      if (endsRun(failure) || failure.code === 'TIMEOUT' || failure.code === 'NETWORK_ERROR') throw failure;
      unreadable.add(video);
      // A blocked session can be told that every video is unavailable, which would read as low yield.
      if (failure.code === 'NOT_FOUND' || isSuspicious(failure, video.facts)) streak.push(failure);
      if (streak.length >= LONGEST_STREAK) await ruleOutBlock();
      return fetched;
    },
    finish: ruleOutBlock,
  };
}
