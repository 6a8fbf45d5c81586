import { MISS_RATE_LIMIT, type HeldOut, type Rate } from '../contracts/calibration.ts';
import type { JudgeSettings, Verdict } from '../contracts/judgement.ts';
import { decide } from '../judge/index.ts';
import type { LabelledDomain } from './labels.ts';
import type { Measures } from './measure-store.ts';
import { rateAmong, upperBound } from './statistics.ts';

export const FULL_SAMPLE = 10;

export type Sample = LabelledDomain & Measures;
export type Judged = Sample & { verdict: Verdict };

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
