import type { Entry } from './candidates.ts';
import type { RunContext } from './context.ts';
import { CrawlError, isRefusal, type Failure } from './crawler.ts';
import { fetchVideo, isAboutTheVideo, LONGEST_FINAL_STREAK, mayBeOpenToAll } from './fetch-video.ts';

/** After so many doubtful failures in a row, the worker finds out whether it is banned. */
const LONGEST_DOUBT = 5;

export interface BanWatch {
  /** The platform has just answered for this video. */
  served(video: Entry): void;
  /** Takes a failure that a banned worker might get too. Throws if it is one too many, and not the video's own. */
  doubt(video: Entry, failure: Failure): Promise<void>;
  /** Throws if the last failures do not look like the videos' own. */
  finish(): Promise<void>;
}

/**
 * A removed video and a banned worker can get the same answer. They are told apart by asking again for a witness: a
 * video that is known to be readable. `listed` is the whole listing.
 */
export function watchForBan(run: RunContext, listed: Entry[]): BanWatch {
  const { fetcher, lastServed, settings } = run;
  const unreadable = new Set<string>();
  let servedInRun: string | undefined;
  let streak: { video: Entry; failure: Failure }[] = [];

  function ban(why: string, last: Failure): CrawlError {
    for (const { video } of streak) {
      const step = video.steps.at(-1);
      if (step?.result === 'reject') step.reason_code = 'RATE_LIMITED';
    }
    const failure = new CrawlError('RATE_LIMITED', `The platform seems to have banned this worker: ${why}`);
    return Object.assign(failure, { output: (last instanceof CrawlError && last.output) || last.message });
  }

  /** Throws on a ban. Returns the failures that no witness could explain. */
  async function settle(): Promise<Failure[]> {
    const failures = streak.map(({ failure }) => failure);
    const last = failures.at(-1);
    if (!last) return [];
    const isWordedAsBan = failures.every((failure) => failure instanceof CrawlError && failure.isWordedAsBan);
    const stored = listed.filter(({ isInLibrary, facts }) => isInLibrary && mayBeOpenToAll(facts));
    const witness = [servedInRun, lastServed.url, ...stored.map(({ url }) => url)].find(
      (url) => url && !unreadable.has(url),
    );
    if (witness && fetcher) {
      const { failure } = await fetchVideo(run, settings.detailsTimeoutMs, (signal) =>
        fetcher.details(witness, signal),
      );
      if (!failure) {
        streak = [];
        return [];
      }
      // It may itself have been removed since, and must not mislead the next run too.
      if (lastServed.url === witness) lastServed.url = undefined;
      unreadable.add(witness);
      const isRefusedAsBan = failure instanceof CrawlError && failure.isWordedAsBan;
      if (isRefusal(failure) && (witness === servedInRun || isRefusedAsBan)) {
        throw ban('a video that it could read before is now refused.', last);
      }
      if (!isAboutTheVideo(failure)) throw failure;
    }
    if (isWordedAsBan && failures.length >= LONGEST_FINAL_STREAK) {
      throw ban(`${failures.length} videos in a row were refused.`, last);
    }
    streak = [];
    return failures;
  }

  return {
    served({ url, facts }) {
      streak = [];
      if (mayBeOpenToAll(facts) && !facts.is_live) lastServed.url = servedInRun = url;
    },
    async doubt(video, failure) {
      unreadable.add(video.url);
      if (streak.push({ video, failure }) < LONGEST_DOUBT) return;
      if ((await settle()).length > 0) throw failure;
    },
    async finish() {
      const unexplained = await settle();
      const last = unexplained.at(-1);
      if (last && (unexplained.length >= LONGEST_FINAL_STREAK || !isRefusal(last))) throw last;
    },
  };
}
