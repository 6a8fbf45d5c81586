// Tells a broken crawler from barren sources. An empty listing is evidence in the measure that it is unusual for its
// source, and evidence adds up until some run lists a video. These functions change the objects that they are given.
import { DAY, HOUR } from './clock.ts';
import { SOURCE_TYPES, type SourceType } from './vocabulary.ts';

/** By the sources' own rates, so many empty listings in a row come once in e^16, or 9 million, times. */
const ENOUGH_EVIDENCE = 16;
/** A source that is empty nine times in ten says nothing. */
const LEAST_EVIDENCE = 0.1;
export const FEWEST_SILENT_SOURCES = 12;
/** One result is not enough: a block that lets a few runs through would start and end an episode all day. */
export const RESULTS_TO_RELEASE = 3;
/** The evidence of a source that is empty less than one time in five. Its empty listing starts that count over. */
const TELLING_EVIDENCE = Math.log(5);
/** What each later listing leaves of an earlier one's weight. */
const MEMORY = 0.9;
/** Added to every history, so that a short one counts for less: 20 sources that listed once are enough evidence. */
const ASSUMED_EMPTY_LISTINGS = 0.8;
/** How long a result speaks for the state of its worker and its platform. */
const RESULT_IS_RECENT_FOR = HOUR;
const MOST_CAUTION = 4;
const WORKER_GONE_AFTER = 2 * DAY;
/** Longer than the slowest period. */
const SOURCES_GONE_AFTER = 31 * DAY;

/** A source's listings so far. Older ones weigh less. */
export interface ListingHistory {
  listing_weight: number;
  empty_listing_weight: number;
}

/** One run's listing. Times are in milliseconds. */
export interface Listing {
  source_id: string;
  source_type: SourceType;
  worker_id: string;
  is_empty: boolean;
  leased_at: number;
  at: number;
}

/** Some of a platform's empty runs, from the one with the number `first_run` on. */
export interface Stretch {
  /** Null for every worker. */
  worker_id: string | null;
  source_types: SourceType[];
  first_run: number;
}

interface Watched extends Stretch {
  first_leased_at: number;
  first_at: number;
  last_at: number;
}

/** Empty listings with no result between them. */
interface Streak extends Watched {
  evidence: number;
  /** Each source gives evidence once. */
  witnesses: Pick<Listing, 'source_id' | 'source_type' | 'worker_id'>[];
}

export interface Episode extends Watched {
  held_at: number;
  /** Empty runs of sources that usually list videos. */
  silent_runs: Record<SourceType, number>;
  results_in_a_row: Record<SourceType, number>;
}

/** What is remembered of one platform. It is plain JSON. */
export interface Watch {
  /** Empty runs are numbered from 1. */
  last_empty_run: number;
  last_result: Pick<Listing, 'worker_id' | 'at'> | null;
  /** Recent results, and the evidence that they refuted for their own worker and type of source. Older ones weigh less. */
  refuted: { results: number; evidence: number };
  streaks: Streak[];
  episodes: Episode[];
}

export type Ending = 'results_returned' | 'no_more_runs' | 'guard_off';

/** A hold begins or ends for the `runs` up to `last_run`. Where that does not begin or end its episode, it is partial. */
export type Turn = { episode: Episode; runs: Stretch; last_run: number; at: number; is_partial: boolean } & (
  { kind: 'hold' } | { kind: 'release'; ending: Ending }
);

export const newWatch = (): Watch => ({
  last_empty_run: 0,
  last_result: null,
  refuted: { results: 0, evidence: 0 },
  streaks: [],
  episodes: [],
});

export function learn(history: ListingHistory, isEmpty: boolean): void {
  history.listing_weight = history.listing_weight * MEMORY + 1;
  history.empty_listing_weight = history.empty_listing_weight * MEMORY + Number(isEmpty);
}

/** How surprising an empty listing is, as −ln of its chance. It is 0 for a source that has never listed a video. */
const evidenceOf = ({ listing_weight, empty_listing_weight }: ListingHistory): number =>
  Math.log((listing_weight + ASSUMED_EMPTY_LISTINGS) / (empty_listing_weight + ASSUMED_EMPTY_LISTINGS));

const covers = ({ worker_id, source_types }: Stretch, listing: Listing): boolean =>
  (worker_id === null || worker_id === listing.worker_id) && source_types.includes(listing.source_type);

const isOf = (streak: Streak, worker: string | null, types: SourceType[]): boolean =>
  streak.worker_id === worker && streak.source_types.join() === types.join();

/** Takes a platform's listings in order. A held run must not move the ladder, and its source learns nothing from it. */
export function observe(watch: Watch, listing: Listing, history: ListingHistory): { isHeld: boolean; turns: Turn[] } {
  const turns = listing.is_empty ? noteEmpty(watch, listing, evidenceOf(history)) : noteResult(watch, listing);
  const isHeld = listing.is_empty && watch.episodes.some((episode) => covers(episode, listing));
  if (!isHeld) learn(history, listing.is_empty);
  return { isHeld, turns };
}

function noteEmpty(watch: Watch, listing: Listing, evidence: number): Turn[] {
  const { source_id, source_type, worker_id, at } = listing;
  watch.last_empty_run++;
  const episodes = watch.episodes.filter((episode) => covers(episode, listing));
  for (const episode of episodes) {
    episode.last_at = at;
    if (evidence >= LEAST_EVIDENCE) episode.silent_runs[source_type]++;
    if (evidence >= TELLING_EVIDENCE) episode.results_in_a_row[source_type] = 0;
  }
  // A run that an episode explains is no evidence of another.
  if (episodes.length > 0 || evidence < LEAST_EVIDENCE) return [];

  const streaks = streaksOf(watch, listing);
  for (const streak of streaks) {
    streak.last_at = at;
    if (streak.witnesses.some((witness) => witness.source_id === source_id)) continue;
    streak.witnesses.push({ source_id, source_type, worker_id });
    streak.evidence += evidence;
  }
  const proven = streaks.filter(
    (streak) => streak.evidence >= evidenceNeeded(watch, streak) && streak.witnesses.length >= FEWEST_SILENT_SOURCES,
  );
  const [widest] = proven;
  if (!widest) return [];
  // A broken worker fails fast, so its reports can come in a row while the others are busy.
  const isAnotherWell = hasRecentResult(watch, widest.first_at) && watch.last_result?.worker_id !== worker_id;
  const ofWorker = isAnotherWell ? proven.find((streak) => streak.worker_id !== null) : undefined;
  return [hold(watch, ofWorker ?? widest, listing)];
}

const hasRecentResult = ({ last_result }: Watch, at: number): boolean =>
  last_result !== null && at - last_result.at < RESULT_IS_RECENT_FOR;

/**
 * Where the sources' rates are right, a result refutes at most 1 of evidence on average. More means that they promise
 * too much, as those of a new package of quiet topics do, whose first runs listed a backlog.
 */
function evidenceNeeded(watch: Watch, streak: Streak): number {
  if (!hasRecentResult(watch, streak.first_at)) return ENOUGH_EVIDENCE;
  const { evidence, results } = watch.refuted;
  return ENOUGH_EVIDENCE * Math.min(MOST_CAUTION, Math.max(1, evidence / results));
}

/** Those that a listing belongs to, widest first: searches can break while accounts work, and so can one worker. */
function streaksOf(watch: Watch, { source_type, worker_id, leased_at, at }: Listing): Streak[] {
  return [null, worker_id].flatMap((worker) =>
    [[...SOURCE_TYPES], [source_type]].map((source_types) => {
      const found = watch.streaks.find((streak) => isOf(streak, worker, source_types));
      if (found) return found;
      const start = { first_run: watch.last_empty_run, first_leased_at: leased_at, first_at: at, last_at: at };
      const streak = { worker_id: worker, source_types, ...start, evidence: 0, witnesses: [] };
      watch.streaks.push(streak);
      return streak;
    }),
  );
}

function hold(watch: Watch, { evidence, witnesses, ...runs }: Streak, listing: Listing): Turn {
  const isInside = (streak: Streak) =>
    runs.worker_id === null && streak.source_types.some((type) => runs.source_types.includes(type));
  watch.streaks = watch.streaks.filter((streak) => !covers(streak, listing) && !isInside(streak));

  const open = watch.episodes.find(({ worker_id }) => worker_id === runs.worker_id);
  const episode = open ?? {
    ...runs,
    held_at: listing.at,
    silent_runs: { query: 0, account: 0 },
    results_in_a_row: { query: 0, account: 0 },
  };
  if (open) open.source_types = [...SOURCE_TYPES];
  else watch.episodes.push(episode);
  episode.results_in_a_row[listing.source_type] = 0;
  for (const { source_type } of witnesses) episode.silent_runs[source_type]++;
  const turn = { runs, last_run: watch.last_empty_run, at: listing.at, is_partial: open !== undefined };
  return { kind: 'hold', episode: { ...episode }, ...turn };
}

function noteResult(watch: Watch, listing: Listing): Turn[] {
  const { source_type, worker_id, leased_at, at } = listing;
  // A run that was under way before the silence may have made its listing in better times.
  const isRefuted = (episode: Episode) => covers(episode, listing) && leased_at >= episode.first_leased_at;
  const hasLapsed = (watched: Watched) =>
    at - watched.last_at > (watched.worker_id === null ? SOURCES_GONE_AFTER : WORKER_GONE_AFTER);
  const own = watch.streaks.find((streak) => isOf(streak, worker_id, [source_type]));
  const kept = hasRecentResult(watch, at) ? MEMORY : 0;
  watch.refuted = {
    results: watch.refuted.results * kept + 1,
    evidence: watch.refuted.evidence * kept + (own?.evidence ?? 0),
  };
  watch.last_result = { worker_id, at };
  watch.streaks = watch.streaks.filter((streak) => !covers(streak, listing) && !hasLapsed(streak));

  return watch.episodes.flatMap((episode) => {
    if (!isRefuted(episode)) {
      return hasLapsed(episode) ? release(watch, episode, episode.source_types, 'no_more_runs', at) : [];
    }
    episode.last_at = at;
    if (++episode.results_in_a_row[source_type] < RESULTS_TO_RELEASE) return [];
    // The other type of source stays held only if it has been silent on its own account.
    const released = episode.source_types.filter(
      (type) => type === source_type || episode.silent_runs[type] < FEWEST_SILENT_SOURCES,
    );
    return release(watch, episode, released, 'results_returned', at);
  });
}

function release(watch: Watch, episode: Episode, source_types: SourceType[], ending: Ending, at: number): Turn {
  const stillHeld = episode.source_types.filter((type) => !source_types.includes(type));
  const is_partial = stillHeld.length > 0;
  if (is_partial) episode.source_types = stillHeld;
  else watch.episodes = watch.episodes.filter((other) => other !== episode);
  const runs = { worker_id: episode.worker_id, source_types, first_run: episode.first_run };
  return { kind: 'release', ending, episode: { ...episode }, runs, last_run: watch.last_empty_run, at, is_partial };
}

export function stopWatching(watch: Watch, at: number): Turn[] {
  watch.streaks = [];
  return watch.episodes.map((episode) => release(watch, episode, episode.source_types, 'guard_off', at));
}

/** No turn to come can concern an empty run before this one. */
export const oldestRunOfInterest = ({ streaks, episodes, last_empty_run }: Watch): number =>
  Math.min(last_empty_run + 1, ...[...streaks, ...episodes].map(({ first_run }) => first_run));
