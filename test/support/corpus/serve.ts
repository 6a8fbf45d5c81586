// One loopback server for every site, chosen by Host. A site's settings:
//   root          its folder
//   index         the file that stands for a folder
//   fallback      answer an unknown path with the home page, as hosts of single-page apps do
//   homeRedirect  where "/" redirects to
//   sitemap       "plain" at /sitemap.xml, or a "gzip" or an "index" that only robots.txt names
//   disallow      a path prefix for robots.txt
//   apiDelayMs    how slowly /api/ answers
//   refusesBots   /api/ answers 403 to a crawler's or a headless browser's user agent
//   program       in place of a folder: gives the reply to `{ url, headers, articles }`, or nothing for a 404
//   shelf         which of its language's text a program's articles are
//   host          where the site is, if its domain itself drops every connection
import { once } from 'node:events';
import { readdir, readFile, stat } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join, posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { CORPUS } from './location.js';
import { THIRD_PARTIES } from './plain/third-parties.ts';
import { contentIn, shelfOf } from './recipe/content.js';
import { file, json, NOT_FOUND, redirect } from './replies.ts';
import { SITES } from './sites.ts';

const SITEMAP_PATHS = { plain: '/sitemap.xml', gzip: '/maps/all.xml.gz', index: '/maps/index.xml' };

/** robots.txt and the sitemaps, by path. */
async function crawlerFiles({ domain, root, sitemap, disallow = '/private/' }) {
  if (!sitemap) return {};
  const list = (outer, inner, paths) =>
    `<?xml version="1.0" encoding="UTF-8"?>\n<${outer} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n` +
    `${paths.map((path) => `<${inner}><loc>http://${domain}${path}</loc></${inner}>\n`).join('')}</${outer}>\n`;
  const urlSet = (paths) => list('urlset', 'url', paths);
  const pages = (await readdir(root, { recursive: true }))
    .filter((name) => name.endsWith('.html'))
    .map((name) => encodeURI(`/${name}`).replace(/\/index\.html$/, '/'))
    .sort();
  const half = Math.ceil(pages.length / 2);
  const path = SITEMAP_PATHS[sitemap];
  return {
    '/robots.txt': `User-agent: *\nDisallow: ${disallow}\n${sitemap === 'plain' ? '' : `Sitemap: http://${domain}${path}\n`}`,
    ...{
      plain: { [path]: urlSet(pages) },
      gzip: { [path]: gzipSync(urlSet(pages)) },
      index: {
        [path]: list('sitemapindex', 'sitemap', ['/maps/1.xml', '/maps/2.xml.gz']),
        '/maps/1.xml': urlSet(pages.slice(0, half)),
        '/maps/2.xml.gz': gzipSync(urlSet(pages.slice(half))),
      },
    }[sitemap],
  };
}

async function answer({ root, index = 'index.html', ...site }, url, headers) {
  if (site.program) return site.program({ url, headers, articles: site.articles }) ?? NOT_FOUND;
  const path = posix.normalize(decodeURIComponent(url.pathname));
  if (path === '/' && site.homeRedirect) return redirect(site.homeRedirect);
  if (path in site.crawlerFiles) return file(path, site.crawlerFiles[path]);
  if (site.apiDelayMs && path.startsWith('/api/')) await sleep(site.apiDelayMs);
  if (site.refusesBots && path.startsWith('/api/') && /compatible;|Headless/.test(headers['user-agent'])) {
    return json({ code: 40301, message: 'request blocked' }, 403);
  }
  const name = join(root, path.endsWith('/') ? path + index : path);
  const found = await stat(name).catch(() => null);
  if (found?.isDirectory()) return redirect(encodeURI(`${path}/`));
  if (found) return file(name, await readFile(name));
  return site.fallback ? file(index, await readFile(join(root, index))) : NOT_FOUND;
}

export async function serveCorpus() {
  const content = Object.fromEntries(
    ['zh', 'en', 'ja', 'ko'].map((language) => [language, contentIn(join(CORPUS, 'debian'), language)]),
  );
  const sites = new Map();
  for (const site of [...SITES, ...THIRD_PARTIES]) {
    const articles = site.shelf && shelfOf(content[site.language], site.shelf);
    sites.set(site.host ?? site.domain, { ...site, articles, crawlerFiles: await crawlerFiles(site) });
  }

  const server = createServer(async (request, response) => {
    const url = new URL(`http://${request.headers.host}${request.url}`);
    const site = sites.get(url.hostname);
    if (!site) return response.destroy();
    const { status, headers, body } = await answer(site, url, request.headers).catch((error) => ({
      status: 500,
      body: String(error),
    }));
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: server.address().port,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
