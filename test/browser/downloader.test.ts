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
const BURST = 60;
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
    DOWNLOADER_SETTLE_SECONDS: '60',
  });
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

describe.concurrent('a render', () => {
  it('outlasts a silent site, an endless loop and the end of its browser', async () => {
    const chromium = await startChromium(config.chromiumPath, false, logger);
    const appWith = (limits) => buildDownloaderApp({ ...config, ...limits }, chromium, stoppedClock, logger);
    const call = async (app, path, should_render = true) =>
      (
        await app
          .inject()
          .post('/v1/render')
          .body({ url: `http://shop.test${path}`, should_render })
      ).json();
    try {
      const hasty = appWith({ fetchTimeoutMs: 200 });
      expect((await call(hasty, '/silent', false)).error.code).toBe('SITE_TIMED_OUT');

      const app = appWith({ fetchTimeoutMs: 10_000, settleTimeoutMs: 2000 });
      const interrupted = call(app, '/silent?interrupted');
      await expect.poll(() => asked, { timeout: 60_000 }).toContain('/silent?interrupted');
      await (await chromium.browser()).close();
      expect((await interrupted).error.code).toBe('DOWNLOADER_FAILED');

      const looping = await call(app, '/loop');
      expect(looping).toMatchObject({ status: 200, settled: false });
      expect(atob(looping.body_base64)).toContain('BEFORE THE LOOP');
    } finally {
      await chromium.close();
    }
  });

  it.each([
    ['/slow-start', 'AT LAST'],
    ['/timer', 'BY TIMER'],
    ['/request', 'BY REQUEST'],
    ['/restless', PROSE],
    ['/gbk', '中文'],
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
