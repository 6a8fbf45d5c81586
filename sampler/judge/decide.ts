import type {
  JudgeLanguage,
  Judgement,
  JudgeSettings,
  PageEvidence,
  PageMeasures,
  PageOutcome,
  ReasonCode,
  SetAsideReason,
  SkeletonFeature,
  Thresholds,
  Verdict,
} from '../contracts/judgement.ts';
import { patternOf } from './urls.ts';

/** `pages` are those that a judgement would have looked at before stopping, classified under the given settings. */
interface Decision extends Omit<Judgement, 'domain'> {
  /** No further page would be rendered. */
  settled: boolean;
}

/** After this many renders that ended at a wall or an error, more would end there too. */
export const MAX_WASTED_RENDERS = 3;
const CLIENT_BUILT_PAGES_TO_STOP = 3;
const FEWEST_STATIC_PAGES_TO_STOP = 4;
const STATIC_PAGES_TO_OUTWEIGH_UNSEEN = 3;
const NO_PAGE: readonly SetAsideReason[] = ['not_html', 'off_site', 'duplicate', 'robots_disallowed', 'soft_404'];
const WALLS: readonly SetAsideReason[] = ['bot_wall', 'consent_wall', 'login_wall'];

const VERDICT_OF: Record<ReasonCode, Verdict> = {
  client_built: 'csr',
  mixed: 'partial',
  borderline: 'partial',
  empty_shell: 'partial',
  too_little_evidence: 'partial',
  walled: 'partial',
  redirects_elsewhere: 'partial',
  static: 'ssr',
  no_answer: 'unknown',
  robots_unreachable: 'unknown',
  robots_disallowed: 'unknown',
  only_errors: 'unknown',
  no_html: 'unknown',
};

/** Reads the pages in order and stops where a live judgement would. Pure, so that calibration can replay it. */
export function decide(sampled: readonly PageEvidence[], settings: JudgeSettings): Decision {
  let pages: PageEvidence[] = [];
  let settled = false;
  for (let length = 1; length <= sampled.length && !settled; length++) {
    const seen = sampled.slice(0, length);
    const sampleSize = seen.filter((page) => page.measures).length;
    pages = seen.map((page) => classifyPage(page, sampleSize, settings));
    settled = sampleSize >= settings.page_sample_count || isClear(pages, settings);
  }
  const reason = reasonFor(pages, settings);
  const ratios = pages.flatMap((page) => page.content_ratio ?? []);
  return {
    verdict: VERDICT_OF[reason],
    reason_code: reason,
    language: mainLanguage(pages),
    ratio: ratios.length > 0 ? Math.max(...ratios) : null,
    render_count: pages.filter((page) => page.was_rendered).length,
    pages,
    settled,
  };
}

const countOf = (pages: PageEvidence[], outcome: PageOutcome) =>
  pages.filter((page) => page.outcome === outcome).length;

function isClear(pages: PageEvidence[], settings: JudgeSettings): boolean {
  const built = countOf(pages, 'client_built');
  const fixed = countOf(pages, 'static');
  if (built > 0) return fixed > 0 || built >= CLIENT_BUILT_PAGES_TO_STOP;
  // Stopping on `ssr` is the risky stop, so it saves one render at most, and only when nothing looked suspicious.
  const isPlain = (page: PageEvidence) => page.outcome === 'static' && !looksLikeShell(page.skeleton_features);
  const enough = Math.max(FEWEST_STATIC_PAGES_TO_STOP, settings.page_sample_count - 1);
  return fixed >= enough && pages.every((page) => !page.measures || isPlain(page));
}

function reasonFor(pages: PageEvidence[], settings: JudgeSettings): ReasonCode {
  const fixed = pages.filter((page) => page.outcome === 'static');
  if (countOf(pages, 'client_built') > 0) return fixed.length > 0 ? 'mixed' : 'client_built';
  const doubtful = pages.filter((page) => page.outcome === 'doubtful');
  if (doubtful.length > 0) return doubtful.some((page) => page.content_ratio) ? 'borderline' : 'empty_shell';
  if (fixed.length === 0) return reasonWithoutEvidence(pages);

  const setAside = pages.filter((page) => page.outcome === 'set_aside' && !isNoPage(page));
  const unseen = setAside.filter((page) => page.was_rendered && wasServed(page));
  if (unseen.some((page) => looksLikeShell(page.skeleton_features))) return 'empty_shell';
  // An app that sends the browser to sign in, elsewhere or where robots.txt forbids, was not seen either.
  const isApp = (page: PageEvidence) => page.skeleton_features.includes('empty_mount');
  if (pages.some((page) => page.outcome === 'set_aside' && page.was_rendered && isApp(page))) return 'empty_shell';

  // One short page for every address is a wall in words that are not known here.
  const isNotice = ({ skeleton_features, measures, language }: PageEvidence) =>
    skeleton_features.includes('same_as_other_page') &&
    (measures?.raw_tokens ?? 0) < settings.thresholds[language ?? 'other'].new_text;
  const wasCutShort = pages.filter((page) => page.was_rendered && !page.measures).length >= MAX_WASTED_RENDERS;
  const hasGaps = wasCutShort || unseen.length > 0 || setAside.length > fixed.length;
  const isUnproven =
    fixed.every(isNotice) ||
    setAside.some((page) => page.set_aside_reason === 'too_complex' || page.set_aside_reason === 'render_failed') ||
    (hasGaps && fixed.length < STATIC_PAGES_TO_OUTWEIGH_UNSEEN) ||
    setAside.length > 2 * fixed.length ||
    hasSectionDown(setAside, fixed) ||
    (setAside.length > 0 && fixed.every((page) => page.found_by === 'home'));
  if (!isUnproven) return 'static';
  return setAside.some(isWall) ? 'walled' : 'too_little_evidence';
}

const wasServed = (page: PageEvidence) => page.status !== null && page.status < 400;
const isWall = (page: PageEvidence) => page.set_aside_reason !== null && WALLS.includes(page.set_aside_reason);

/** One failing page is a broken link. Two in a section that showed no static page may be an app whose server is down. */
function hasSectionDown(setAside: PageEvidence[], fixed: PageEvidence[]): boolean {
  const sectionOf = ({ url }: PageEvidence) => patternOf(new URL(url)).section;
  const down = setAside.filter(({ status }) => status === null || status === 429 || status >= 500).map(sectionOf);
  const repeated = down.filter((section, index) => down.indexOf(section) < index);
  return repeated.some((section) => fixed.every((page) => sectionOf(page) !== section));
}

/** The address leads to no page of this site that a crawler could lose. */
function isNoPage({ status, set_aside_reason: reason }: PageEvidence): boolean {
  return status === 404 || status === 410 || (reason !== null && NO_PAGE.includes(reason));
}

function reasonWithoutEvidence(pages: PageEvidence[]): ReasonCode {
  const has = (reason: SetAsideReason) => pages.some((page) => page.set_aside_reason === reason);
  const served = pages.filter(wasServed).map((page) => page.set_aside_reason);
  if (pages.filter(wasServed).some(isWall)) return 'walled';
  if (served.includes('off_site')) return 'redirects_elsewhere';
  if (served.some((reason) => reason !== 'not_html' && reason !== 'robots_disallowed')) return 'too_little_evidence';
  if (pages.some((page) => page.was_rendered && wasServed(page))) return 'too_little_evidence';
  if (pages.some((page) => page.skeleton_features.includes('empty_mount') && !isWall(page))) return 'empty_shell';
  if (has('robots_disallowed')) return 'robots_disallowed';
  if (has('not_html')) return 'no_html';
  return pages.some((page) => page.status !== null) ? 'only_errors' : 'no_answer';
}

function mainLanguage(pages: PageEvidence[]): JudgeLanguage | null {
  const measured = pages.filter((page) => page.measures);
  const languages = (measured.length > 0 ? measured : pages).flatMap((page) => page.language ?? []);
  const votes = (language: JudgeLanguage) => languages.filter((other) => other === language).length;
  return languages.toSorted((a, b) => votes(b) - votes(a))[0] ?? null;
}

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
