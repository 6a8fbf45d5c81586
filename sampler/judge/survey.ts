import type { PageEvidence, PageSource, SkeletonFeature } from '../contracts/judgement.ts';
import { looksLikeShell } from './decide.ts';
import { boilerplateOf, pageEvidence, unreadEvidence } from './evidence.ts';
import { baseOf, fetchRawPage, readRaw, wasRead, type RawPage, type UnreadPage } from './fetch-page.ts';
import type { PageText } from './read-page.ts';
import type { SiteAccess } from './site-access.ts';
import { bestOf, isHashRoute, isWorthSampling, pageKey, patternOf, Tally, Visits, type Candidates } from './urls.ts';

const MAX_REFUSED_ADDRESSES = 200;

/** The cheap look at a site: raw pages, fetched to learn its boilerplate and to choose what to render. */
export class Survey {
  /** Pages worth a render, in the order found. */
  readonly pages: RawPage[] = [];
  boilerplate = new Set<number>();
  private setAside: PageEvidence[] = [];
  private readonly reached = new Set<string>();
  private readonly catchAll: Set<number | undefined>;
  private refused = 0;
  private readonly access: SiteAccess;
  private readonly candidates: Candidates;

  constructor(access: SiteAccess, candidates: Candidates) {
    this.access = access;
    this.candidates = candidates;
    this.catchAll = new Set(access.fileReplies.map((reply) => readRaw(reply)?.fingerprint));
  }

  /** Fetches up to `count` more pages. */
  async extend(count: number, only?: PageSource): Promise<void> {
    for (let fetched = 0; fetched < count && this.refused < MAX_REFUSED_ADDRESSES;) {
      const candidate = this.candidates.take(only);
      if (!candidate) break;
      if (await this.access.allows(candidate.url)) {
        fetched++;
        this.add(await fetchRawPage(this.access, candidate));
      } else {
        this.refused++;
      }
    }
    this.boilerplate = boilerplateOf(this.pages.filter((page) => !page.obstacle).map((page) => page.text));
  }

  add(page: RawPage | UnreadPage): void {
    if (!wasRead(page)) {
      this.setAside.push(unreadEvidence(page));
      return;
    }
    const isRepeat = this.reached.has(pageKey(page.url));
    this.reached.add(pageKey(page.url));
    this.addLinks(page.url, page.text, 'raw_link');
    if (isRepeat) this.reject(page, page.obstacle ?? 'duplicate');
    else if (page.obstacle && !mayHideContent(page)) this.reject(page, page.obstacle);
    else if (page.foundBy !== 'home' && !isWorthSampling(page.url)) this.reject(page, page.obstacle ?? 'redirect');
    else this.pages.push(page);
  }

  addLinks(url: URL, text: PageText, foundBy: PageSource): void {
    this.candidates.add(text.markup.links, baseOf(url, text), foundBy);
  }

  reject(page: RawPage, reason: PageEvidence['set_aside_reason']): void {
    this.setAside.push(
      pageEvidence(page, { features: this.featuresOf(page), rendered: null, wasRendered: false, reason }),
    );
  }

  /** The pages set aside since the last call. */
  takeSetAside(): PageEvidence[] {
    const pages = this.setAside;
    this.setAside = [];
    return pages;
  }

  featuresOf({ url, text }: RawPage): SkeletonFeature[] {
    const isTwin = (other: RawPage) =>
      other.text.fingerprint === text.fingerprint && pageKey(other.url) !== pageKey(url);
    const hasTwin = this.catchAll.has(text.fingerprint) || this.pages.some(isTwin);
    return hasTwin ? [...text.features, 'same_as_other_page'] : text.features;
  }
}

/**
 * A browser may pass a challenge, or be let in where other clients get an error. A shell's only text may be a cookie
 * notice or a fallback "not found".
 */
function mayHideContent({ obstacle, text, reply, foundBy }: RawPage): boolean {
  if (foundBy === 'home' || obstacle === 'bot_wall' || obstacle === 'consent_wall') return true;
  if (reply.status >= 400) return reply.status < 500 && looksLikeShell(text.features);
  return text.markup.scripts.size > 0;
}

const FEATURE_WEIGHTS: Record<SkeletonFeature, number> = {
  empty_mount: 4,
  scripts_without_text: 4,
  loading_placeholder: 3,
  same_as_other_page: 3,
  template_syntax: 2,
  empty_custom_element: 2,
  noscript_notice: 2,
  state_blob: 1,
  framework_marker: 1,
};
const HASH_ROUTE_WEIGHT = 4;
const LITTLE_TEXT_WEIGHT = 2;
const UNTRIED_SCRIPT_WEIGHT = 2;
const SCRIPTED_WEIGHT = 1;
const FAMILIAR_PATTERN_WEIGHT = 0.5;
const OBSTACLE_WEIGHT = 3;
/** From this many shingles of its own, a raw page's length raises no suspicion. */
const AMPLE_TEXT = 150;

/** Aims renders at the raw pages most likely to be client-built. A sign counts for less each time that it is tried. */
export class RenderOrder {
  private readonly taken = new Set<RawPage>();
  private readonly triedFeatures = new Tally<SkeletonFeature>();
  private readonly triedScripts = new Set<number>();
  private readonly visits = new Visits();
  private readonly survey: Survey;

  constructor(survey: Survey) {
    this.survey = survey;
  }

  get waiting(): RawPage[] {
    return this.survey.pages.filter((page) => !this.taken.has(page));
  }

  /** `wantsContrast`: all pages so far were client-built, so a static one would tell `partial` from `csr`. */
  next(wantsContrast: boolean): RawPage | undefined {
    const page = this.choose(wantsContrast);
    if (!page) return undefined;
    this.taken.add(page);
    this.visits.add(patternOf(page.url));
    for (const feature of this.survey.featuresOf(page)) this.triedFeatures.add(feature);
    for (const script of page.text.markup.scripts) this.triedScripts.add(script);
    return page;
  }

  private choose(wantsContrast: boolean): RawPage | undefined {
    const { waiting } = this;
    if (wantsContrast) {
      const full = waiting.filter((page) => !page.obstacle && !looksLikeShell(page.text.features));
      const fullest = bestOf(full, (page) => this.ownShingleCount(page));
      if (fullest) return fullest;
    }
    // The home page comes second: it says least about the site, but its rendered links may lead to the rest.
    const home = waiting.find((page) => page.foundBy === 'home');
    if (home && this.taken.size > 0) return home;
    const inner = waiting.filter((page) => page !== home);
    return bestOf(inner, (page) => this.suspicion(page)) ?? home;
  }

  private ownShingleCount({ text }: RawPage): number {
    return [...text.contentShingles].filter((shingle) => !this.survey.boilerplate.has(shingle)).length;
  }

  private suspicion(page: RawPage): number {
    const scripts = [...page.text.markup.scripts];
    const signs = this.survey
      .featuresOf(page)
      .reduce((sum, feature) => sum + FEATURE_WEIGHTS[feature] / (1 + this.triedFeatures.of(feature)), 0);
    const isRare = (script: number) =>
      this.survey.pages.filter((other) => other.text.markup.scripts.has(script)).length * 2 <= this.survey.pages.length;
    return (
      signs +
      LITTLE_TEXT_WEIGHT * Math.max(0, 1 - this.ownShingleCount(page) / AMPLE_TEXT) +
      (scripts.length > 0 ? SCRIPTED_WEIGHT : 0) +
      (scripts.some((script) => !this.triedScripts.has(script) && isRare(script)) ? UNTRIED_SCRIPT_WEIGHT : 0) +
      (isHashRoute(page.url) ? HASH_ROUTE_WEIGHT : 0) -
      (page.obstacle ? OBSTACLE_WEIGHT : 0) -
      FAMILIAR_PATTERN_WEIGHT * this.visits.familiarity(patternOf(page.url))
    );
  }
}
