import { SAMPLE_COUNTS, type ConvergenceStep } from '../contracts/calibration.ts';
import { DEFAULT_JUDGE_SETTINGS, type JudgeSettings } from '../contracts/judgement.ts';
import { falseAlarmRate, FULL_SAMPLE, judgeAll, missRate, provenMisses, type Sample } from './evaluate.ts';
import { rateOf } from './statistics.ts';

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
