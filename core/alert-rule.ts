// When an alert fires and when it recovers. No zod, so that the dashboard can state the same limits.
import type { BusinessDay } from './calendar.ts';
import type { Alert, AlertRule, Episode, Reading } from './contracts/subscriptions.ts';

/** The usual is the median of the same days in this many earlier weeks. */
export const USUAL_WEEKS = 4;
export const FEWEST_USUAL_WEEKS = 2;
/** A fall from a smaller count may well be chance. */
export const SMALLEST_USUAL_COUNT = 20;
/** So may a rate of fewer candidates. */
export const FEWEST_CANDIDATES_FOR_RATE = 100;

/** The measure over one period. It is null if some run did not report its stage. */
export interface Sample {
  value: number | null;
  run_count: number;
  candidate_count: number;
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

/**
 * `earlier` is oldest first. During an episode the usual stays what it was at the start: a lasting fall would
 * otherwise become the usual, and pass for a recovery.
 */
export function judgeAlert(rule: AlertRule, current: Sample, earlier: Sample[], episode: Episode | null): Reading {
  const isRate = rule.measure === 'ingest_rate';
  const isThin = (sample: Sample) => isRate && sample.candidate_count < FEWEST_CANDIDATES_FOR_RATE;
  const { value } = current;
  if (isThin(current)) return { verdict: 'too_few', value, usual: null };
  if (value === null) return { verdict: 'not_reported', value, usual: null };
  if (rule.type !== 'fall') {
    const isMet = rule.type === 'above' ? value > rule.threshold : value < rule.threshold;
    return { verdict: isMet ? 'met' : 'not_met', value, usual: null };
  }

  // Weeks before the first run say nothing of what is usual.
  const first = earlier.findIndex((sample) => sample.run_count > 0);
  const known = (first < 0 ? [] : earlier.slice(first)).flatMap((past) => (isThin(past) ? [] : (past.value ?? [])));
  const usual = episode?.usual ?? (known.length < FEWEST_USUAL_WEEKS ? null : median(known));
  if (usual === null) return { verdict: 'no_history', value, usual };
  if (isRate ? usual === 0 : usual < SMALLEST_USUAL_COUNT) return { verdict: 'too_few', value, usual };
  return { verdict: value * 100 <= usual * (100 - rule.percent) ? 'met' : 'not_met', value, usual };
}

/** A period that cannot be judged leaves an alert as it was. */
export function stateAfter(
  { verdict }: Reading,
  episode: Episode | null,
  through: BusinessDay,
): Pick<Alert, 'state' | 'since'> {
  if (episode) return { state: verdict === 'not_met' ? 'recovered' : 'firing', since: episode.since };
  return verdict === 'met' ? { state: 'firing', since: through } : { state: 'quiet', since: null };
}
