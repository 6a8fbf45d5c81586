import type { FitOutcome, GateLanguage } from '../contracts/calibration.ts';
import { DEFAULT_JUDGE_SETTINGS, type Thresholds } from '../contracts/judgement.ts';
import { FULL_SAMPLE, isFalseAlarm, isMiss, judgeAll, needsBrowser, provenMisses, type Sample } from './evaluate.ts';

/** On each side: domains that need a browser, and domains that do not. */
const FEWEST_TO_FIT = 20;
const RATIO_STEPS = Array.from({ length: 40 }, (_, step) => (step + 1) / 50);
/** In order of preference. */
const NEW_TEXT_FACTORS = [1, 0.5, 0.25, 2, 4];

interface Trial {
  thresholds: Thresholds;
  misses: number;
  falseAlarms: number;
  wrongVerdicts: number;
}

function hasEnoughLabels(samples: readonly Sample[]): boolean {
  const positives = samples.filter(needsBrowser).length;
  return Math.min(positives, samples.length - positives) >= FEWEST_TO_FIT;
}

/** Keeps those with the least of the first cost, then of the next. */
function best(trials: Trial[], ...costs: ((trial: Trial) => number)[]): Trial[] {
  return costs.reduce((left, cost) => {
    const least = Math.min(...left.map(cost));
    return left.filter((trial) => cost(trial) === least);
  }, trials);
}

const isLooser = (limits: Thresholds, defaults: Thresholds) =>
  limits.ssr_ratio > defaults.ssr_ratio || limits.new_text > defaults.new_text || limits.csr_ratio > defaults.csr_ratio;

/**
 * Of equally good ratios, in rising order: the default; if all are looser, the strictest;
 * if all are stricter, the middle one, which keeps a distance from the first miss.
 */
function chooseRatio(ratios: number[], usual: number): number {
  if (ratios.includes(usual)) return usual;
  const stricter = ratios.filter((ratio) => ratio < usual);
  return stricter[Math.floor((stricter.length - 1) / 2)] ?? ratios[0] ?? usual;
}

export function fitThresholds(
  language: GateLanguage,
  samples: readonly Sample[],
): { fit: FitOutcome; thresholds: Thresholds } {
  const defaults = DEFAULT_JUDGE_SETTINGS.thresholds[language];
  if (!hasEnoughLabels(samples)) return { fit: 'too_few_labels', thresholds: defaults };

  const proven = provenMisses(samples.filter(needsBrowser).length);
  const excessMisses = ({ misses }: Trial) => Math.max(0, misses - Math.max(0, proven));
  const lossCosts = [excessMisses, (trial: Trial) => trial.falseAlarms, (trial: Trial) => trial.misses];
  const tryAll = (candidates: Thresholds[]) =>
    candidates
      .map((thresholds) => tryOut(language, thresholds, samples))
      .filter(({ thresholds, misses }) => misses <= proven || !isLooser(thresholds, defaults));

  // First the line between ssr and the rest, which is where content is lost.
  const candidates = NEW_TEXT_FACTORS.flatMap((factor) =>
    RATIO_STEPS.filter((ratio) => ratio <= defaults.csr_ratio).map((ssr_ratio) => ({
      ...defaults,
      ssr_ratio,
      new_text: Math.round(defaults.new_text * factor),
    })),
  );
  const safest = best(tryAll(candidates), ...lossCosts).map((trial) => trial.thresholds);
  const new_text = safest[0]?.new_text ?? defaults.new_text;
  const ssrRatios = safest.filter((limits) => limits.new_text === new_text).map((limits) => limits.ssr_ratio);
  const line = { ...defaults, new_text, ssr_ratio: chooseRatio(ssrRatios, defaults.ssr_ratio) };

  // Then the line between csr and partial, which only sets a priority.
  const above = RATIO_STEPS.filter((ratio) => ratio >= line.ssr_ratio).map((csr_ratio) => ({ ...line, csr_ratio }));
  const sharpest = best(tryAll(above), ...lossCosts, (trial) => trial.wrongVerdicts);
  const csrRatios = sharpest.map((trial) => trial.thresholds.csr_ratio);
  const thresholds = { ...line, csr_ratio: chooseRatio(csrRatios, defaults.csr_ratio) };

  if (sharpest.some((trial) => excessMisses(trial) > 0)) return { fit: 'target_missed', thresholds };
  const isDefault = !isLooser(thresholds, defaults) && !isLooser(defaults, thresholds);
  return { fit: isDefault ? 'defaults_confirmed' : 'fitted', thresholds };
}

function tryOut(language: GateLanguage, thresholds: Thresholds, samples: readonly Sample[]): Trial {
  const judged = judgeAll(samples, {
    ...DEFAULT_JUDGE_SETTINGS,
    thresholds: { ...DEFAULT_JUDGE_SETTINGS.thresholds, [language]: thresholds },
    page_sample_count: FULL_SAMPLE,
  });
  return {
    thresholds,
    misses: judged.filter(isMiss).length,
    falseAlarms: judged.filter(isFalseAlarm).length,
    wrongVerdicts: judged.filter(({ label, verdict }) => label !== verdict).length,
  };
}
