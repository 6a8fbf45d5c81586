import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { DEFAULT_JUDGE_SETTINGS } from '../../sampler/contracts/judgement.ts';
import { DownloaderDelay, waitingOut } from '../../sampler/downloader-client.ts';
import { PageFault } from '../../sampler/judge/render-port.ts';
import { readSitemap } from '../../sampler/judge/sitemaps.ts';
import { tellingPageFaults } from '../../sampler/page-faults.ts';
import { createClock } from '../support/clock.ts';
import { app, html, judge, links, NOW, prose, serve, siteOf, staticSite } from '../support/memory-site.ts';

const NO_NEWS = 'User-agent: *\nDisallow: /news/';
const inNews = (urls: string[]) => urls.filter((url) => url.startsWith('/news/'));

describe('robots.txt', () => {
  test.each([
    ['plain', NO_NEWS],
    ['with a BOM and CRLF', `\uFEFF${NO_NEWS.replace('\n', '\r\n')}`],
    ['in UTF-16', { raw: Buffer.from(`\uFEFF${NO_NEWS}`, 'utf16le') }],
    ['behind a redirect', { redirect: '/rules.txt' }],
    ['labelled as HTML', { raw: NO_NEWS, type: 'text/html' }],
    ['addressed to crawlbook', 'User-agent: *\nDisallow: /\n\nUser-agent: Crawlbook\nDisallow: /news/'],
  ])('is obeyed: %s', async (_, file) => {
    const result = await judge({ ...staticSite(), '/robots.txt': file, '/rules.txt': NO_NEWS });
    expect([result.verdict, inNews(result.fetched)]).toEqual(['ssr', []]);
    expect(result.robots.rules.at(-1)).toMatchObject({ allow: [], disallow: ['/news/'] });
  });

  test.each([{ status: 401 }, { status: 403 }, { status: 404 }, app('')])('allows all when it is %o', async (file) => {
    const result = await judge({ ...staticSite(), '/robots.txt': file });
    expect(result).toMatchObject({ verdict: 'ssr', robots: { access: 'allow_all', text: '' } });
  });

  test.each([
    ['robots_unreachable', { status: 503 }],
    ['robots_unreachable', { status: 429 }],
    ['no_answer', null],
    ['robots_disallowed', 'User-agent: *\nDisallow: /'],
  ])('%s: no page is fetched', async (reason_code, file) => {
    const result = await judge({ ...staticSite(), '/robots.txt': file });
    expect(result).toMatchObject({ verdict: 'unknown', reason_code, pages: [{ set_aside_reason: reason_code }] });
    expect(result.fetched.filter((url) => !url.endsWith('/robots.txt'))).toEqual([]);
  });

  test('is read to its last whole line within 500 KiB', async () => {
    const cutAfterSlash = `${NO_NEWS}\n#`.padEnd(500 * 1024 - '\nDisallow: /'.length, '-');
    const result = await judge({ ...staticSite(), '/robots.txt': `${cutAfterSlash}\nDisallow: /shop/\n` });
    expect(inNews(result.fetched)).toEqual([]);
    expect(result.fetched).toContain('/shop/1');
  });

  test('a stored copy serves for a day, and after that only while the file is unreachable', async () => {
    const { robots } = await judge({ ...staticSite(), '/robots.txt': NO_NEWS });
    const after = (time: number) => ({ robots, clock: { now: () => new Date(NOW.getTime() + time) } });

    const fresh = await judge(staticSite(), after(23 * HOUR));
    expect([fresh.fetched.includes('/robots.txt'), inNews(fresh.fetched)]).toEqual([false, []]);
    const stale = await judge(staticSite(), after(DAY + 1));
    expect([stale.fetched[0], stale.robots.access]).toEqual(['/robots.txt', 'allow_all']);
    const down = await judge({ ...staticSite(), '/robots.txt': { status: 500 } }, after(2 * DAY));
    expect([down.verdict, down.robots, inNews(down.fetched)]).toEqual(['ssr', robots, []]);
  });

  test('a page that redirects to a forbidden address is neither rendered nor quoted', async () => {
    const { pages, rendered } = await judge({
      ...staticSite(),
      '/robots.txt': NO_NEWS,
      '/about': { redirect: '/news/1' },
    });
    expect(pages[0]).toMatchObject({ set_aside_reason: 'robots_disallowed', raw_excerpt: '' });
    expect([rendered.includes('/about'), inNews(rendered)]).toEqual([false, []]);
  });
});

describe('finding the site', () => {
  const on = (origin: string) =>
    Object.fromEntries(Object.entries(staticSite()).map(([path, page]) => [origin + path, page]));

  test('http is tried when https does not answer', async () => {
    const result = await judge(on('http://shop.test'));
    expect(result).toMatchObject({ verdict: 'ssr', robots: { url: 'http://shop.test/robots.txt' } });
    expect(result.fetched[0]).toBe('/robots.txt');
  });

  test.each([
    ['a proxy that cannot reach the site', { status: 525, raw: 'Handshake failed' }],
    ["another host's error page", { status: 404, raw: 'No such site' }],
  ])('http is tried when https is %s', async (_, error) => {
    const result = await judge({ '*': error, 'http://shop.test/': app(prose('app')) });
    expect(result).toMatchObject({ verdict: 'csr', robots: { url: 'http://shop.test/robots.txt' } });
  });

  test.each([
    ['forbids crawling', { '/robots.txt': 'User-agent: *\nDisallow: /' }, 'unknown'],
    ['serves its app as an error page', { '/': { ...app(prose('app')), status: 404 } }, 'csr'],
  ])('http does not stand in for an https site that %s', async (_, site, verdict) => {
    expect((await judge({ ...site, ...on('http://shop.test') })).verdict).toBe(verdict);
  });

  test.each([
    ['is silent', {}, 'https://www.shop.test'],
    ['is silent, and so is https', {}, 'http://www.shop.test'],
    ['gives only errors', { '*': { status: 404, raw: 'No such site' } }, 'https://www.shop.test'],
    ['fails on robots.txt', { '*': { status: 503 } }, 'https://www.shop.test'],
  ])('www is tried when the bare name %s', async (_, bare, origin) => {
    const result = await judge({ ...bare, [`${origin}/`]: app(prose('app')) });
    expect(result).toMatchObject({ domain: 'shop.test', verdict: 'csr', robots: { url: `${origin}/robots.txt` } });
  });

  test('a site that answers is not asked for its other origins', async () => {
    expect((await judge(staticSite())).fetched.filter((url) => url.includes('://'))).toEqual([]);
  });

  test('a dead domain costs three timeouts in a row', async () => {
    let timeouts = 0;
    let open: (() => void)[] = [];
    const timeOut = () => {
      timeouts++;
      open.forEach((end) => end());
      open = [];
    };
    const render = () =>
      new Promise<null>((resolve) => {
        if (open.push(() => resolve(null)) === 1) setImmediate(timeOut);
      });
    expect([(await judge({}, { render })).reason_code, timeouts]).toEqual(['no_answer', 3]);
  });

  test('a site on http does not wait for a silent www', async () => {
    const { context } = serve({ 'http://shop.test/': app(prose('app')) });
    const render: typeof context.render = (url, shouldRender, signal) =>
      url.includes('//www.')
        ? new Promise((_, reject) => signal?.addEventListener('abort', () => reject(signal.reason)))
        : context.render(url, shouldRender);
    expect((await judge({}, { render })).verdict).toBe('csr');
  });

  test('a redirect to a host whose robots.txt is silent is not called forbidden', async () => {
    const www = 'https://www.shop.test';
    const result = await judge({ '/': { redirect: `${www}/` }, ...on(www), [`${www}/robots.txt`]: null });
    expect([result.reason_code, result.pages[0].set_aside_reason]).toEqual(Array(2).fill('robots_unreachable'));
  });

  test('no single lost answer hides a client-built page', async () => {
    const site = { ...staticSite(), '/sitemap.xml': 'https://shop.test/app/1', '/app/1': app(prose('app')) };
    const { fetched } = await judge(site);
    for (const [lost, url] of fetched.entries()) {
      const { context } = serve(site);
      let asked = 0;
      const render: typeof context.render = async (...request) =>
        asked++ === lost ? null : context.render(...request);
      expect(['csr', 'partial'], url).toContain((await judge(site, { render })).verdict);
    }
  });

  test("a redirect to www is followed, under that host's robots.txt", async () => {
    const www = 'https://www.shop.test';
    const result = await judge({ '/': { redirect: `${www}/` }, ...on(www), [`${www}/robots.txt`]: NO_NEWS });
    expect(result.verdict).toBe('ssr');
    expect(result.fetched.filter((url) => url.includes('/news/'))).toEqual([]);
  });

  test("a domain is not given another site's verdict", async () => {
    const result = await judge({ '/': { redirect: 'https://other.test/' }, ...on('https://other.test') });
    expect(result).toMatchObject({ verdict: 'partial', reason_code: 'redirects_elsewhere', rendered: [] });
  });

  test('the choice is the same each time, and spreads over sections', async () => {
    const paths = [...Array.from({ length: 200 }, (_, index) => `/blog/${index}`), '/shop/1', '/help/a', '/jobs'];
    const site = { ...staticSite([]), '/': html(links(paths) + prose('home')), '*': html(prose('inner')) };
    const { rendered } = await judge(site);
    expect((await judge(site)).rendered).toEqual(rendered);
    expect(new Set(rendered.map((path) => path.split('/')[1])).size).toBe(5);
  });

  test('translations do not use up the survey', async () => {
    const paths = ['de', 'en', 'es', 'fr', 'ja', 'ko', 'zh-CN'].flatMap((tag) => [`/${tag}/docs/a`, `/${tag}/docs/b`]);
    const site = { ...staticSite([...paths, '/en/app']), '/en/app': app(prose('app')) };
    const result = await judge(site, { settings: { ...DEFAULT_JUDGE_SETTINGS, raw_page_count: 3 } });
    expect(result.reason_code).toBe('mixed');
  });

  test('a sample of one is not the home page', async () => {
    const { rendered } = await judge(staticSite(), { settings: { ...DEFAULT_JUDGE_SETTINGS, page_sample_count: 1 } });
    expect(rendered).toEqual([expect.stringMatching(/^\/\w/)]);
  });
});

describe('a page that makes the downloader fail', () => {
  const failingOn = (path: string, isRendered: boolean) => {
    const { context } = serve(staticSite());
    const render: typeof context.render = (url, shouldRender) =>
      url.endsWith(`shop.test${path}`) && shouldRender === isRendered
        ? Promise.reject(new PageFault())
        : context.render(url, shouldRender);
    return judge({}, { render });
  };

  test.each([
    ['/', false],
    ['/', true],
    ['/about', false],
  ])('is set aside, and rules out ssr: %s, rendered: %s', async (path, isRendered) => {
    const { verdict, pages } = await failingOn(path, isRendered);
    const failed = pages.filter((page) => page.set_aside_reason === 'downloader_failed');
    expect([verdict, failed.map(({ url }) => url)]).toEqual(['partial', [`https://shop.test${path}`]]);
  });

  test('makes robots.txt unreachable', async () => {
    expect((await failingOn('/robots.txt', false)).reason_code).toBe('robots_unreachable');
  });
});

describe('the deadline', () => {
  /** `step` gives how long a request takes, or a delay that the downloader takes an hour over. */
  function judgeTimed(
    site: Parameters<typeof serve>[0],
    step: (call: number, request: string) => number | DownloaderDelay,
  ) {
    const { context } = serve(site);
    const clock = createClock();
    let calls = 0;
    const downloader: typeof context.render = async (url, shouldRender) => {
      const taken = step(calls++, `${shouldRender} ${url}`);
      clock.advance(typeof taken === 'number' ? taken : HOUR);
      if (typeof taken !== 'number') throw taken;
      return context.render(url, shouldRender);
    };
    const render = waitingOut(tellingPageFaults(downloader, clock), { rate_limit: HOUR, outage: HOUR });
    return judge({}, { render, clock });
  }

  test('never leaves a site ssr or unknown, wherever it falls', async () => {
    const { fetched } = await judge(staticSite());
    for (let slow = 1; slow < fetched.length - 1; slow++) {
      const result = await judgeTimed(staticSite(), (call) => (call === slow ? 15 * MINUTE : 0));
      expect(result, fetched[slow]).toMatchObject({ verdict: 'partial', reason_code: 'out_of_time' });
    }
    expect((await judgeTimed(staticSite(), (call) => (call === 0 ? 15 * MINUTE - 1 : 0))).verdict).toBe('ssr');
  });

  test('keeps the evidence so far', async () => {
    const site = siteOf((path, nav) => app(prose(path), nav));
    const { fetched, rendered } = await judge(site);
    const firstRender = fetched.lastIndexOf(rendered[0]);
    const result = await judgeTimed(site, (call) => (call === firstRender ? HOUR : 0));
    expect(result).toMatchObject({ verdict: 'csr', render_count: 1 });
  });

  test.each(['rate_limit', 'outage'] as const)('does not count the hours lost to a %s', async (kind) => {
    const delay = new DownloaderDelay('Not now', kind, 1);
    const putOff = new Set<string>();
    const onceEach = (_: number, request: string) => (putOff.has(request) ? 0 : putOff.add(request) && delay);
    expect((await judgeTimed(staticSite(), onceEach)).verdict).toBe('ssr');
  });
});

describe('sitemaps', () => {
  const urlset = (...urls: string[]) =>
    `<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`;
  const index = (...urls: string[]) =>
    `<sitemapindex>${urls.map((url) => `<sitemap><loc>${url}</loc></sitemap>`).join('')}</sitemapindex>`;
  const HIDDEN = 'https://shop.test/app/1';

  test.each([
    ['at /sitemap.xml', { '/sitemap.xml': urlset(HIDDEN) }],
    ['with an old scheme and host', { '/sitemap.xml': urlset('http://www.shop.test/app/1') }],
    ['declared, as text', { '/robots.txt': 'Sitemap: https://shop.test/map.txt', '/map.txt': `\uFEFF${HIDDEN}\r\n` }],
    ['gzipped, in an index', { '/sitemap.xml': index('/a.xml.gz'), '/a.xml.gz': { raw: gzipSync(urlset(HIDDEN)) } }],
    ['cut off', { '/sitemap.xml': urlset(HIDDEN, HIDDEN).slice(0, -30) }],
  ])('lead to unlinked pages: %s', async (_, files) => {
    const result = await judge({ ...staticSite(), '/app/1': app(prose('app')), ...files });
    expect(result.reason_code).toBe('mixed');
    expect(result.pages[0]).toMatchObject({ url: HIDDEN, found_by: 'sitemap' });
  });

  test('entities, CDATA and prefixes are read, and images are not pages', async () => {
    const xml = `<?xml version="1.0"?><s:urlset><s:url><s:loc> /a?x=1&amp;y=2 </s:loc>
      <image:image><image:loc>/a.png</image:loc></image:image></s:url><url><loc><![CDATA[/b]]></loc></url></s:urlset>`;
    expect((await readSitemap(Buffer.from(xml))).pages).toEqual(['/a?x=1&y=2', '/b']);
  });

  test('at most eight files are fetched, and none twice', async () => {
    const files = Array.from({ length: 50 }, (_, number) => `/map${number}.xml`);
    const loops = Object.fromEntries(['/sitemap.xml', ...files].map((file) => [file, index('/sitemap.xml', ...files)]));
    const fetched = (await judge({ ...staticSite(), ...loops })).fetched.filter((url) => url.endsWith('.xml'));
    expect([fetched.length, new Set(fetched).size]).toEqual([8, 8]);
  });

  test('inflation stops at the limit and keeps what came before', async () => {
    const padding = Array(500).fill(gzipSync(Buffer.alloc(4_000_000, ' ')));
    const bomb = Buffer.concat([gzipSync(urlset('/first')), ...padding, gzipSync(urlset('/last'))]);
    expect((await readSitemap(bomb)).pages).toEqual(['/first']);
  });
});
