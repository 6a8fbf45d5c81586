// Tells a platform that refuses the crawler from accounts that are private or deleted.
import { HOUR } from './clock.ts';
import { groupBy } from './collections.ts';

/** The error codes of an account that cannot be reached. */
export const UNREACHABLE = new Set<string | null>(['ACCESS_DENIED', 'NOT_FOUND']);

const FEWEST_REFUSED = 5;
/** The share of recent accounts that starts an episode, and the lower one that keeps it going. */
const STARTS_AT = 0.8;
const LASTS_FROM = 0.5;
/** Recent accounts are the latest 20, and all of the last hours: bad addresses that were imported together run in a row. */
const FEWEST_RECENT = 20;
const RECENT_FOR = 6 * HOUR;

/** How one task of an account ended. */
export interface AccountEnding {
  source_id: string;
  /** If not refused, it succeeded. */
  is_refused: boolean;
  /** Only an account's latest task speaks for it. An earlier success still tells when the crawler last worked. */
  is_latest: boolean;
  is_paused: boolean;
  /** Null when several workers tried it, so that its ending says nothing about any one of them. */
  worker_id: string | null;
  closed_at: string;
}

export interface Refusal {
  /** Null for every worker. */
  worker_ids: string[] | null;
  /** The refused accounts, which are not to blame. */
  accounts: AccountEnding[];
}

/** `endings` are one platform's, the latest task first. */
export function findRefusal(endings: AccountEnding[], isUnderWay: boolean): Refusal | null {
  const share = isUnderWay ? LASTS_FROM : STARTS_AT;
  const ofPlatform = refusedTogether(endings, share);
  if (ofPlatform.length > 0) return { worker_ids: null, accounts: ofPlatform };

  const ofOneWorker = endings.filter(({ worker_id }) => worker_id !== null);
  const accounts = [...groupBy(ofOneWorker, ({ worker_id }) => worker_id).values()].flatMap((ofWorker) =>
    refusedTogether(ofWorker, share),
  );
  const worker_ids = [...new Set(accounts.flatMap(({ worker_id }) => worker_id ?? []))].sort();
  return accounts.length > 0 ? { worker_ids, accounts } : null;
}

function refusedTogether(endings: AccountEnding[], share: number): AccountEnding[] {
  const lastSuccess = endings.findIndex(({ is_refused }) => !is_refused);
  const sinceSuccess = new Set(lastSuccess === -1 ? endings : endings.slice(0, lastSuccess));
  const since = Math.max(...endings.map(({ closed_at }) => Date.parse(closed_at))) - RECENT_FOR;
  const recent = endings
    // An account that was paused while others still worked is really gone.
    .filter((ending) => ending.is_latest && (!ending.is_paused || sinceSuccess.has(ending)))
    .filter(
      (ending, index) => index < FEWEST_RECENT || sinceSuccess.has(ending) || Date.parse(ending.closed_at) > since,
    );
  const refused = recent.filter(({ is_refused }) => is_refused);
  return refused.length >= FEWEST_REFUSED && refused.length >= share * recent.length ? refused : [];
}
