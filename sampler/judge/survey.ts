import type { PageEvidence, PageSource, SkeletonFeature } from '../contracts/judgement.ts';
import { looksLikeShell } from './classify.ts';
import { boilerplateOf } from './compare.ts';
import { pageEvidence, unreadEvidence } from './evidence.ts';
import { baseOf, fetchRawPage, readRaw, wasRead, type RawPage, type UnreadPage } from './fetch-page.ts';
import type { PageText } from './read-page.ts';
import type { SiteAccess } from './site-access.ts';
import { isWorthSampling, pageKey, type Candidate, type Candidates } from './urls.ts';

const MAX_REFUSED_ADDRESSES = 200;
const SIDE_BY_SIDE = 3;
const SHELLS_THAT_MAKE_AN_APP = 4;
const MAX_SHELL_WORDS = 10;

const isEmptyShell = ({ text, obstacle }: RawPage) =>
  !obstacle && text.features.includes('empty_mount') && text.contentWords <= MAX_SHELL_WORDS;

/** The cheap look at a site: raw pages, fetched to learn its boilerplate and to choose what to render. */
export class Survey {
  /** Pages worth a render, in the order found. */
  readonly pages: RawPage[] = [];
  boilerplate = boilerplateOf([]);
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
  async extend(count: number, only?: readonly PageSource[]): Promise<void> {
    for (let fetched = 0; fetched < count;) {
      const batch = await this.choose(Math.min(count - fetched, SIDE_BY_SIDE), only);
      if (batch.length === 0) break;
      fetched += batch.length;
      const fetches = batch.map((candidate) => fetchRawPage(this.access, candidate));
      // No request outlives the judgement, and the order of the answers changes nothing.
      await Promise.allSettled(fetches);
      for (const page of await Promise.all(fetches)) this.add(page);
    }
    this.boilerplate = boilerplateOf(this.pages.filter((page) => !page.obstacle));
  }

  private async choose(count: number, only?: readonly PageSource[]): Promise<Candidate[]> {
    // Such a site needs a browser, and all that is left to learn is whether some section does not.
    const isApp = this.pages.length >= SHELLS_THAT_MAKE_AN_APP && this.pages.every(isEmptyShell);
    const chosen: Candidate[] = [];
    while (chosen.length < count && this.refused < MAX_REFUSED_ADDRESSES) {
      const candidate = this.candidates.take({ only, inNewSection: isApp });
      if (!candidate) break;
      if (await this.access.allows(candidate.url)) chosen.push(candidate);
      else this.refused++;
    }
    return chosen;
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

  /** `targets` are where the downloader saw the page's handlers lead. */
  addLinks(url: URL, text: PageText, foundBy: PageSource, targets: readonly string[] = []): void {
    const base = baseOf(url, text);
    this.candidates.add(text.markup.links, base, foundBy);
    this.candidates.add([...text.markup.scriptLinks, ...targets], base, 'script_link');
  }

  sourceOf(page: RawPage): PageSource {
    return this.candidates.sourceOf(page);
  }

  reject(page: RawPage, reason: PageEvidence['set_aside_reason']): void {
    this.setAside.push({ ...pageEvidence(page, this.featuresOf(page)), set_aside_reason: reason });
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
