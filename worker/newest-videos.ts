// Which videos to take from an account's lists, each of which has its newest first.
import type { VideoFacts } from '../core/business-rules/video-facts.ts';
import { CatchUpTracker, type CatchUp } from '../core/catch-up.ts';
import type { LeasedTask } from '../core/contracts/tasks.ts';
import { assetKeyOf } from '../core/platforms/index.ts';
import type { Listing } from './crawler.ts';

const keyOf = ({ url }: VideoFacts): string => assetKeyOf(url) ?? url;

const distinct = (videos: VideoFacts[]): VideoFacts[] => {
  const seen = new Set<string>();
  return videos.filter((video) => !seen.has(keyOf(video)) && seen.add(keyOf(video)));
};

/** Takes from each list in turn, so that a long back catalogue does not crowd out new shorts. */
export function interleave(lists: VideoFacts[][]): VideoFacts[] {
  const longest = Math.max(0, ...lists.map((list) => list.length));
  return distinct(Array.from({ length: longest }, (_, place) => lists.flatMap((list) => list[place] ?? [])).flat());
}

export interface Reach extends CatchUp {
  limit: number;
  /** So many are taken even if they are known, to be judged again. */
  fewest: number;
}

export const reachOf = ({ should_relist }: LeasedTask, limit: number, catchUp: CatchUp): Reach => ({
  ...catchUp,
  limit,
  fewest: should_relist ? limit : 0,
});

/** One list of an account, as far as it has been read. */
export class NewestVideos {
  readonly read: VideoFacts[] = [];
  private readonly tracker: CatchUpTracker;

  constructor(
    private readonly reach: Reach,
    listCount = 1,
  ) {
    this.tracker = new CatchUpTracker(reach, listCount);
  }

  add(video: VideoFacts): void {
    this.read.push(video);
    this.tracker.add(this.reach.known.has(keyOf(video)));
  }

  get isEnough(): boolean {
    return this.tracker.isDone && this.read.length >= this.reach.fewest;
  }

  get caughtUp(): VideoFacts[] {
    return this.read.slice(0, this.tracker.depth);
  }
}

export function takeNewest(lists: NewestVideos[], { known, cap, fewest }: Reach): Listing {
  const relisted = interleave(lists.map(({ read }) => read)).slice(0, fewest);
  const videos = distinct([...relisted, ...interleave(lists.map(({ caughtUp }) => caughtUp))]);
  return { videos: videos.slice(0, cap), isCapped: videos.slice(cap).some((video) => !known.has(keyOf(video))) };
}
