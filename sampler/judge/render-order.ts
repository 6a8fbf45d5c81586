import type { SkeletonFeature } from '../contracts/judgement.ts';
import { looksLikeShell } from './page-outcome.ts';
import type { RawPage } from './raw-page.ts';
import type { Survey } from './survey.ts';
import { isHashRoute } from './urls.ts';
import { bestOf, patternOf, Tally, Visits } from './variety.ts';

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
      const fullest = bestOf(full, (page) => this.ownText(page));
      if (fullest) return fullest;
    }
    // The home page comes second: it says least about the site, but its rendered links may lead to the rest.
    const home = waiting.find((page) => page.foundBy === 'home');
    if (home && this.taken.size > 0) return home;
    const inner = waiting.filter((page) => page !== home);
    return bestOf(inner, (page) => this.suspicion(page)) ?? home;
  }

  private ownText({ text }: RawPage): number {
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
      LITTLE_TEXT_WEIGHT * Math.max(0, 1 - this.ownText(page) / AMPLE_TEXT) +
      (scripts.length > 0 ? SCRIPTED_WEIGHT : 0) +
      (scripts.some((script) => !this.triedScripts.has(script) && isRare(script)) ? UNTRIED_SCRIPT_WEIGHT : 0) +
      (isHashRoute(page.url) ? HASH_ROUTE_WEIGHT : 0) -
      (page.obstacle ? OBSTACLE_WEIGHT : 0) -
      FAMILIAR_PATTERN_WEIGHT * this.visits.familiarity(patternOf(page.url))
    );
  }
}
