import type { PageSource } from '../contracts/judgement.ts';
import { hashText } from './tokens.ts';
import { bareHost, isHashRoute, isWorthSampling, pageKey, toWebUrl } from './urls.ts';
import { bestOf, patternOf, Tally, Visits, type UrlPattern } from './variety.ts';

const MAX_CANDIDATES = 5000;
const MAX_PER_TEMPLATE = 100;
const MAX_PER_SECTION = 1000;

export interface Candidate {
  url: URL;
  foundBy: PageSource;
}

interface Waiting extends Candidate {
  pattern: UrlPattern;
  /** Breaks ties in an order that is stable, but not the site's own. */
  tieBreak: number;
}

/** The addresses known on a site, handed out so that each differs most from those before it. */
export class Candidates {
  private readonly waiting = new Set<Waiting>();
  private readonly known = new Set<string>();
  private readonly templates = new Tally();
  private readonly sections = new Tally();
  private readonly visits = new Visits();
  private readonly home: URL;
  private readonly hosts: string[];

  /** `home` is where the domain's home page ended up after redirects. */
  constructor(domain: string, home: URL) {
    this.home = home;
    this.hosts = [bareHost(domain), bareHost(home.hostname)];
    this.known.add(pageKey(home)).add(pageKey(new URL('/', home)));
  }

  add(hrefs: Iterable<string>, base: URL, foundBy: PageSource): void {
    for (const href of hrefs) {
      const url = toWebUrl(href, base);
      if (!url || !this.hosts.includes(bareHost(url.hostname)) || !isWorthSampling(url)) continue;
      if (bareHost(url.hostname) === bareHost(this.home.hostname)) {
        // Another port is another service, and sitemaps often keep a scheme or a `www.` that the site has left.
        if (url.port && url.port !== this.home.port) continue;
        url.protocol = this.home.protocol;
        url.host = this.home.host;
      }
      this.admit({ url, foundBy });
    }
  }

  private admit(candidate: Candidate): void {
    const key = pageKey(candidate.url);
    if (this.known.has(key)) return;
    const pattern = patternOf(candidate.url);
    const inSection = this.sections.of(pattern.section);
    const isFull = this.waiting.size >= MAX_CANDIDATES * (candidate.foundBy === 'sitemap' ? 0.8 : 1);
    if (isFull || inSection >= MAX_PER_SECTION || this.templates.of(pattern.template) >= MAX_PER_TEMPLATE) return;
    this.known.add(key);
    this.templates.add(pattern.template);
    this.sections.add(pattern.section);
    this.waiting.add({ ...candidate, pattern, tieBreak: (hashText(key) >>> 0) / 2 ** 32 });
  }

  take(only?: PageSource): Candidate | undefined {
    const choices = [...this.waiting].filter(({ foundBy }) => !only || foundBy === only);
    const next = bestOf(choices, ({ url, pattern, tieBreak }) => {
      // Among equally unfamiliar patterns, a large section holds more of the site's content.
      const weight = isHashRoute(url) ? 0.8 : Math.min(this.sections.of(pattern.section), 8) / 10;
      return weight + tieBreak / 10 - this.visits.familiarity(pattern);
    });
    if (!next) return undefined;
    this.waiting.delete(next);
    this.visits.add(next.pattern);
    return { url: next.url, foundBy: next.foundBy };
  }
}
