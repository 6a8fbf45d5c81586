import {
  HISTOGRAM_BINS,
  LABELS,
  MISS_RATE_LIMIT,
  SAMPLE_COUNTS,
  type ConvergenceStep,
  type HeldOut,
  type Rate,
  type RatioDistribution,
  type SkeletonRate,
} from '../contracts/calibration.ts';
import { DEFAULT_JUDGE_SETTINGS, SKELETON_FEATURES, type JudgeSettings, type Verdict } from '../contracts/judgement.ts';
import { decide } from '../judge/decide.ts';
import { FULL_SAMPLE, type Sample } from './measures.ts';

/** The chance of at most `count` events in `total` trials. Terms are built as logarithms, as they underflow otherwise. */
function binomialAtMost(count: number, total: number, chance: number): number {
  let logTerm = total * Math.log1p(-chance);
  let sum = Math.exp(logTerm);
  for (let events = 1; events <= count; events++) {
    logTerm += Math.log(((total - events + 1) / events) * (chance / (1 - chance)));
    sum += Math.exp(logTerm);
  }
  return sum;
}

/** Clopper-Pearson: the highest true rate at which so few events still have the chance `risk`. */
function upperBound(count: number, total: number, risk: number): number {
  if (count >= total) return 1;
  let [low, high] = [0, 1];
  while (high - low > 1e-10) {
    const middle = (low + high) / 2;
    if (binomialAtMost(count, total, middle) > risk) low = middle;
    else high = middle;
  }
  return high;
}

/** With its exact two-sided 95% interval. */
export function rateOf(count: number, total: number): Rate {
  return {
    count,
    total,
    rate: total === 0 ? null : count / total,
    low: 1 - upperBound(total - count, total, 0.025),
    high: upperBound(count, total, 0.025),
  };
}

const rateAmong = <Item>(items: readonly Item[], isEvent: (item: Item) => boolean): Rate =>
  rateOf(items.filter(isEvent).length, items.length);

/** Interpolates between neighbours, as spreadsheets do. Takes values in rising order. */
export function quantile(sorted: readonly number[], share: number): number | null {
  const position = (sorted.length - 1) * share;
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below === undefined || above === undefined ? null : below + (above - below) * (position % 1);
}

type Judged = Sample & { verdict: Verdict };

export const judgeAll = (samples: readonly Sample[], settings: JudgeSettings): Judged[] =>
  samples.map((sample) => ({ verdict: decide(sample.pages, settings).verdict, ...sample }));

export const needsBrowser = ({ label }: Sample): boolean => label !== 'ssr';
const getsBrowser = ({ verdict }: Judged) => verdict === 'csr' || verdict === 'partial';
export const isMiss = (domain: Judged): boolean => needsBrowser(domain) && !getsBrowser(domain);
export const isFalseAlarm = (domain: Judged): boolean => !needsBrowser(domain) && getsBrowser(domain);

export const missRate = (judged: Judged[]): Rate => rateAmong(judged.filter(needsBrowser), isMiss);

/** An unreachable domain cannot raise an alarm, so counting it would flatter the rate. */
export const falseAlarmRate = (judged: Judged[]): Rate =>
  rateAmong(
    judged.filter((domain) => domain.is_reachable && !needsBrowser(domain)),
    isFalseAlarm,
  );

/** The most misses among `total` that still show, with 95% confidence, a rate under the limit. -1 below 59 domains. */
export function provenMisses(total: number): number {
  let misses = -1;
  while (upperBound(misses + 1, total, 0.05) < MISS_RATE_LIMIT) misses++;
  return misses;
}

export function evaluateHeldOut(samples: readonly Sample[], settings: JudgeSettings): HeldOut {
  const judged = judgeAll(samples, settings);
  return {
    domain_count: judged.length,
    miss_rate: missRate(judged),
    reachable_miss_rate: missRate(judged.filter((domain) => domain.is_reachable)),
    human_miss_rate: missRate(judged.filter((domain) => domain.labelled_by === 'human')),
    false_alarm_rate: falseAlarmRate(judged),
    mistakes: [...judged.filter(isMiss), ...judged.filter(isFalseAlarm)].map(({ domain, label, verdict }) => ({
      domain,
      label,
      verdict,
    })),
  };
}

const binOf = (ratio: number) => Math.min(HISTOGRAM_BINS - 1, Math.floor(ratio * HISTOGRAM_BINS));

export function distributionOf(samples: readonly Sample[], settings: JudgeSettings): RatioDistribution[] {
  return LABELS.map((label) => {
    const domains = samples.filter((sample) => sample.label === label);
    const ratios = domains.flatMap(({ pages }) => decide(pages, settings).ratio ?? []).sort((a, b) => a - b);
    return {
      label,
      domain_count: domains.length,
      measured_count: ratios.length,
      histogram: Array.from({ length: HISTOGRAM_BINS }, (_, bin) => ratios.filter((r) => binOf(r) === bin).length),
      p5: quantile(ratios, 0.05),
      median: quantile(ratios, 0.5),
      p95: quantile(ratios, 0.95),
    };
  });
}

export function skeletonRatesOf(samples: readonly Sample[]): SkeletonRate[] {
  const reachable = samples.filter((sample) => sample.is_reachable);
  const [positives, negatives] = [reachable.filter(needsBrowser), reachable.filter((sample) => !needsBrowser(sample))];
  return [...SKELETON_FEATURES, 'any' as const].map((feature) => {
    const showsIt = ({ pages }: Sample) =>
      pages.some((page) => page.skeleton_features.some((found) => feature === 'any' || found === feature));
    return { feature, hit_rate: rateAmong(positives, showsIt), false_hit_rate: rateAmong(negatives, showsIt) };
  });
}

const ENOUGH_AGREEMENT = 0.95;

export function convergenceOf(samples: readonly Sample[], settings: JudgeSettings): ConvergenceStep[] {
  const judgeWith = (page_sample_count: number) => judgeAll(samples, { ...settings, page_sample_count });
  const final = judgeWith(FULL_SAMPLE);
  return SAMPLE_COUNTS.map((sample_count) => {
    const judged = judgeWith(sample_count);
    return {
      sample_count,
      agreement: rateOf(judged.filter(({ verdict }, index) => verdict === final[index]?.verdict).length, judged.length),
      miss_rate: missRate(judged),
      false_alarm_rate: falseAlarmRate(judged),
    };
  });
}

/** The least count from which on all are sufficient. One below the default needs proof, as a looser threshold does. */
export function leastSampleCount(steps: ConvergenceStep[]): number {
  const finalMisses = steps.at(-1)?.miss_rate.count ?? 0;
  function isSufficient({ sample_count, agreement, miss_rate }: ConvergenceStep): boolean {
    if ((agreement.rate ?? 0) < ENOUGH_AGREEMENT) return false;
    if (miss_rate.count <= provenMisses(miss_rate.total)) return true;
    return sample_count >= DEFAULT_JUDGE_SETTINGS.page_sample_count && miss_rate.count <= finalMisses;
  }
  return steps[steps.findLastIndex((step) => !isSufficient(step)) + 1]?.sample_count ?? FULL_SAMPLE;
}
