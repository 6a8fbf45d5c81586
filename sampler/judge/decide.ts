import type {
  Doubt,
  JudgeLanguage,
  Judgement,
  JudgeSettings,
  PageEvidence,
  PageOutcome,
  ReasonCode,
  SetAsideReason,
  Verdict,
} from '../contracts/judgement.ts';
import { classifyPages, isSparse, looksLikeShell } from './classify.ts';
import { isIndexPage, isSmallPrint, patternOf } from './urls.ts';

/** `pages` are those that a judgement would have looked at before stopping, classified under the given settings. */
interface Decision extends Omit<Judgement, 'domain'> {
  /** No further page would be rendered. */
  settled: boolean;
}

/** After this many renders that ended at a wall or an error, more would end there too. */
export const MAX_WASTED_RENDERS = 3;
const CLIENT_BUILT_PAGES_TO_STOP = 3;
const FEWEST_STATIC_PAGES_TO_STOP = 4;
const STATIC_PAGES_FOR_SSR = 2;
const STATIC_PAGES_TO_OUTWEIGH_UNSEEN = 3;
const NOT_TO_READ: readonly SetAsideReason[] = ['not_html', 'robots_disallowed', 'robots_unreachable'];
const NO_PAGE: readonly SetAsideReason[] = [...NOT_TO_READ, 'off_site', 'duplicate', 'soft_404'];
/** A login wall stands before a few private pages of many a static site. These stand before its public ones. */
export const WALLS_BEFORE_CONTENT: readonly SetAsideReason[] = ['bot_wall', 'consent_wall', 'region_wall'];
const WALLS: readonly SetAsideReason[] = [...WALLS_BEFORE_CONTENT, 'login_wall'];

const VERDICT_OF: Record<ReasonCode, Verdict> = {
  client_built: 'csr',
  mixed: 'partial',
  borderline: 'partial',
  empty_shell: 'partial',
  data_call_failed: 'partial',
  loads_on_scroll: 'partial',
  script_navigation: 'partial',
  too_little_evidence: 'partial',
  out_of_time: 'partial',
  walled: 'partial',
  redirects_elsewhere: 'partial',
  static: 'ssr',
  no_answer: 'unknown',
  robots_unreachable: 'unknown',
  robots_disallowed: 'unknown',
  only_errors: 'unknown',
  no_html: 'unknown',
};

/** Of a site's doubts, the first here gives the reason. */
const REASON_OF_DOUBT: readonly [Doubt, ReasonCode][] = [
  ['new_text', 'borderline'],
  ['new_items', 'borderline'],
  ['data_call_failed', 'data_call_failed'],
  ['loads_on_scroll', 'loads_on_scroll'],
  ['script_navigation', 'script_navigation'],
];

/** Reads the pages in order and stops where a live judgement would. Pure, so that calibration can replay it. */
export function decide(sampled: readonly PageEvidence[], settings: JudgeSettings): Decision {
  let pages: PageEvidence[] = [];
  let settled = false;
  for (let length = 1; length <= sampled.length && !settled; length++) {
    const seen = sampled.slice(0, length);
    const sampleSize = seen.filter((page) => page.measures).length;
    pages = classifyPages(seen, settings);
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

/** Whether another static page might make the verdict `ssr`. */
export const lacksProof = (pages: PageEvidence[], settings: JudgeSettings): boolean =>
  reasonFor(pages, { ...settings, page_sample_count: STATIC_PAGES_FOR_SSR }) === 'too_little_evidence';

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
  if (countOf(pages, 'doubtful') > 0) {
    return REASON_OF_DOUBT.find(([doubt]) => pages.some((page) => page.doubt === doubt))?.[1] ?? 'empty_shell';
  }
  if (fixed.length === 0) return reasonWithoutEvidence(pages);

  const setAside = pages.filter((page) => page.outcome === 'set_aside' && !isNoPage(page));
  const unseen = setAside.filter((page) => page.was_rendered && wasServed(page));
  if (unseen.some((page) => looksLikeShell(page.skeleton_features))) return 'empty_shell';
  // An app that sends the browser to sign in, elsewhere or where robots.txt forbids, was not seen either.
  const isApp = (page: PageEvidence) => page.skeleton_features.includes('empty_mount');
  if (pages.some((page) => page.outcome === 'set_aside' && page.was_rendered && isApp(page))) return 'empty_shell';

  // A plain crawler would not find these pages, however static they are.
  if (fixed.filter((page) => page.found_by === 'script_link').length > 1) return 'script_navigation';
  if (hasWalledContent(setAside)) return 'walled';

  // One short page for every address is a wall in words that are not known here.
  const isNotice = ({ skeleton_features, measures, language }: PageEvidence) =>
    skeleton_features.includes('same_as_other_page') &&
    (measures?.raw_tokens ?? 0) < settings.thresholds[language ?? 'other'].new_text;
  const wasCutShort = pages.filter((page) => page.was_rendered && !page.measures).length >= MAX_WASTED_RENDERS;
  const hasGaps = wasCutShort || unseen.length > 0 || setAside.length > fixed.length;
  const isUnproven =
    fixed.every(isNotice) ||
    proofCount(fixed) < Math.min(STATIC_PAGES_FOR_SSR, settings.page_sample_count) ||
    hasSparseSections(pages, fixed) ||
    setAside.some((page) => page.set_aside_reason === 'too_complex' || page.set_aside_reason === 'render_failed') ||
    pages.some((page) => page.set_aside_reason === 'downloader_failed') ||
    (hasGaps && fixed.length < STATIC_PAGES_TO_OUTWEIGH_UNSEEN) ||
    setAside.length > 2 * fixed.length ||
    hasSectionDown(setAside, fixed) ||
    (setAside.length > 0 && fixed.every((page) => page.found_by === 'home'));
  if (!isUnproven) return 'static';
  return setAside.some(isWall) ? 'walled' : 'too_little_evidence';
}

const wasServed = (page: PageEvidence) => page.status !== null && page.status < 400;
const isWall = (page: PageEvidence) => page.set_aside_reason !== null && WALLS.includes(page.set_aside_reason);

const sectionOf = ({ url }: PageEvidence) => patternOf(new URL(url)).section;

/** The static pages that speak for the site. One text under several addresses is one page. */
function proofCount(fixed: PageEvidence[]): number {
  const telling = fixed.filter((page) => page.found_by !== 'script_link' && !isSmallPrint(new URL(page.url)));
  const distinct = telling.filter((page) => !page.skeleton_features.includes('same_as_other_page'));
  return Math.min(telling.length, distinct.length + 1);
}

/** One page with a line or two is a stub. Two, where no static page was seen, may be shells with a lead paragraph. */
function hasSparseSections(pages: PageEvidence[], fixed: PageEvidence[]): boolean {
  const sparse = pages.filter((page) => isSparse(page) && page.found_by !== 'home' && !isIndexPage(new URL(page.url)));
  return sparse.filter((page) => fixed.every((other) => sectionOf(other) !== sectionOf(page))).length > 1;
}

/** A single refusal with an error status is passed over: many static sites link to a folder that is closed. */
function hasWalledContent(setAside: PageEvidence[]): boolean {
  const walls = setAside.filter(({ set_aside_reason: reason }) => reason && WALLS_BEFORE_CONTENT.includes(reason));
  const hidesContent = (page: PageEvidence) => wasServed(page) || page.set_aside_reason === 'region_wall';
  return (
    walls.length > 1 || walls.some(hidesContent) || setAside.some((page) => page.found_by === 'home' && isWall(page))
  );
}

/** One failing page is a broken link. Two in a section that showed no static page may be an app whose server is down. */
function hasSectionDown(setAside: PageEvidence[], fixed: PageEvidence[]): boolean {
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
  if (pages.some((page) => isWall(page) && (wasServed(page) || page.set_aside_reason !== 'login_wall')))
    return 'walled';
  if (served.includes('off_site')) return 'redirects_elsewhere';
  if (served.some((reason) => !reason || !NOT_TO_READ.includes(reason))) return 'too_little_evidence';
  if (has('downloader_failed')) return 'too_little_evidence';
  if (pages.some((page) => page.was_rendered && wasServed(page))) return 'too_little_evidence';
  if (pages.some((page) => page.skeleton_features.includes('empty_mount') && !isWall(page))) return 'empty_shell';
  if (has('robots_disallowed')) return 'robots_disallowed';
  if (has('robots_unreachable')) return 'robots_unreachable';
  if (has('not_html')) return 'no_html';
  return pages.some((page) => page.status !== null) ? 'only_errors' : 'no_answer';
}

function mainLanguage(pages: PageEvidence[]): JudgeLanguage | null {
  const measured = pages.filter((page) => page.measures);
  const languages = (measured.length > 0 ? measured : pages).flatMap((page) => page.language ?? []);
  const votes = (language: JudgeLanguage) => languages.filter((other) => other === language).length;
  return languages.toSorted((a, b) => votes(b) - votes(a))[0] ?? null;
}
