// One loopback server for every site, chosen by Host. A site's settings:
//   root          its folder
//   index         the file that stands for a folder
//   fallback      answer an unknown path with the home page, as hosts of single-page apps do
//   homeRedirect  where "/" redirects to
//   sitemap       "plain" at /sitemap.xml, or a "gzip" or an "index" that only robots.txt names
//   disallow      a path prefix for robots.txt
//   apiDelayMs    how slowly /api/ answers
import { once } from 'node:events';
import { readdir, readFile, stat } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { SITES } from './sites.ts';

const TYPES = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.md': 'text/markdown; charset=utf-8',
  '.txt': 'text/plain',
  '.xml': 'application/xml',
  '.gz': 'application/gzip',
  '.pdf': 'application/pdf',
  '.png': 'image/png',
  '.gif': 'image/gif',
  '.svg': 'image/svg+xml',
};
const file = (name, body) => ({
  status: 200,
  headers: { 'content-type': TYPES[extname(name)] ?? 'application/octet-stream' },
  body,
});
const redirect = (location) => ({ status: 302, headers: { location } });
const NOT_FOUND = { ...file('404.html', '<!doctype html><title>404 Not Found</title><h1>Not Found</h1>'), status: 404 };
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

async function answer({ root, index = 'index.html', ...site }, path) {
  if (path === '/' && site.homeRedirect) return redirect(site.homeRedirect);
  if (path in site.crawlerFiles) return file(path, site.crawlerFiles[path]);
  if (site.apiDelayMs && path.startsWith('/api/')) await sleep(site.apiDelayMs);
  const name = join(root, path.endsWith('/') ? path + index : path);
  const found = await stat(name).catch(() => null);
  if (found?.isDirectory()) return redirect(encodeURI(`${path}/`));
  if (found) return file(name, await readFile(name));
  return site.fallback ? file(index, await readFile(join(root, index))) : NOT_FOUND;
}

export async function serveCorpus() {
  const sites = new Map();
  for (const site of SITES) sites.set(site.domain, { ...site, crawlerFiles: await crawlerFiles(site) });

  async function route({ headers, url }) {
    const { hostname, pathname } = new URL(`http://${headers.host}${url}`);
    return sites.has(hostname) ? answer(sites.get(hostname), posix.normalize(decodeURIComponent(pathname))) : NOT_FOUND;
  }
  const server = createServer(async (request, response) => {
    const { status, headers, body } = await route(request).catch((error) => ({ status: 500, body: String(error) }));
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
