// What a source's recorded runs say about when its videos appeared.
import { catchUpCapOf } from '../../core/catch-up.ts';
import { DAY } from '../../core/clock.ts';
import { sumOf } from '../../core/collections.ts';
import type { LeftOutReason } from '../../core/contracts/what-if.ts';
import { ONE_OFF, type SchedulePeriod } from '../../core/vocabulary.ts';

export interface RecordedRun {
  at: number;
  hasSucceeded: boolean;
  /** The period that it was scheduled under. Null when it had no lease, as in a backfill. */
  period: SchedulePeriod | null;
  listed: number;
  /** Turned down by the business rules. */
  rejected: number;
  /** New to the source and passed by the rules. Of a run that did not succeed, only what it wrote. */
  passed: number;
  ingested: number;
}

/** All that the model knows of one source. Times are in milliseconds. */
export interface SourceHistory {
  sourceId: string;
  /** Those in the range, oldest first. */
  runs: RecordedRun[];
  /** Its last successful run before the range. */
  previousRunAt: number | null;
  /** Its period after the last of `runs`. */
  finalPeriod: SchedulePeriod;
  isAccount: boolean;
  isLocked: boolean;
  /** False when a successful run did not say how many videos passed the rules. */
  hasPassCounts: boolean;
}

/** A listing also holds repeats and links that are no videos, so it is full a little before every entry is new. */
const SHARE_NEW_WHEN_FULL = 0.9;

/** The time up to one successful run from the one before, and what appeared in it. */
interface Interval {
  from: number;
  to: number;
  passed: number;
  ingested: number;
  /** From then until `to` the source was due and did not run. */
  pausedFrom: number | null;
}

export interface Timeline {
  seed: string;
  /** The first successful run in the range. It was planned before other thresholds could apply, so it is kept. */
  opening: { at: number; period: SchedulePeriod; passed: number; ingested: number };
  intervals: Interval[];
  /** From the last run, at the rate before it, until the range ends or the source fails to run again. */
  tail: Interval;
  /** The published limit, under which it was recorded. */
  listingLimit: number;
  /** Its listings go on until they reach known videos, so the cap bounds them and the limit does not. */
  catchesUp: boolean;
  /** The share of a listing that passes the rules. */
  passShare: number;
  opensWithBacklog: boolean;
  hasFullListing: boolean;
}

export interface Bounds {
  listingLimit: number;
  /** The end of the range, or now if that is earlier. */
  endsAt: number;
}

export function timelineOf(history: SourceHistory, { listingLimit, endsAt }: Bounds): Timeline | LeftOutReason {
  const { sourceId, runs, previousRunAt, finalPeriod } = history;
  if (finalPeriod === ONE_OFF || runs.some(({ period }) => period === ONE_OFF)) return 'ONE_OFF';
  if (history.isLocked) return 'PERIOD_LOCKED';
  if (!history.hasPassCounts) return 'NOT_REPORTED';

  const all = intervalsOf(runs, previousRunAt);
  const [first, ...intervals] = all;
  const last = all.at(-1);
  const latestRate = all.findLast(({ from, to }) => to - from >= DAY);
  if (!first || !last || !latestRate) return 'TOO_FEW_RUNS';

  const successes = runs.filter(({ hasSucceeded }) => hasSucceeded);
  const period = successes.find((run) => run.period !== null)?.period ?? finalPeriod;
  const tailEnd = Math.max(last.to + 1, Math.min(endsAt, last.to + finalPeriod * DAY));
  const scale = (tailEnd - last.to) / (latestRate.to - latestRate.from);
  const [passed, ingested] = [latestRate.passed * scale, latestRate.ingested * scale];
  const later = successes.slice(previousRunAt === null ? 1 : 0);
  // A crawler of one's own may cut an account's listing at the limit, which shows in full listings of just that length.
  const isCut = later.some((run) => run.listed === listingLimit && isFull(run, listingLimit));
  const catchesUp = history.isAccount && (!isCut || later.some(({ listed }) => listed > listingLimit));
  return {
    seed: sourceId,
    opening: { at: first.to, period, passed: first.passed, ingested: first.ingested },
    intervals,
    tail: { from: last.to, to: tailEnd, passed, ingested, pausedFrom: null },
    listingLimit,
    catchesUp,
    passShare: passShareOf(successes),
    opensWithBacklog: previousRunAt === null,
    hasFullListing: later.some((run) => isFull(run, catchesUp ? catchUpCapOf(listingLimit) : listingLimit)),
  };
}

/** What a failed run wrote goes to the next success. An interval with no run before it has no length or rate. */
function intervalsOf(runs: RecordedRun[], previousRunAt: number | null): Interval[] {
  const intervals: Interval[] = [];
  let from = previousRunAt;
  let lastTriedAt = Infinity;
  let pausedFrom: number | null = null;
  let passed = 0;
  let ingested = 0;
  for (const run of runs) {
    const dueAt = run.period === null ? Infinity : lastTriedAt + run.period * DAY;
    if (run.at - dueAt >= DAY) pausedFrom ??= dueAt;
    lastTriedAt = run.at;
    passed += run.passed;
    ingested += run.ingested;
    if (!run.hasSucceeded) continue;
    intervals.push({ from: from ?? run.at, to: run.at, passed, ingested, pausedFrom });
    from = run.at;
    pausedFrom = null;
    passed = ingested = 0;
  }
  return intervals;
}

/** A rejected video is judged again in every listing that shows it, so the share is of the listing and not of the new. */
function passShareOf(runs: RecordedRun[]): number {
  const listed = sumOf(runs, (run) => run.listed);
  return listed === 0 ? 1 : 1 - sumOf(runs, (run) => run.rejected) / listed;
}

const isFull = ({ listed, rejected, passed }: RecordedRun, listingLimit: number): boolean =>
  listed >= listingLimit && passed > 0 && passed >= SHARE_NEW_WHEN_FULL * (listed - rejected);
