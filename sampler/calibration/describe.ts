import { HISTOGRAM_BINS, LABELS, type RatioDistribution, type SkeletonRate } from '../contracts/calibration.ts';
import { SKELETON_FEATURES, type JudgeSettings } from '../contracts/judgement.ts';
import { decide } from '../judge/index.ts';
import { needsBrowser, type Sample } from './evaluate.ts';
import { quantile, rateAmong } from './statistics.ts';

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
