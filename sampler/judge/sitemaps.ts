import type { Candidates } from './candidates.ts';
import type { SiteAccess } from './site-access.ts';
import { readSitemap } from './sitemap-file.ts';
import { toWebUrl } from './urls.ts';
import { bestOf, Tally } from './variety.ts';

const MAX_SITEMAP_FILES = 8;
/** An index of indexes is against the protocol, but common. */
const MAX_INDEX_DEPTH = 2;
const MAX_WAITING = 1000;

/** `posts-1.xml` and `posts-2.xml` list the same kind of page. */
const kindOf = (url: URL) => url.pathname.replace(/\d+/g, '');

/** Adds the pages of the sitemaps that robots.txt declares, and of /sitemap.xml. */
export async function addSitemapPages(access: SiteAccess, home: URL, candidates: Candidates): Promise<void> {
  const waiting = new Set<{ url: URL; depth: number }>();
  const known = new Set<string>();
  const enqueue = (hrefs: string[], base: URL, depth: number) => {
    for (const href of hrefs.slice(0, MAX_WAITING)) {
      const url = toWebUrl(href, base);
      if (!url || known.has(url.href)) continue;
      known.add(url.href);
      waiting.add({ url, depth });
    }
  };
  enqueue((await access.robotsOf(home.origin)).sitemaps, home, 0);
  enqueue(['/sitemap.xml'], home, 0);

  const kinds = new Tally();
  for (let files = 0; files < MAX_SITEMAP_FILES; files++) {
    const next = bestOf(waiting, ({ url }) => -kinds.of(kindOf(url)));
    if (!next) return;
    waiting.delete(next);
    kinds.add(kindOf(next.url));
    if (!(await access.allows(next.url))) continue;
    const reply = await access.fetchFile(next.url.href);
    if (reply?.status !== 200) continue;
    const { pages, sitemaps } = await readSitemap(reply.body);
    candidates.add(pages, next.url, 'sitemap');
    if (next.depth < MAX_INDEX_DEPTH) enqueue(sitemaps, next.url, next.depth + 1);
  }
}
