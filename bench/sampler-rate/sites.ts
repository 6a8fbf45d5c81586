// Generated sites behind one loopback HTTPS server, which delays its answers as a network and a web server would.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer as createSecureServer } from 'node:https';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { prose } from '../../test/support/memory-site.ts';

/** Of a thousand domains, by the requirement's shares of verdicts. */
const KINDS = [
  { name: 'shell', verdict: 'csr', count: 269 },
  { name: 'shell-with-sitemap', verdict: 'csr', count: 268 },
  { name: 'frame', verdict: 'csr', count: 268 },
  { name: 'mixed', verdict: 'partial', count: 106 },
  { name: 'static', verdict: 'ssr', count: 61 },
  { name: 'refused', verdict: 'unknown', count: 14 },
  { name: 'silent', verdict: 'unknown', count: 14 },
];
const ROUND_TRIPS_MS = [30, 80, 150, 250];
/** A new connection costs one for TCP and one for TLS. */
const ROUND_TRIPS_TO_CONNECT = 2;
const SERVER_MS = { page: 300, file: 20 };

/** The kinds take turns, so that any stretch of the queue has their shares. The names sort in this order. */
export function generateSites(count) {
  const made = new Map(KINDS.map((kind) => [kind, 0]));
  return Array.from({ length: count }, (_, index) => {
    const owed = (kind) => (kind.count * (index + 1)) / 1000 - made.get(kind);
    const kind = KINDS.reduce((most, other) => (owed(other) > owed(most) ? other : most));
    made.set(kind, made.get(kind) + 1);
    return {
      domain: `${String(index).padStart(6, '0')}.${kind.name}.test`,
      kind: kind.name,
      verdict: kind.verdict,
      roundTripMs: ROUND_TRIPS_MS[(made.get(kind) + KINDS.indexOf(kind)) % ROUND_TRIPS_MS.length],
    };
  });
}

const SECTIONS = ['news', 'guide', 'shop', 'forum', 'help'];
const CLIENT_BUILT_IN_MIXED = ['shop', 'forum'];
const articlesOf = (section) => Array.from({ length: 40 }, (_, number) => `/${section}/${number + 10}`);
const PATHS = ['/', ...SECTIONS.flatMap((section) => [`/${section}/`, ...articlesOf(section)])];

const list = (paths) => `<ul>${paths.map((path) => `<li><a href="${path}">More in ${path}</a></li>`).join('')}</ul>`;
const MENU = `<header><nav>${list(PATHS.filter((path) => /\/1?[0-3]?$/.test(path)))}</nav></header>`;
const FOOTER = `<footer>${prose('footer', 60)}</footer>`;

function contentOf(path) {
  const cards = Array.from({ length: 30 }, (_, card) => {
    const text = prose(`${path} ${card}`, 25);
    return `<section class="card c${card}"><div class="row"><div class="cell">${text}</div></div></section>`;
  });
  const related = articlesOf(path.split('/')[1] || 'news').slice(0, 10);
  return `<article><h1>The page at ${path}</h1>${cards.join('')}${list(related)}</article>`;
}

const numbered = (count, write) => Array.from({ length: count }, (_, number) => write(number)).join('\n');
const STYLES = numbered(600, (n) => `.c${n} .row > .cell { margin: ${n % 9}px; padding: ${n % 7}px; color: #123 }`);
/** About 300 kB, as a framework and an app come to, of which a tenth runs. */
const SCRIPT = `const parts = [${numbered(
  2000,
  (n) =>
    `function (props) { const items = Object.entries(props).map(([key, value]) => key + value * ${n}); ` +
    `return { id: 'part${n}', items, size: items.length } },`,
)}];
window.started = parts.filter((_, index) => index % 10 === 0).map((part) => part({ a: 1, b: 2 }));
const root = document.getElementById('root');
if (root) fetch('/api' + location.pathname).then((reply) => reply.json()).then(({ html }) => (root.innerHTML = html));`;

const page = (title, body) =>
  `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title}</title>` +
  `<link rel="stylesheet" href="/site.css"><script defer src="/site.js"></script></head><body>${body}</body></html>`;
const MOUNT = '<div id="root"></div>';

const answer = (type, text, serverMs, status = 200) => ({ status, type, body: gzipSync(text), serverMs });
const html = (text, status) => answer('text/html; charset=utf-8', text, SERVER_MS.page, status);
const ASSETS = {
  '/site.css': answer('text/css', STYLES, SERVER_MS.file),
  '/site.js': answer('text/javascript', SCRIPT, SERVER_MS.file),
};

function answerOf({ domain, kind }, path) {
  if (path in ASSETS) return ASSETS[path];
  if (path === '/robots.txt') return answer('text/plain', 'User-agent: *\nDisallow: /private/\n', SERVER_MS.file);
  if (path === '/sitemap.xml' && kind !== 'shell') {
    const entries = PATHS.map((each) => `<url><loc>https://${domain}${each}</loc></url>`);
    return answer('application/xml', `<?xml version="1.0"?><urlset>${entries.join('')}</urlset>`, SERVER_MS.page);
  }
  const isShell = kind.startsWith('shell');
  if (path.startsWith('/api/')) {
    const content = contentOf(path.slice('/api'.length));
    const data = JSON.stringify({ html: isShell ? MENU + content + FOOTER : content });
    return answer('application/json', data, SERVER_MS.page);
  }
  if (isShell) return html(page(domain, MOUNT));
  if (!PATHS.includes(path)) return html(page('Not found', '<h1>Not found</h1>'), 404);
  const isClientBuilt = kind === 'frame' || (kind === 'mixed' && CLIENT_BUILT_IN_MIXED.includes(path.split('/')[1]));
  return html(page(`The page at ${path}`, MENU + (isClientBuilt ? MOUNT : contentOf(path)) + FOOTER));
}

const CERTIFICATE =
  'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout - -days 1 -subj /CN=test';

/** `onCall(domain, isRender)` hears what the downloader was asked for, and not what a page then loads. */
export async function serveSites(sites, onCall) {
  const byDomain = new Map(sites.map((site) => [site.domain, site]));
  const pem = execFileSync('openssl', CERTIFICATE.split(' '), { stdio: 'pipe' });
  const used = new WeakSet();
  const live = createSecureServer({ key: pem, cert: pem }, async ({ headers, url, socket }, response) => {
    const site = byDomain.get(headers.host);
    if (!site) return response.destroy();
    const destination = headers['sec-fetch-dest'];
    if (!destination || destination === 'document') onCall(site.domain, destination === 'document');
    const roundTrips = used.has(socket) ? 1 : 1 + ROUND_TRIPS_TO_CONNECT;
    used.add(socket);
    const { status, type, body, serverMs } = answerOf(site, url);
    await sleep(roundTrips * site.roundTripMs + serverMs);
    response.writeHead(status, { 'content-type': type, 'content-encoding': 'gzip', 'content-length': body.length });
    response.end(body);
  });
  const refusing = createServer((socket) => socket.resetAndDestroy());
  const silent = createServer((socket) => socket.on('error', () => undefined).resume());
  const servers = [live, refusing, silent];
  await Promise.all(servers.map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));

  const at = (server) => `127.0.0.1:${server.address().port}`;
  return {
    /** These give the downloader the sites, and no way to anything else. */
    variables: {
      SAMPLER_DOWNLOADER_URL: '',
      DOWNLOADER_CONNECT_TO: `*.silent.test=${at(silent)},*.refused.test=${at(refusing)},*.test:443=${at(live)}`,
      DOWNLOADER_ALLOW: '127.0.0.1',
      DOWNLOADER_DNS: 'off',
      DOWNLOADER_VERIFY_TLS: 'off',
    },
    close() {
      for (const server of servers) server.close();
      live.closeAllConnections();
    },
  };
}
