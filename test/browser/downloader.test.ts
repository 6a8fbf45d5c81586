import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { buildDownloaderApp, startDownloader } from '../../sampler/downloader/app.ts';
import { startChromium } from '../../sampler/downloader/browser/chromium.ts';
import { readDownloaderConfig } from '../../sampler/downloader/config.ts';

const logger = pino({ level: 'silent' });
const stoppedClock = { now: () => new Date(0) };
const BURST = 100;
const MAX_BYTES = 512 * 1024;
const GBK = Buffer.from([0xd6, 0xd0, 0xce, 0xc4]);
const PROSE = `<p>${'Words that the server sent. '.repeat(8)}</p>`;
const SITEMAP = gzipSync('<urlset/>');

const send =
  (body, headers = {}, status = 200) =>
  (response) =>
    response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
const redirect = (location, headers = {}) => send('', { location, ...headers }, 302);
// Scripts write in capitals, so that a test cannot mistake their source for their work.
const scripted = (script, html = '') =>
  send(`<!doctype html><body>${PROSE}${html}<script>
    const say = (text) => document.body.append(text.toUpperCase()); ${script}</script>`);

const GAP = '<div style="height: 5000px"></div>';
const onSight = (action) => `new IntersectionObserver(([entry]) => entry.isIntersecting && (${action})).observe(mark);`;
const MARK = '<div id="mark" style="height: 9px"></div>';
const rowText = (index) => `Row number ${index} of the long list.`;
/** Shows 10 of 100 rows. `show` is given their texts. */
const virtualList = (show) =>
  scripted(
    `const rowText = ${rowText};
    (box.onscroll = () => (${show})(Array.from({ length: 10 }, (_, index) => rowText(box.scrollTop / 50 + index | 0))))()`,
    `<div id="box" style="height: 500px; overflow: auto"><div style="height: 5000px">
      <ul id="list" style="position: sticky; top: 0; margin: 0">${'<li> </li>'.repeat(10)}</ul></div></div>`,
  );

const asked = [];
const trespasses = [];
let config, downloader, forbidden;

const PAGES = {
  '/static': send(`<html lang="en">${PROSE}<img src="/photo.png"><video src="/clip.mp4"></video>`),
  '/gbk': send(Buffer.concat([Buffer.from('<meta charset="gbk"><p>'), GBK])),
  '/gzip': send(gzipSync(GBK), { 'content-encoding': 'gzip', 'content-type': 'text/html; charset=gbk' }),
  '/br': send(brotliCompressSync(GBK), { 'content-encoding': 'br' }),
  '/deflate': send(deflateSync(GBK), { 'content-encoding': 'deflate' }),
  '/bare-deflate': send(deflateRawSync(GBK), { 'content-encoding': 'deflate' }),
  '/sitemap.xml.gz': send(SITEMAP, { 'content-type': 'application/gzip' }),
  '/big': send('a'.repeat(2 * MAX_BYTES)),
  '/bomb': send(gzipSync(Buffer.alloc(20 * MAX_BYTES)), { 'content-encoding': 'gzip' }),
  '/gone': send(`<p>Gone</p>`, {}, 410),
  '/moved': redirect('http://www.shop.test/gone'),
  '/circle': redirect('/circle'),
  '/to-ftp': redirect('ftp://shop.test/'),
  '/gate': (response, { headers }) =>
    (headers.cookie === 'seen=1' ? send('In') : redirect('/gate', { 'set-cookie': 'seen=1; Path=/' }))(response),
  '/agent': (response, { headers }) => send(`${headers['user-agent']} ${headers['accept-language']}`)(response),
  '/broken': (response) => response.writeHead(200, { 'content-length': 9 }).write('half', () => response.destroy()),
  '/unread': send('{}', { 'cache-control': 'no-store', 'content-length': 2 }),
  '/silent': () => {},
  '/slow': (response) => setTimeout(send('by request'), 1500, response),
  '/timer': scripted(`setTimeout(() => say('by timer'), 2000)`),
  '/slow-start': send(
    `<body><script>setTimeout(() => document.body.append('at last'.toUpperCase().repeat(20)), 4500)</script>`,
  ),
  '/request': scripted(`fetch('/slow').then((answer) => answer.text()).then(say)`),
  '/restless': scripted(`fetch('/unread'); setInterval(() => fetch('/gone?' + Math.random()), 300);
    (function spin(time) { document.title = time; requestAnimationFrame(spin); })(0)`),
  '/shadow': scripted(
    `const outer = host.attachShadow({ mode: 'open' }); outer.innerHTML = '<div></div>';
    outer.firstChild.attachShadow({ mode: 'open' }).append('deep'.toUpperCase())`,
    '<div id="host"></div>',
  ),
  '/leaves': scripted(`setTimeout(() => location.replace('/moved'), 200)`),
  '/inner': scripted(`say(location.host)`),
  '/framed': send(`<iframe src="http://m.shop.test/inner"></iframe><iframe src="http://ads.test/inner"></iframe>`),
  '/frameset': send(`<frameset><frame src="/inner"></frameset>`),
  '/nuisance': scripted(
    `alert(1); confirm(2); open('/static'); link.click();
    say('visits ' + (localStorage.visits = Number(localStorage.visits ?? 0) + 1))`,
    '<a id="link" href="/sitemap.xml.gz" download></a>',
  ),
  '/window': scripted(
    `say(innerWidth + ' by ' + innerHeight); ${onSight(`say(' seen at ' + scrollY)`)}`,
    `<div style="height: 1400px"></div>${MARK}`,
  ),
  '/on-sight': scripted(onSight(`fetch('/slow').then((answer) => answer.text()).then(say)`), GAP + MARK + GAP),
  '/on-sight-restless': scripted(`setInterval(() => {}, 100); ${onSight(`setTimeout(say, 1500, 'late')`)}`, GAP + MARK),
  '/on-pause': scripted(
    `let timer; const look = () => Math.abs(mark.getBoundingClientRect().top - 800) < 800 && say('paused');
    addEventListener('scroll', () => (clearTimeout(timer), timer = setTimeout(look, 100)))`,
    '<div style="height: 2000px"></div>' + MARK + GAP,
  ),
  '/on-scroll-short': scripted(`addEventListener('scroll', () => say('scrolled'))`),
  '/in-box': scripted(onSight(`say('boxed')`), `<div style="height: 600px; overflow: auto">${GAP + MARK}</div>${GAP}`),
  '/lazy-frame': send(`${PROSE + GAP + GAP + GAP}<iframe loading="lazy" src="/inner"></iframe>`),
  '/pictures': scripted(
    `const image = new Image(); image.onload = () => document.body.append(image); image.src = '/added.png'`,
  ),
  '/endless': scripted(
    `let pages = 0;
    ${onSight(`mark.insertAdjacentHTML('beforebegin', '<p style="height: 2000px">PAGE ' + ++pages), history.replaceState(0, '', '?' + pages)`)}`,
    GAP + MARK,
  ),
  '/leaves-on-scroll': scripted(onSight(`location = '/gone'`), GAP + MARK),
  '/dropping': virtualList(`(rows) => (list.innerHTML = rows.map((row) => '<li>' + row).join(''))`),
  '/recycling': virtualList(`(rows) => rows.forEach((row, index) => (list.children[index].firstChild.data = row))`),
  '/refused': scripted(
    `fetch('http://unmapped.invalid/data').catch(() => {}); fetch('/unread'); fetch('/nothing');
    const call = new XMLHttpRequest(); call.open('GET', '/gone?xhr'); call.send();
    navigator.sendBeacon('/gone?beacon')`,
    '<script src="/gone?script"></script>',
  ),
  '/nothing': send('', {}, 204),
  '/buttons': scripted(
    `card.addEventListener('click', () => history.pushState(0, '', '?s=/news/1'));
    document.addEventListener('click', ({ target }) => target.id === 'delegated' && open('/opened'));
    order.onclick = () => (fetch('/ordered', { method: 'POST' }), navigator.sendBeacon('/ordered'), location = '/thanks')`,
    '<p id="card">News</p><p id="delegated" style="cursor: pointer">More</p><button id="order">Order</button>',
  ),
  '/cached.js': send('', { 'content-type': 'text/javascript', 'cache-control': 'max-age=600' }),
  '/remembers': (response, { headers }) =>
    scripted(
      `const found = ['${headers.cookie ?? ''}', localStorage.seen, sessionStorage.seen, name].join('');
      const remember = () => (document.cookie = localStorage.seen = sessionStorage.seen = name = 'seen=1');
      remember();
      onpagehide = remember;
      const opening = indexedDB.open('visits');
      opening.onupgradeneeded = () => say('first visit' + found + '.');`,
      '<script src="http://cdn.test/cached.js"></script>',
    )(response),
  '/port': (response, { socket }) => send(String(socket.remotePort))(response),
  '/once': (response, { socket }) => (socket.wasUsed ? socket.destroy() : send((socket.wasUsed = 'Fresh'))(response)),
  '/stalls': (response) => response.writeHead(200).write('half'),
  '/loop': scripted(`say('before the loop'); for (;;);`),
  '/to-forbidden': (response) => redirect(`http://${forbidden}/`)(response),
  '/leaves-for-forbidden': (response) => scripted(`location = 'http://${forbidden}/'`)(response),
  '/prying': (response) =>
    scripted(
      `for (const host of ['${forbidden}', 'inside.test']) {
        fetch('http://' + host).catch(() => say('fetch failed'));
        navigator.sendBeacon('http://' + host);
        new WebSocket('ws://' + host).onerror = () => say('socket failed');
        new Worker(URL.createObjectURL(new Blob(['fetch("http://' + host + '").catch(() => postMessage(0))'])))
          .onmessage = () => say('worker failed');
      }
      const turn = { urls: 'turn:${forbidden}?transport=tcp', username: 'a', credential: 'b' };
      const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:${forbidden}' }, turn] });
      peer.createDataChannel('');
      peer.setLocalDescription().then(() => say('offered'));`,
      `<iframe src="http://${forbidden}/"></iframe><link rel="preconnect" href="http://${forbidden}">`,
    )(response),
};

const site = createServer((request, response) => {
  asked.push(request.url);
  (PAGES[request.url.split('?')[0]] ?? send('', {}, 404))(response, request);
});
// On 127.0.0.2, which the downloader is not allowed to reach.
const inside = createServer().on('connection', (socket) => trespasses.push('tcp') && socket.destroy());
const insideUdp = createSocket('udp4').on('message', () => trespasses.push('udp'));

beforeAll(async () => {
  await once(site.listen(0, '127.0.0.1'), 'listening');
  await once(inside.listen(0, '127.0.0.2'), 'listening');
  await once(insideUdp.bind(inside.address().port, '127.0.0.2'), 'listening');
  forbidden = `127.0.0.2:${inside.address().port}`;
  config = readDownloaderConfig({
    PATH: process.env.PATH,
    CHROMIUM_PATH: process.env.CHROMIUM_PATH,
    DOWNLOADER_PORT: '0',
    DOWNLOADER_SANDBOX: 'off',
    DOWNLOADER_DNS: 'off',
    DOWNLOADER_ALLOW: '127.0.0.1/32',
    DOWNLOADER_CONNECT_TO: `inside.test=${forbidden},*.test=127.0.0.1:${site.address().port}`,
    DOWNLOADER_HOST_BURST: String(BURST),
    DOWNLOADER_MAX_BODY_MB: '0.5',
    DOWNLOADER_MAX_RENDERS: '16',
    DOWNLOADER_FETCH_SECONDS: '60',
    DOWNLOADER_SETTLE_SECONDS: '60',
  });
  config.stepTimeoutMs = 30_000;
  downloader = await startDownloader(config, stoppedClock, logger);
});
afterAll(async () => {
  await downloader?.stop();
  site.closeAllConnections();
  for (const server of [site, inside, insideUdp]) server.close();
});

const post = (body, headers = {}) =>
  fetch(`${downloader.url}/v1/render`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });

async function ask(path, should_render) {
  const response = await post({ url: new URL(path, 'http://shop.test').href, should_render });
  const { body_base64 = '', error, ...answer } = await response.json();
  const bytes = Buffer.from(body_base64, 'base64');
  return error ? `${response.status} ${error.code}` : { ...answer, bytes, text: bytes.toString() };
}
const raw = (path) => ask(path, false);
const rendered = (path) => ask(path, true);

describe('a raw fetch', () => {
  it.each(['/gzip', '/br', '/deflate', '/bare-deflate'])('undoes %s and leaves the charset alone', async (path) => {
    expect((await raw(path)).bytes).toEqual(GBK);
  });

  it('leaves a gzip file as it is', async () => {
    expect(await raw('/sitemap.xml.gz')).toMatchObject({ bytes: SITEMAP, content_type: 'application/gzip' });
  });

  it("follows redirects, with their cookies, and gives the site's status", async () => {
    expect(await raw('/moved')).toMatchObject({ status: 410, final_url: 'http://www.shop.test/gone' });
    expect((await raw('/gate')).text).toBe('In');
  });

  it('keeps a connection for its own host only, and opens another if the site drops it', async () => {
    const port = async (host) => (await raw(`http://${host}/port`)).text;
    const first = await port('kept.test');
    expect(await port('kept.test')).toBe(first);
    expect(await port('other.test')).not.toBe(first);
    expect((await raw('http://kept.test/once')).text).toBe('Fresh');
    expect((await raw('http://kept.test/once')).text).toBe('Fresh');
  });

  it.each(['/big', '/bomb'])('cuts %s at the limit and says so', async (path) => {
    const { bytes, truncated } = await raw(path);
    expect([bytes.length, truncated]).toEqual([MAX_BYTES, true]);
  });

  it.each([
    ['/circle', 'BAD_REDIRECT'],
    ['/to-ftp', 'BAD_REDIRECT'],
    ['/broken', 'SITE_UNREACHABLE'],
    ['https://shop.test/static', 'SITE_UNREACHABLE'],
    ['http://unmapped.invalid/', 'SITE_UNREACHABLE'],
  ])('answers %s with 502 %s', async (path, code) => {
    expect(await raw(path)).toBe(`502 ${code}`);
  });
});

describe('the service', () => {
  it('limits each host by itself', async () => {
    await Promise.all(Array.from({ length: BURST }, () => raw('http://busy.test/gone')));
    const refusal = await post({ url: 'http://BUSY.test.:81/', should_render: true });
    expect([refusal.status, refusal.headers.get('retry-after')]).toEqual([429, '1']);
    expect((await raw('http://idle.test/gone')).status).toBe(410);
  });

  it('refuses web pages and bad requests', async () => {
    const request = { url: 'http://shop.test/unasked', should_render: false };
    expect((await post(request, { origin: downloader.url })).status).toBe(403);
    expect((await post(request, { 'content-type': 'text/plain' })).status).toBe(415);
    expect((await post({ ...request, url: 'ftp://shop.test/unasked' })).status).toBe(400);
    expect((await post({ url: request.url })).status).toBe(400);
    expect(asked).not.toContain('/unasked');
  });

  it.each(['/healthz', '/readyz'])('answers %s', async (path) => {
    expect((await fetch(downloader.url + path)).status).toBe(200);
  });
});

/** A browser of the test's own, and a way to fetch through it under other limits. */
async function startApart(onTestFinished) {
  const chromium = await startChromium(config.chromiumPath, false, logger);
  onTestFinished(() => chromium.close());
  function withLimits(limits) {
    const app = buildDownloaderApp({ ...config, ...limits }, chromium, stoppedClock, logger);
    return async (path, should_render = true) => {
      const response = await app
        .inject()
        .post('/v1/render')
        .body({ url: `http://shop.test${path}`, should_render });
      const { body_base64 = '', ...answer } = response.json();
      return { ...answer, text: atob(body_base64) };
    };
  }
  return { chromium, withLimits };
}

describe.concurrent('a render', () => {
  it('outlasts a silent site, an endless loop and the end of its browser', async ({ expect, onTestFinished }) => {
    const { chromium, withLimits } = await startApart(onTestFinished);
    const hasty = withLimits({ fetchTimeoutMs: 200 });
    for (const path of ['/silent', '/stalls']) expect((await hasty(path, false)).error.code).toBe('SITE_TIMED_OUT');

    const patient = withLimits({});
    // The second time that the browser ends under a page, the page is to blame.
    for (const code of ['DOWNLOADER_FAILED', 'PAGE_NOT_RENDERED']) {
      const browser = await chromium.browser();
      let closing;
      // A failed render may ask once more, raw.
      PAGES['/interrupted'] = (response) => (closing ??= browser.close()).then(() => response.destroy());
      expect((await patient('/interrupted')).error.code).toBe(code);
      await closing;
    }

    // The loop lasts as long as the limit, which therefore grows only if the script got no turn within it.
    let settleTimeoutMs = 1000;
    await expect
      .poll(() => withLimits({ settleTimeoutMs: (settleTimeoutMs *= 2) })('/loop'))
      .toMatchObject({ status: 200, settled: false, text: expect.stringContaining('BEFORE THE LOOP') });
  });

  it('pauses for a handler that waits for scrolling to stop', async ({ onTestFinished }) => {
    const { withLimits } = await startApart(onTestFinished);
    const answer = await withLimits({ scrollPauseMs: 30_000 })('/on-pause');
    expect(answer).toMatchObject({ settled: true, text: expect.stringContaining('PAUSED') });
  });

  it.each([
    ['/slow-start', 'AT LAST'],
    ['/timer', 'BY TIMER'],
    ['/request', 'BY REQUEST'],
    ['/restless', PROSE],
    ['/gbk', '中文'],
    ['/window', '1280 BY 1600 SEEN AT 0'],
    ['/on-sight', 'BY REQUEST'],
    ['/on-sight-restless', 'LATE'],
    ['/on-scroll-short', 'SCROLLED'],
    ['/in-box', 'BOXED'],
    ['/lazy-frame', 'SHOP.TEST'],
    ['/pictures', '<img src="/added.png">'],
    [
      '/shadow',
      '<template shadowrootmode="open"><div><template shadowrootmode="open">DEEP</template></div></template>',
    ],
    ['/frameset', '<body><div data-crawlbook-frame="http://shop.test/inner">'],
  ])('settles on %s with its content', async (path, content) => {
    expect(await rendered(path)).toMatchObject({
      status: 200,
      settled: true,
      content_type: 'text/html; charset=utf-8',
      text: expect.stringContaining(content),
    });
  });

  it('leaves an endless feed, under the address that it had', async () => {
    const { text, ...answer } = await rendered('/endless');
    expect(answer).toMatchObject({ settled: true, final_url: 'http://shop.test/endless' });
    expect(text).toContain('PAGE 5<');
  });

  it('keeps a page that leaves when it is scrolled', async () => {
    expect(await rendered('/leaves-on-scroll')).toMatchObject({
      status: 200,
      settled: false,
      text: expect.stringContaining(PROSE),
    });
  });

  it.each(['/dropping', '/recycling'])('has each row of the virtual list %s once', async (path) => {
    const rows = (await rendered(path)).text.match(/Row number \d+ of the long list\./g);
    expect(rows.toSorted()).toEqual(Array.from({ length: 100 }, (_, index) => rowText(index)).toSorted());
  });

  it("names the data calls that failed, the site's own first", async () => {
    expect((await rendered('/refused')).failed_data_calls).toEqual([
      { url: 'http://shop.test/gone?xhr', status: 410 },
      { url: 'http://unmapped.invalid/data', status: null },
    ]);
  });

  it('finds where clicks lead, and none reaches the site', async () => {
    expect(await rendered('/buttons')).toMatchObject({
      settled: true,
      failed_data_calls: [],
      navigation_targets: ['/buttons?s=/news/1', '/opened', '/thanks'].map((path) => `http://shop.test${path}`),
    });
    expect(asked.filter((path) => /ordered|opened|thanks/.test(path))).toEqual([]);
  });

  it("keeps only the cache for a site's next page, and nothing for another site or the same page", async () => {
    const fetchesAfter = async (url) => {
      expect((await rendered(url)).text).toContain('FIRST VISIT.');
      return asked.filter((path) => path === '/cached.js').length;
    };
    expect(await fetchesAfter('http://one.test/remembers?1')).toBe(1);
    expect(await fetchesAfter('http://one.test/remembers?2')).toBe(1);
    expect(await fetchesAfter('http://two.test/remembers?3')).toBe(2);
    expect(await fetchesAfter('http://two.test/remembers?3')).toBe(3);
  });

  it('fetches no images or media', async () => {
    expect((await rendered('/static')).text).toMatch(/^<html lang="en"><head>.*<\/body><\/html>$/);
    expect(asked.filter((path) => /png|mp4/.test(path))).toEqual([]);
  });

  it('introduces itself as a raw fetch does', async () => {
    const { text } = await raw('/agent');
    expect(text).toMatch(/crawlbook\/\d/);
    expect((await rendered('/agent')).text).toContain(text);
  });

  it("follows a script's redirect to its status", async () => {
    expect(await rendered('/leaves')).toMatchObject({ status: 410, final_url: 'http://www.shop.test/gone' });
  });

  it("includes the site's own frames only", async () => {
    const { text } = await rendered('/framed');
    expect(text).toContain('M.SHOP.TEST');
    expect(text).not.toContain('ADS.TEST');
  });

  it('gets past dialogs, popups and downloads, and keeps nothing for the next page', async () => {
    expect((await rendered('/nuisance')).text).toContain('VISITS 1');
    expect((await rendered('/nuisance')).text).toContain('VISITS 1');
  });

  it('gives the raw answer where there is no page', async () => {
    expect((await rendered('/sitemap.xml.gz')).bytes).toEqual(SITEMAP);
    // Chromium shows an error of its own here, and its headless shell a blank page.
    const { status, text } = await rendered('/empty');
    expect([status, text.replace(/<[^>]*>/g, '')]).toEqual([404, '']);
  });

  it('keeps the page itself from a forbidden address', async () => {
    const { text } = await rendered('/prying');
    for (const outcome of ['FETCH FAILED', 'SOCKET FAILED', 'WORKER FAILED', 'OFFERED'])
      expect(text).toContain(outcome);
    expect(trespasses).toEqual([]);
  });

  it('refuses a forbidden address, however it is reached', async () => {
    const { port } = inside.address();
    const spellings = ['127.0.0.2', '0x7f.2', '[::ffff:127.0.0.2]', 'inside.test'].map(
      (host) => `http://${host}:${port}`,
    );
    for (const url of [...spellings, '/to-forbidden']) expect(await raw(url)).toBe('502 TARGET_REFUSED');
    for (const url of ['/to-forbidden', '/leaves-for-forbidden'])
      expect(await rendered(url)).toBe('502 TARGET_REFUSED');
    expect(trespasses).toEqual([]);
  });
});
