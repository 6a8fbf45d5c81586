// When the listing of an account stops. The worker and the simulated year both go by this.

/** The most videos that one listing of an account takes, unless `listing_limit` is higher. */
export const CATCH_UP_CAP = 2000;
/** TikTok and Instagram let an account pin this many older videos above its newest. */
const MOST_PINNED = 3;
/** So many known videos in a row are neither pinned ones nor a stream that was moved up. */
export const KNOWN_STREAK = 5;

/** What a later run of an account goes by. */
export interface CatchUp {
  /** The asset keys that earlier successes listed. */
  known: ReadonlySet<string>;
  cap: number;
}

export const catchUpCapOf = (listingLimit: number): number => Math.max(CATCH_UP_CAP, listingLimit);

/** Follows one list of an account, newest first, until what is left of it is old. */
export class CatchUpTracker {
  /** How many videos to keep from the top of the list. The known ones show that the platform did answer. */
  depth = 0;
  isDone = false;
  private streak = 0;
  private hasMetKnown = false;
  private readonly pinnedPlaces: number;

  /** A first run shares `limit` among the account's `listCount` lists. */
  constructor(
    private readonly bounds: { limit: number; cap: number },
    listCount = 1,
  ) {
    // Under a tiny limit every known video is in these places, and to overlook them would list the whole backlog.
    this.pinnedPlaces = bounds.limit / listCount >= KNOWN_STREAK ? MOST_PINNED : 0;
  }

  add(isKnown: boolean): void {
    if (this.isDone) return;
    this.depth++;
    this.streak = isKnown ? this.streak + 1 : 0;
    this.hasMetKnown ||= isKnown && this.depth > this.pinnedPlaces;
    // Too few known videos are left for a streak, and what follows them is the backlog.
    const isPastKnown = this.hasMetKnown && !isKnown && this.depth >= this.bounds.limit;
    // One over the cap, which shows whether anything was cut off.
    this.isDone = this.streak >= KNOWN_STREAK || isPastKnown || this.depth > this.bounds.cap;
  }
}

/** A channel's tabs are first read together, to the end of their first page. One that needs more is read again alone. */
export const FIRST_PAGE_SIZE = 30;
