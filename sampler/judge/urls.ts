import { getDomain, getDomainWithoutSuffix } from 'tldts';
import { sumOf } from '../../core/collections.ts';
import type { PageSource } from '../contracts/judgement.ts';
import { hashText } from './tokens.ts';

const MAX_URL_LENGTH = 1000;
const FILE =
  /\.(?:a?png|jpe?g|gif|webp|avif|svg|ico|bmp|css|m?js|map|json|xml|rss|atom|txt|md|rst|csv|pdf|epub|docx?|xlsx?|pptx?|zip|rar|7z|t?gz|bz2|xz|tar|exe|msi|dmg|apk|deb|rpm|iso|jar|wasm|mp[34]|m3u8|m4a|wav|ogg|webm|mov|avi|flv|woff2?|ttf|ics)$/i;
/** Search pages are client-built on static sites too, and the others act or ask for an account. */
const UTILITY_SEGMENT =
  /^(?:search|(?:wp-)?log[-_]?(?:in|out|off)|sign[-_]?(?:in|out|up)|register|oauth2?|sso|cart|checkout|unsubscribe|wp-admin|wp-json|cdn-cgi|feed|404)(?:\.\w+)?$/i;
const SEARCH_PARAMETER = /^(?:q|s|query|search|keywords?|wd|add-to-cart)$/i;
const UTILITY_QUERY = /[?&]\w+=(?:log(?:in|out)|search|delete|edit)\b/i;
/** Sites without rewrite rules keep the path in one of these, as ThinkPHP's `?s=/news/1` and Drupal's `?q=node/1`. */
const PATH_PARAMETER = /^(?:s|q|r|p|route|path|page|_url)$/i;
const MODULE_PARAMETER = /^(?:m|c|mod|module|controller|option|view|page)$/i;
/** These pages are static on client-built sites too, and a blocked visitor is still shown them. */
const SMALL_PRINT =
  /^(?:privacy|terms|tos|legal|imprint|impressum|cookies?|disclaimer|agreement|copyright|tokushoho)(?:[-_.](?:policy|notice|of|use|service|and|conditions|html?|php))*$/i;
const INDEX_SEGMENT = /^(?:tags?|categor(?:y|ies)|authors?|archives?)$/i;
const TRACKING = /^(?:utm_\w+|gclid|fbclid|spm)$/;

export const isHashRoute = (url: URL): boolean => /^#(?:!|\/)./.test(url.hash) && url.hash !== '#!/';

/** A web address without credentials, tracking parameters or a fragment that is no route; otherwise null. */
export function toWebUrl(href: string, base?: string | URL): URL | null {
  if (href.length > MAX_URL_LENGTH || !URL.canParse(href, base?.toString())) return null;
  const url = new URL(href, base);
  if (!['http:', 'https:'].includes(url.protocol) || url.username || url.password) return null;
  if (!isHashRoute(url)) url.hash = '';
  for (const name of [...url.searchParams.keys()]) if (TRACKING.test(name)) url.searchParams.delete(name);
  return url;
}

export const withoutHash = (url: URL): string => url.href.replace(/#.*/, '');

const bareHost = (hostname: string): string => hostname.replace(/^www\./, '');

/** Equal for the spellings of one page: either scheme, with or without `www.`, a last slash or `index.html`. */
export const pageKey = (url: URL): string =>
  bareHost(url.hostname) + url.pathname.replace(/\/(?:index\.(?:html?|php))?$/, '') + url.search + url.hash;

/** Under one registered domain. Customers of a shared host, such as `a.github.io` and `b.github.io`, are not. */
export function isSameSite(a: string, b: string): boolean {
  const site = (hostname: string) => getDomain(hostname, { allowPrivateDomains: true }) ?? hostname;
  return bareHost(a) === bareHost(b) || site(a) === site(b);
}

/**
 * An address without the name of the site at `host`, which says nothing about what the address is for. On
 * `www.pixel-art.io`, `//api.pixel-art.io/pixel-art/1` is `//api//1`.
 */
export function withoutSiteName(address: string, host: string): string {
  const ownLabels = host.split('.');
  const name = getDomainWithoutSuffix(host, { allowPrivateDomains: true });
  return address
    .replace(/(?<=^(?:https?:)?\/\/)[^/:?#]+/i, (other) => {
      if (!isSameSite(other.toLowerCase(), host)) return other;
      const labels = other.toLowerCase().split('.');
      while (labels.length > 0 && labels.at(-1) === ownLabels.pop()) labels.pop();
      return labels.join('.');
    })
    .replace(/[^/.]+/g, (part) => (part === name ? '' : part));
}

const isRoute = ([name, value]: [string, string]): boolean =>
  PATH_PARAMETER.test(name) && value.includes('/') && !/\s|:\/\//.test(value);

function routeInQuery(url: URL): string {
  const partOf = ([name, value]: [string, string]) => {
    if (name.startsWith('/')) return name;
    return isRoute([name, value]) || (MODULE_PARAMETER.test(name) && /^[a-z_]+$/i.test(value)) ? value : '';
  };
  return url.search ? [...url.searchParams].map(partOf).filter(Boolean).join('/') : '';
}

function segmentsOf(url: URL): string[] {
  const route = routeInQuery(url);
  const path = route ? url.pathname.replace(/\/index\.\w+$/, '') : url.pathname;
  return `${path}/${route}/${url.hash.replace(/^#!?|\?.*/g, '')}`.split('/').filter(Boolean);
}

const isSearch = (url: URL): boolean =>
  [...url.searchParams].some((parameter) => SEARCH_PARAMETER.test(parameter[0]) && !isRoute(parameter));

export const isWorthSampling = (url: URL): boolean =>
  !FILE.test(url.pathname) &&
  !(url.search && (UTILITY_QUERY.test(url.search) || isSearch(url))) &&
  !segmentsOf(url).some((segment) => UTILITY_SEGMENT.test(segment));

export const isSmallPrint = (url: URL): boolean => segmentsOf(url).some((segment) => SMALL_PRINT.test(segment));

/** A tag's page and the like, which may rightly hold a single link. */
export const isIndexPage = (url: URL): boolean => segmentsOf(url).some((segment) => INDEX_SEGMENT.test(segment));

/** Where an address sits in a site, from coarse to fine. Pages that differ here are likely to be built differently. */
interface UrlPattern {
  section: string;
  subsection: string;
  template: string;
}

/** Ids, dates and slugs name one page among many of a kind. */
const generalize = (segment: string) => (/\d\d|^\d|\d(?:\.\w+)?$|-.*-.*-/.test(segment) ? '*' : segment);

/** Translations of a page are built alike, so a leading language is no section. */
const LOCALE = /^(?:ar|cs|da|de|en|es|fi|fr|it|ja|jp|ko|kr|nl|pl|pt|ru|sv|th|tr|uk|vi|zh|cn)(?:[-_][a-z]{2,4})?$/i;

export function patternOf(url: URL): UrlPattern {
  const segments = segmentsOf(url)
    .filter((segment, index) => index > 0 || !LOCALE.test(segment))
    .map(generalize);
  const parents = segments.length > 1 ? [...segments.slice(0, -1), '*'] : segments;
  return {
    section: segments[0] ?? '',
    subsection: parents.slice(0, 2).join('/'),
    template: `${parents.join('/')}?${[...new Set(url.searchParams.keys())].sort().join('&')}`,
  };
}

/** Counts the patterns that were visited, so that the next choice can go elsewhere. */
export class Visits {
  private readonly counts = { section: new Tally(), subsection: new Tally(), template: new Tally() };

  add(pattern: UrlPattern): void {
    for (const level of LEVELS) this.counts[level].add(pattern[level]);
  }

  /** Zero in an unvisited section. */
  familiarity(pattern: UrlPattern): number {
    return sumOf(LEVELS, (level) => this.counts[level].of(pattern[level]));
  }
}

const LEVELS = ['section', 'subsection', 'template'] as const;

export class Tally<Key = string> {
  private readonly counts = new Map<Key, number>();

  add(key: Key): void {
    this.counts.set(key, this.of(key) + 1);
  }

  of(key: Key): number {
    return this.counts.get(key) ?? 0;
  }
}

/** The item with the highest score; of equals, the first. */
export function bestOf<Item>(items: Iterable<Item>, score: (item: Item) => number): Item | undefined {
  let best: Item | undefined;
  let bestScore = -Infinity;
  for (const item of items) {
    const value = score(item);
    if (value > bestScore) [best, bestScore] = [item, value];
  }
  return best;
}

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
  /** The known pages that only a script leads to. */
  private readonly unlinked = new Set<string>();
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
    if (candidate.foundBy === 'raw_link' || candidate.foundBy === 'rendered_link') this.unlinked.delete(key);
    if (this.known.has(key)) return;
    const pattern = patternOf(candidate.url);
    const inSection = this.sections.of(pattern.section);
    const isFull = this.waiting.size >= MAX_CANDIDATES * (candidate.foundBy === 'sitemap' ? 0.8 : 1);
    if (isFull || inSection >= MAX_PER_SECTION || this.templates.of(pattern.template) >= MAX_PER_TEMPLATE) return;
    this.known.add(key);
    if (candidate.foundBy === 'script_link') this.unlinked.add(key);
    this.templates.add(pattern.template);
    this.sections.add(pattern.section);
    this.waiting.add({ ...candidate, pattern, tieBreak: (hashText(key) >>> 0) / 2 ** 32 });
  }

  /** How a page can be found, now that more links are known than when it was. */
  sourceOf({ url, foundBy }: Candidate): PageSource {
    const key = pageKey(url);
    return foundBy === 'script_link' && this.known.has(key) && !this.unlinked.has(key) ? 'raw_link' : foundBy;
  }

  take({ only, inNewSection }: { only?: readonly PageSource[]; inNewSection: boolean }): Candidate | undefined {
    const choices = [...this.waiting].filter(
      ({ foundBy, pattern }) =>
        (!only || only.includes(foundBy)) && !(inNewSection && this.visits.familiarity(pattern) > 0),
    );
    const next = bestOf(choices, ({ url, foundBy, pattern, tieBreak }) => {
      // Among equally unfamiliar patterns, a large section holds more of the site's content.
      const weight =
        isHashRoute(url) || foundBy === 'script_link' ? 0.8 : Math.min(this.sections.of(pattern.section), 8) / 10;
      return weight + tieBreak / 10 - this.visits.familiarity(pattern);
    });
    if (!next) return undefined;
    this.waiting.delete(next);
    this.visits.add(next.pattern);
    return { url: next.url, foundBy: next.foundBy };
  }
}
