import { createHash } from 'node:crypto';
import { getDomain } from 'tldts';
import { groupBy } from '../../core/collections.ts';
import { GATE_LANGUAGES, type Calibration, type FitOutcome, type GateLanguage } from '../contracts/calibration.ts';
import { DEFAULT_JUDGE_SETTINGS, type JudgeSettings, type Thresholds } from '../contracts/judgement.ts';
import { decide } from '../judge/decide.ts';
import {
  convergenceOf,
  distributionOf,
  evaluateHeldOut,
  isFalseAlarm,
  isMiss,
  judgeAll,
  leastSampleCount,
  needsBrowser,
  provenMisses,
  skeletonRatesOf,
} from './evaluate.ts';
import type { LabelledDomain } from './labels.ts';
import { FULL_SAMPLE, type Sample } from './measures.ts';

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

const FITTING_SHARE = 0.6;

const siteOf = ({ domain }: LabelledDomain) => getDomain(domain, { allowPrivateDomains: true }) ?? domain;
const stratumOf = ({ language, label, labelled_by }: LabelledDomain) => `${language} ${label} ${labelled_by}`;

/**
 * Divides each language, label and kind of labeller in the same proportion, whatever the order of the rows.
 * Hosts of one registrable domain often share a build, so they stay together, across languages too.
 */
export function splitDomains<Domain extends LabelledDomain>(
  domains: readonly Domain[],
  seed: number,
): { fitting: Domain[]; heldOut: Domain[] } {
  const sites = [...groupBy(domains, siteOf)]
    .map(([site, hosts]) => ({ hosts, tieBreak: createHash('sha256').update(`${seed} ${site}`).digest('hex') }))
    // Large sites go first, so that the small ones can even out the shares.
    .sort((one, other) => other.hosts.length - one.hosts.length || (one.tieBreak < other.tieBreak ? -1 : 1));

  const [fitting, heldOut]: [Domain[], Domain[]] = [[], []];
  const owedToFitting = new Map<string, number>();
  for (const { hosts } of sites) {
    const strata = [...groupBy(hosts, stratumOf)]
      .sort(([one], [other]) => (one < other ? -1 : 1))
      .map(([stratum, { length }]) => ({
        stratum,
        length,
        owed: (owedToFitting.get(stratum) ?? 0) + length * FITTING_SHARE,
      }));
    const isFitting = strata.reduce((pull, { length, owed }) => pull + length * (owed - length / 2), 0) >= 0;
    for (const { stratum, length, owed } of strata) owedToFitting.set(stratum, isFitting ? owed - length : owed);
    (isFitting ? fitting : heldOut).push(...hosts);
  }
  return { fitting, heldOut };
}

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
