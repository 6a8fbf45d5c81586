import { createGunzip } from 'node:zlib';
import sax from 'sax';
import { decodeRaw, startsLikeHtml } from './decode.ts';
import type { SiteAccess } from './site-access.ts';
import { bestOf, Tally, toWebUrl, type Candidates } from './urls.ts';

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

/** Before and after inflation. A sample needs variety, not the whole list, so the rest is left unread. */
const MAX_SITEMAP_BYTES = 4 * 1024 * 1024;
const MAX_ENTRIES = 20_000;
const MAX_XML_DEPTH = 32;
const MAX_XML_ERRORS = 100;
const CHUNK_LENGTH = 4096;

interface SitemapEntries {
  pages: string[];
  sitemaps: string[];
}

/** Reads an XML sitemap, an index or a list of addresses, gzipped or not. A broken file gives what came before the break. */
export async function readSitemap(body: Uint8Array): Promise<SitemapEntries> {
  const isGzip = body[0] === 0x1f && body[1] === 0x8b;
  const bytes = isGzip ? await inflate(body.subarray(0, MAX_SITEMAP_BYTES)) : body;
  const text = decodeRaw({ body: bytes.subarray(0, MAX_SITEMAP_BYTES), contentType: 'text/xml; charset=utf-8' }).trim();
  if (text.startsWith('<')) {
    const isPage = startsLikeHtml(bytes) && !/<(?:urlset|sitemapindex)/.test(text);
    return isPage ? { pages: [], sitemaps: [] } : readXml(text);
  }
  const lines = text.split(/[\r\n]+/, MAX_ENTRIES).map((line) => line.trim());
  return { pages: lines.filter((line) => /^https?:\/\//i.test(line)), sitemaps: [] };
}

function inflate(gzipped: Uint8Array): Promise<Uint8Array> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let length = 0;
    const finish = () => resolve(Buffer.concat(chunks));
    const gunzip = createGunzip().on('error', finish).on('close', finish);
    gunzip.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      length += chunk.length;
      if (length >= MAX_SITEMAP_BYTES) gunzip.destroy();
    });
    gunzip.end(gzipped);
  });
}

function readXml(xml: string): SitemapEntries {
  const entries: SitemapEntries = { pages: [], sitemaps: [] };
  const parser = sax.parser(false, { lowercase: true });
  const open: string[] = [];
  let text = '';
  let errors = 0;
  parser.onerror = () => {
    errors++;
    parser.resume();
  };
  parser.onopentag = ({ name }) => {
    open.push(name.slice(name.indexOf(':') + 1));
    text = '';
  };
  parser.ontext = parser.oncdata = (part) => {
    if (open.at(-1) === 'loc') text += part;
  };
  parser.onclosetag = () => {
    if (open.pop() !== 'loc') return;
    if (open.at(-1) === 'url') entries.pages.push(text.trim());
    if (open.at(-1) === 'sitemap') entries.sitemaps.push(text.trim());
  };
  const isWithinLimits = () =>
    open.length <= MAX_XML_DEPTH &&
    errors <= MAX_XML_ERRORS &&
    entries.pages.length + entries.sitemaps.length < MAX_ENTRIES;
  for (let start = 0; start < xml.length && isWithinLimits(); start += CHUNK_LENGTH) {
    parser.write(xml.slice(start, start + CHUNK_LENGTH));
  }
  return entries;
}
