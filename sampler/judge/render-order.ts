import { sumOf } from '../../core/collections.ts';
import type { PageEvidence, SkeletonFeature, WaitingSign } from '../contracts/judgement.ts';
import { looksLikeShell } from './classify.ts';
import { WALLS_BEFORE_CONTENT } from './decide.ts';
import type { RawPage } from './fetch-page.ts';
import type { Survey } from './survey.ts';
import { bestOf, isHashRoute, isSmallPrint, patternOf, Tally, Visits } from './urls.ts';

type Sign = SkeletonFeature | WaitingSign | 'script_link' | 'wall';

const SIGN_WEIGHTS: Record<Sign, number> = {
  empty_mount: 4,
  scripts_without_text: 4,
  loading_placeholder: 3,
  same_as_other_page: 3,
  template_syntax: 2,
  empty_custom_element: 2,
  noscript_notice: 2,
  state_blob: 1,
  framework_marker: 1,
  more_on_scroll: 4,
  placeholder: 3,
  consent_gate: 3,
  empty_slot: 2,
  load_error: 1,
  buttons_for_links: 1,
  handlers_for_links: 4,
  script_link: 3,
  wall: 2,
};
const HASH_ROUTE_WEIGHT = 4;
const LITTLE_TEXT_WEIGHT = 2;
const UNTRIED_SCRIPT_WEIGHT = 2;
const SCRIPTED_WEIGHT = 1;
const FAMILIAR_PATTERN_WEIGHT = 0.5;
const OBSTACLE_WEIGHT = 3;
/** From this many shingles of its own, a raw page's length raises no suspicion. */
const AMPLE_TEXT = 150;
/** These many usable pages go by suspicion alone. Later ones may go to the proof that `ssr` needs. */
const PAGES_BEFORE_PROOF = 3;

const isWalled = ({ obstacle }: RawPage) => obstacle !== null && WALLS_BEFORE_CONTENT.includes(obstacle);

/** Aims renders at the raw pages most likely to be client-built. A sign counts for less each time that it is tried. */
export class RenderOrder {
  private readonly taken = new Set<RawPage>();
  private readonly triedSigns = new Tally<Sign>();
  private readonly triedScripts = new Set<number>();
  private readonly visits = new Visits();
  private readonly survey: Survey;

  constructor(survey: Survey) {
    this.survey = survey;
  }

  get waiting(): RawPage[] {
    return this.survey.pages.filter((page) => !this.taken.has(page));
  }

  /** `lacksProof`: nothing so far speaks against `ssr`, and too little for it. */
  next(usable: readonly PageEvidence[], lacksProof: boolean): RawPage | undefined {
    // After only client-built pages, a static one would tell `partial` from `csr`.
    const wantsContrast = usable.length > 0 && usable.every((page) => page.outcome === 'client_built');
    const wantsFullest = wantsContrast || (lacksProof && usable.length >= PAGES_BEFORE_PROOF);
    const page = (wantsFullest ? this.fullest(usable) : undefined) ?? this.mostSuspicious();
    if (!page) return undefined;
    this.taken.add(page);
    this.visits.add(patternOf(page.url));
    for (const sign of this.signsOf(page)) this.triedSigns.add(sign);
    for (const script of page.text.markup.scripts) this.triedScripts.add(script);
    return page;
  }

  /** A full page in the section of a thin one also shows that the section is no row of shells. */
  private fullest(usable: readonly PageEvidence[]): RawPage | undefined {
    const thinSections = usable
      .filter((page) => page.outcome === 'thin')
      .map(({ url }) => patternOf(new URL(url)).section);
    const full = this.waiting.filter(
      (page) => !page.obstacle && !looksLikeShell(page.text.features) && !isSmallPrint(page.url),
    );
    const besideThin = full.filter(
      (page) => thinSections.includes(patternOf(page.url).section) && this.ownShingleCount(page) >= AMPLE_TEXT,
    );
    return bestOf(besideThin.length > 0 ? besideThin : full, (page) => this.ownShingleCount(page));
  }

  private mostSuspicious(): RawPage | undefined {
    const { waiting } = this;
    // The home page comes second: it says least about the site, but its rendered links may lead to the rest.
    const home = waiting.find((page) => page.foundBy === 'home');
    if (home && this.taken.size > 0) return home;
    const inner = waiting.filter((page) => page !== home);
    return bestOf(inner, (page) => this.suspicion(page)) ?? home;
  }

  private ownShingleCount({ text }: RawPage): number {
    return [...text.contentShingles].filter((shingle) => !this.survey.boilerplate.shingles.has(shingle)).length;
  }

  private signsOf(page: RawPage): Sign[] {
    const signs: Sign[] = [...this.survey.featuresOf(page), ...page.text.signs];
    if (this.survey.sourceOf(page) === 'script_link') signs.push('script_link');
    if (isWalled(page)) signs.push('wall');
    return signs;
  }

  private suspicion(page: RawPage): number {
    const scripts = [...page.text.markup.scripts];
    const signs = sumOf(this.signsOf(page), (sign) => SIGN_WEIGHTS[sign] / (1 + this.triedSigns.of(sign)));
    const isRare = (script: number) =>
      this.survey.pages.filter((other) => other.text.markup.scripts.has(script)).length * 2 <= this.survey.pages.length;
    return (
      signs +
      LITTLE_TEXT_WEIGHT * Math.max(0, 1 - this.ownShingleCount(page) / AMPLE_TEXT) +
      (scripts.length > 0 ? SCRIPTED_WEIGHT : 0) +
      (scripts.some((script) => !this.triedScripts.has(script) && isRare(script)) ? UNTRIED_SCRIPT_WEIGHT : 0) +
      (isHashRoute(page.url) ? HASH_ROUTE_WEIGHT : 0) -
      (page.obstacle && !isWalled(page) ? OBSTACLE_WEIGHT : 0) -
      FAMILIAR_PATTERN_WEIGHT * this.visits.familiarity(patternOf(page.url))
    );
  }
}
