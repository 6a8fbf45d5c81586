import type {
  JudgeSettings,
  PageEvidence,
  PageMeasures,
  PageOutcome,
  SkeletonFeature,
  Thresholds,
} from '../contracts/judgement.ts';

/** Features that say content is missing. The others are as common on prerendered pages. */
const SHELL_FEATURES: readonly SkeletonFeature[] = [
  'empty_mount',
  'empty_custom_element',
  'noscript_notice',
  'loading_placeholder',
  'template_syntax',
  'scripts_without_text',
];

const LEAST_SHARE_RENDERED = 0.25;

export const looksLikeShell = (features: readonly SkeletonFeature[]): boolean =>
  features.some((feature) => SHELL_FEATURES.includes(feature));

export const shareOf = (part: number, whole: number): number =>
  whole <= 0 ? 0 : Math.round((part / whole) * 10_000) / 10_000;

/** A page's outcome and content ratio when the sample holds `sampleSize` usable pages. */
export function classifyPage(page: PageEvidence, sampleSize: number, settings: JudgeSettings): PageEvidence {
  const { measures, skeleton_features: features } = page;
  if (!measures) return page;
  const limits = settings.thresholds[page.language ?? 'other'];
  const kept = measures.content_shingles - measures.new_shingles;
  const hasGap = features.includes('empty_mount') || features.includes('loading_placeholder');
  // Text that scripts add to every page is a banner only if it is modest beside content that the raw page has.
  const shared = measures.shared_new_shingles[Math.min(sampleSize, measures.shared_new_shingles.length) - 1] ?? 0;
  const banner = hasGap || kept < limits.min_text ? 0 : Math.min(shared, 2 * kept, 2 * limits.new_text);
  const added = measures.new_shingles - banner;
  const isBare = measures.raw_tokens < limits.min_text;
  const ratio = Math.max(shareOf(added, kept + added), isBare ? measures.ratio : 0);
  const reading = {
    measures,
    kept,
    added,
    ratio,
    isBare,
    hasGap,
    isShell: looksLikeShell(features),
    hasTwin: features.includes('same_as_other_page'),
  };
  return { ...page, outcome: outcomeOf(reading, limits), content_ratio: ratio };
}

interface Reading {
  measures: PageMeasures;
  /** Content shingles that the raw page has, and those that it lacks. */
  kept: number;
  added: number;
  ratio: number;
  /** The whole raw page has next to no text. */
  isBare: boolean;
  /** The raw page has a place that waits for content. */
  hasGap: boolean;
  isShell: boolean;
  /** Another address has the same raw text. */
  hasTwin: boolean;
}

function outcomeOf(reading: Reading, limits: Thresholds): PageOutcome {
  const { measures, kept, added, ratio, isBare, hasGap, isShell, hasTwin } = reading;
  const fillsShell = (isBare && measures.rendered_tokens > measures.raw_tokens) || (hasGap && added > 0);
  if (ratio >= limits.csr_ratio && (added >= limits.min_text || fillsShell)) return 'client_built';

  if (added >= (hasGap || hasTwin ? limits.min_text : limits.new_text)) return 'doubtful';
  if (ratio > limits.ssr_ratio && added >= limits.min_text / 2) return 'doubtful';
  // A shell that stays empty may draw into a closed shadow root or a canvas, or have failed to load its data.
  if (isShell && kept < (hasGap ? limits.new_text : limits.min_text)) return 'doubtful';
  // With no content on either side, the change in what passed for navigation is all there is to go by.
  if (measures.content_shingles === 0 && measures.ratio > limits.ssr_ratio) return 'doubtful';
  // A render that came back all but blank adds nothing, but does not show that the raw text is the page's content.
  if (!isBare && measures.rendered_tokens < measures.raw_tokens * LEAST_SHARE_RENDERED) return 'doubtful';
  return isBare ? 'thin' : 'static';
}
