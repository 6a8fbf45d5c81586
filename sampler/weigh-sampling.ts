import { DAY, HOUR } from '../core/clock.ts';
import type { Verdict } from './contracts/judgement.ts';
import type { DomainRule, RatioEntry, SamplingEffect } from './contracts/sampler.ts';

export const RECHECK_PERIOD_MS = 30 * DAY;
const RESAMPLE_DELAYS_MS = [HOUR, 6 * HOUR, DAY];
const SECOND_LOOK_MS = DAY;
/** Longer than a deployment or a maintenance page lasts. */
const CONFIRMATION_GAP_MS = 12 * HOUR;
const LARGE_DRIFT = 0.3;

export interface Weighing {
  effect: SamplingEffect;
  drift: number | null;
  failureCount: number;
  nextCheckInMs: number;
}

/**
 * What a sampling does to a rule. A change to `csr` or `partial` counts at once. One to `ssr` needs a second sampling.
 * Null stands for a judge that kept crashing, which replaces no verdict but `unknown`.
 */
export function weighSampling(
  rule: Pick<DomainRule, 'base_verdict' | 'failure_count' | 'overrule'> | undefined,
  history: RatioEntry[],
  found: { verdict: Verdict; ratio: number | null } | null,
  now: Date,
): Weighing {
  const standing = rule?.base_verdict;
  const agreement = standing === undefined ? 'set' : standing === found?.verdict ? 'confirmed' : 'changed';

  if (!found || found.verdict === 'unknown') {
    const failureCount = (rule?.failure_count ?? 0) + 1;
    const delay = RESAMPLE_DELAYS_MS[failureCount - 1];
    const isGivenUp = found !== null && delay === undefined && !rule?.overrule;
    const isDecided = standing !== undefined && standing !== 'unknown';
    const effect = isDecided ? 'ignored' : isGivenUp ? 'exported' : agreement;
    return { effect, drift: null, failureCount, nextCheckInMs: delay ?? RECHECK_PERIOD_MS };
  }

  const { verdict, ratio } = found;
  const drift = driftOf(ratio, history);
  const isHeld = verdict === 'ssr' && (standing === 'csr' || standing === 'partial') && !confirmsSsr(history, now);
  const isUnsettled = isHeld || (agreement === 'confirmed' && Math.abs(drift ?? 0) >= LARGE_DRIFT);
  const nextCheckInMs = isUnsettled ? SECOND_LOOK_MS : RECHECK_PERIOD_MS;
  return { effect: isHeld ? 'held' : agreement, drift, failureCount: 0, nextCheckInMs };
}

/** Whether every sampling that succeeded has said `ssr` for long enough. */
function confirmsSsr(history: RatioEntry[], now: Date): boolean {
  for (const { verdict, sampled_at } of history.filter((entry) => entry.verdict !== 'unknown')) {
    if (verdict !== 'ssr') return false;
    if (now.getTime() - Date.parse(sampled_at) >= CONFIRMATION_GAP_MS) return true;
  }
  return false;
}

function driftOf(ratio: number | null, history: RatioEntry[]): number | null {
  const ratios = history.flatMap((entry) => entry.ratio ?? []).sort((a, b) => a - b);
  const [lower, upper] = [ratios[(ratios.length - 1) >> 1], ratios[ratios.length >> 1]];
  return ratio === null || lower === undefined || upper === undefined ? null : ratio - (lower + upper) / 2;
}
