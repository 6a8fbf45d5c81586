import { GATE_LANGUAGES, type Calibration } from '../contracts/calibration.ts';
import { DEFAULT_JUDGE_SETTINGS, type JudgeSettings } from '../contracts/judgement.ts';
import { decide } from '../judge/index.ts';
import { convergenceOf, leastSampleCount } from './convergence.ts';
import { distributionOf, skeletonRatesOf } from './describe.ts';
import { evaluateHeldOut, FULL_SAMPLE, type Sample } from './evaluate.ts';
import { fitThresholds } from './fit.ts';
import { splitDomains } from './split.ts';

/** The judge holds such a domain against another language's thresholds, so it is no evidence for those of its own. */
function isInOtherLanguage({ pages, language }: Sample): boolean {
  const found = decide(pages, { ...DEFAULT_JUDGE_SETTINGS, page_sample_count: FULL_SAMPLE }).language;
  return found !== null && found !== language;
}

/** Every setting comes from the fitting part alone, and the held-out part is judged only once all are fixed. */
export function calibrate(samples: readonly Sample[], seed: number, now: Date): Calibration {
  const { fitting, heldOut } = splitDomains(samples, seed);
  const usable = fitting.filter((sample) => sample.is_reachable && !isInOtherLanguage(sample));

  const fits = GATE_LANGUAGES.map((language) => {
    const evidence = usable.filter((sample) => sample.language === language);
    return { language, evidence, ...fitThresholds(language, evidence) };
  });
  const fitted = structuredClone(DEFAULT_JUDGE_SETTINGS);
  for (const { language, thresholds } of fits) fitted.thresholds[language] = thresholds;

  const results = fits.map(({ evidence, ...result }) => {
    const convergence = convergenceOf(evidence, fitted);
    const least_sample_count = result.fit === 'too_few_labels' ? null : leastSampleCount(convergence);
    return { ...result, fitting_count: evidence.length, convergence, least_sample_count };
  });
  const counts = results.map((result) => result.least_sample_count ?? DEFAULT_JUDGE_SETTINGS.page_sample_count);
  const settings: JudgeSettings = { ...fitted, page_sample_count: Math.max(...counts) };

  const languages = results.map((result) => {
    const isOwn = (sample: Sample) => sample.language === result.language;
    const own = samples.filter(isOwn);
    return {
      ...result,
      domain_count: own.length,
      human_count: own.filter((sample) => sample.labelled_by === 'human').length,
      unreachable_domains: own.filter((sample) => !sample.is_reachable).map((sample) => sample.domain),
      other_language_count: own.filter(isInOtherLanguage).length,
      distribution: distributionOf(own, settings),
      held_out: evaluateHeldOut(heldOut.filter(isOwn), settings),
      skeleton: skeletonRatesOf(own),
    };
  });
  return { version: 1, created_at: now.toISOString(), seed, settings, languages };
}
