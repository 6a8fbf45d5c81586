// Sites on which the raw and the rendered text agree, and which need a browser all the same; and their static look-alikes.
import { describe, expect, test } from 'vitest';
import { DEFAULT_JUDGE_SETTINGS, judgementSchema } from '../../sampler/contracts/judgement.ts';
import { mayFetchContent } from '../../sampler/judge/data-calls.ts';
import { decide, judgeDomain, samplePages } from '../../sampler/judge/index.ts';
import { isSideAddress } from '../../sampler/judge/regions.ts';
import { pageWith } from '../support/labelled-domains.ts';
import { app, html, judge, links, PATHS, prose, serve, siteOf, staticSite } from '../support/memory-site.ts';

const FOOTER = `<div>${prose('footer', 40)}</div>`;
const page = (path: string, main: string, after = '') =>
  html(`${links(PATHS)}<main><h1>${prose(`title ${path}`, 6)}</h1>${main}</main>${FOOTER}${after}`);
const times = (count: number, part: (index: number) => string) =>
  Array.from({ length: count }, (_, i) => part(i)).join('');
const pictures = (path: string, attribute = 'src') => times(6, (i) => `<img ${attribute}="/img${path}/${i}.jpg">`);

/** A static site in which one page is made otherwise. */
const withOne = (shop) => ({ ...siteOf((path) => page(path, prose(path, 200))), '/shop/1': shop });
const shopOf = ({ pages }) => pages.find(({ url }) => url.endsWith('/shop/1'));
const lead = prose('lead', 50);

describe('ssr needs content on two pages', () => {
  test.each([
    ['only headings', siteOf((path) => page(path, ''))],
    ['a sentence on each page', siteOf((path) => page(path, prose(path, 20)))],
    ['a splash page', { '/': html(prose('welcome', 200)) }],
    ['a chooser of other hosts', { '/': html(`${prose('welcome')}<a href="https://en.shop.test/">English</a>`) }],
    ['a splash page and its small print', staticSite(['/privacy-policy', '/terms.html'])],
    ['one long notice everywhere', siteOf((_, nav) => html(nav + prose('notice', 500)))],
    ['a section of leads', { ...withOne(page('1', prose('1', 20))), '/shop/2': page('2', prose('2', 20)) }],
  ])('%s is partial', async (_, site) => {
    expect((await judge(site)).verdict).toBe('partial');
  });

  test('a page under several queries keeps its content', async () => {
    const orders = [...'abcd'].map((order) => `/news/1?sort=${order}`);
    const site = siteOf((path, nav) => html(nav + prose(path.replace(/\?.*/, ''))), ['/about', ...orders]);
    expect((await judge(site)).verdict).toBe('ssr');
  });

  test('short pages use up no more renders than leaves room for two full ones', async () => {
    const tags = [...'abcdef'].map((tag) => `/tags/${tag}`);
    const main = (path: string) => (path.startsWith('/news') ? prose(path) : `<a href="/news/1?from=${path}">News</a>`);
    const paths = [...tags, '/news/1', '/news/2'];
    const result = await judge(siteOf((path, nav) => html(nav + prose(path, 15) + main(path)), paths));
    expect(result).toMatchObject({ verdict: 'ssr', render_count: 5 });
  });
});

describe('a shell that stays empty', () => {
  test.each([
    ['no_content', ''],
    ['still_waiting', `${lead}<ul></ul>`],
    ['still_waiting', `<p>Offers</p><div id="a"></div>${lead}`],
    ['still_waiting', `<div style="min-height:200vh">${lead}</div><div id="a"></div><p>Thanks</p>`],
    ['still_waiting', `${lead}<div class="productList"></div>`],
    ['still_waiting', `${lead}<div class="h-4 animate-pulse"></div>`],
    ['still_waiting', `${prose('lead', 70)}<p>Please give your consent to view the offers.</p>`],
  ])('is %s, with only the fields of the contract: %s', async (doubt, main) => {
    const result = await judge(withOne(page('shop', main)));
    expect([result.verdict, result.reason_code, shopOf(result).doubt]).toEqual(['partial', 'empty_shell', doubt]);
  });

  test.each(['Could not load the offers', '数据加载失败', '読み込みに失敗しました', '불러오지 못했습니다'])(
    'says so: %s',
    async (message) => {
      const text = prose('lead', 190);
      const result = await judge(
        withOne({ raw: page('shop', text), rendered: page('shop', `${text}<p>${message}</p>`) }),
      );
      expect([result.verdict, shopOf(result).waiting_signs]).toEqual(['partial', ['load_error']]);
    },
  );

  test('behind a consent wall is walled, however static the rest is', async () => {
    const result = await judge(withOne(page('shop', `<p>Accept cookies to continue.</p>`).replace(FOOTER, '')));
    expect(result.reason_code).toBe('walled');
  });

  test.each([
    ['https://shop.test/api/offers?page=1', 403, 'data_call_failed'],
    ['https://api.backend.test/v2/offers', null, 'data_call_failed'],
    ['https://shop.test/api/posts/ad41c2f0-7c1e-4b7a-ad41-0f3c5e7a9b1d', 500, 'data_call_failed'],
    ['https://api.backend.me/offers', null, 'data_call_failed'],
    ['https://stats.shop.test/x', null, 'static'],
    ['https://shop.test/api/users/me', 401, 'static'],
    ['https://shop.test/api/collect', 404, 'static'],
    ['https://shop.test/api/comments?post=1', 500, 'static'],
    ['https://shop.test/api/auth/session', 401, 'static'],
    ['https://shop.test/news/3?_rsc=1x', 404, 'static'],
    ['https://counter.test/g/x', null, 'static'],
  ])('a failed call to %s (%s) gives %s', async (url, status, reason) => {
    const result = await judge(withOne({ raw: page('shop', lead), failedDataCalls: [{ url, status }] }));
    expect(result.reason_code).toBe(reason);
    expect(shopOf(result).failed_data_calls).toEqual([{ url, status, may_be_content: reason !== 'static' }]);
  });

  test('a call that fails on full pages too is a beacon', async () => {
    const failedDataCalls = [{ url: 'https://shop.test/x/y', status: 404 }];
    const site = siteOf((path) => ({ raw: page(path, prose(path, path === '/shop/1' ? 50 : 200)), failedDataCalls }));
    expect((await judge(site)).verdict).toBe('ssr');
  });
});

describe('what passes for an advert or a counter', () => {
  test.each([
    ['blog.me', 'api.blog.me/posts/1', true],
    ['www.dev-log.io', 'api.dev-log.io/posts', true],
    ['football-stats.com', 'api.football-stats.com/matches', true],
    ['football-stats.com', 'football-stats.backend.test/api/matches', true],
    ['stats.shop.test', 'api.stats.shop.test/matches', true],
    ['football-stats.com', 'stats.football-stats.com/x', false],
    ['football-stats.com', 'api.football-stats.com/stats', false],
  ])('on %s, a call to %s may be for content: %s', (host, address, expected) => {
    expect(mayFetchContent(`https://${address}`, new URL(`https://${host}/`))).toBe(expected);
  });

  test.each([
    ['/static/js/main.ad3f91c2.js', false],
    ['/static/js/main.ad319172.js', false],
    ['https://pixel-art.test/app.js', false],
    ['//cdn.Pixel-Art.test:8443/app.js', false],
    ['/themes/pixel-art/app.js', false],
    ['/js/ad.js', true],
    ['/img/ad2.png', true],
    ['/img/ad300x250.png', true],
    ['https://pixel-art.test/pixel.gif', true],
    ['https://ads.pixel-art.test/show.js', true],
    ['https://pixel.other.test/p.js', true],
  ])('on pixel-art.test, %s does: %s', (address, expected) => {
    expect(isSideAddress(address, 'www.pixel-art.test')).toBe(expected);
  });

  test.each([
    ['script', (origin) => page('shop', `${lead}<ul></ul>`).replace('/site.js', `${origin}/site.js`)],
    [
      'pictures',
      (origin) => ({
        raw: page('shop', lead),
        rendered: page('shop', lead + pictures('').replaceAll('/img', `${origin}/img`)),
      }),
    ],
  ])("a site's name does not hide its own %s", async (_, shop) => {
    const origin = 'https://counter-strike.test';
    const site = Object.entries(withOne(shop(origin))).map(([path, each]) => [origin + path, each]);
    const { judgement } = await judgeDomain('counter-strike.test', serve(Object.fromEntries(site)).context);
    expect(judgement.verdict).toBe('partial');
  });
});

describe('content that appears on scrolling', () => {
  const first = times(5, (i) => `<article>${prose(`item ${i}`, 60)}</article>`);
  const loader = `<script>new IntersectionObserver(async () => list.append(await fetch('/more'))).observe(end)</script>`;

  test.each([
    ['a sentinel', '<div id="scrollSentinel"></div>'],
    ['a hint', '<p>上拉加载更多</p>'],
    ['a button', '<button>Load more</button>'],
    ['an island', '<astro-island client="visible"><p>Loading…</p></astro-island>'],
    ['an inline loader', loader],
    ["a framework's bare box", '<div data-v-1f style="height:1px"></div>'],
  ])('is expected from %s when the downloader does not scroll', async (_, end) => {
    expect((await judge(withOne(page('shop', first + end)))).reason_code).toBe('loads_on_scroll');
  });

  test.each([
    ['min-height:200px', 'loads_on_scroll'],
    ['height:40px', 'static'],
  ])('a last box of %s, on a page without main, gives %s', async (style, reason) => {
    const shop = html(`${prose('a')}${prose('b')}<div data-v-1f style="${style}"></div><footer>Shop</footer>`);
    expect((await judge(withOne(shop))).reason_code).toBe(reason);
  });

  test('is measured when it does', async () => {
    const shop = { raw: page('shop', first + loader), rendered: page('shop', first + prose('more', 400)) };
    expect((await judge(withOne(shop))).reason_code).toBe('mixed');
  });

  test('is not lost when a link leads to the next page', async () => {
    const shop = page('shop', `${first}<div class="sentinel"></div><a rel="next" href="/shop/2">Older</a>`);
    expect((await judge(withOne(shop))).verdict).toBe('ssr');
  });
});

describe.each([
  ['links', (path: string) => times(10, (i) => `<a href="https://other.test${path}/${i}"></a>`)],
  ['pictures', pictures],
  ['pictures', (path: string) => pictures(path).replace(/<img.*?>/g, '<button>$&</button>')],
  ['pictures', (path: string) => times(6, (i) => `<div style="background-image: url('/img${path}/${i}.jpg')"></div>`)],
  ['players', (path: string) => `<video><source src="/films${path}.mp4"></video>`],
  ['players', (path: string) => `<iframe src="https://tube.test/embed${path}"></iframe>`],
  ['frames', (path: string) => `<iframe src="/reader${path}.pdf"></iframe>`],
  ['embeds', (path: string) => `<iframe src="https://other.test/book${path}"></iframe>`],
])('content that is %s', (kind, items) => {
  test('is csr when scripts add it to a heading', async () => {
    const result = await judge(siteOf((path) => ({ raw: page(path, ''), rendered: page(path, items(path)) })));
    expect([result.verdict, result.pages[0].new_items?.[0].kind]).toEqual(['csr', kind]);
  });

  test('is doubtful when they add it to a description', async () => {
    const result = await judge(withOne({ raw: page('shop', lead), rendered: page('shop', lead + items('/shop')) }));
    expect([result.reason_code, shopOf(result).doubt]).toEqual(['borderline', 'new_items']);
  });

  test('is evidence of a static page unless it is a frame', async () => {
    const { verdict } = await judge(siteOf((path) => page(path, items(path))));
    expect(verdict).toBe(['frames', 'embeds'].includes(kind) ? 'partial' : 'ssr');
  });
});

test.each([
  ['site-grid', 'borderline'],
  ['sidebar', 'static'],
])('links that scripts put in a nav called %s, under the heading, give %s', async (name, reason) => {
  const shop = (inner: string) => page('shop', `${lead}<nav class="${name}">${inner}</nav>`);
  const rendered = shop(times(12, (i) => `<a href="https://site${i}.test/">Site</a>`));
  expect((await judge(withOne({ raw: shop(''), rendered }))).reason_code).toBe(reason);
});

test.each([
  ['', 'borderline'],
  ['class="particles"', 'static'],
])('a large canvas that scripts add to every page, with "%s", gives %s', async (names, reason) => {
  const canvas = `<canvas width="900" height="700" ${names}></canvas>`;
  const site = siteOf((path) => ({ raw: page(path, prose(path, 50)), rendered: page(path, prose(path, 50) + canvas) }));
  expect((await judge(site)).reason_code).toBe(reason);
});

test.each([
  ['show', `<script>function show(id) { location.href = '/show/' + id }</script>`, 'script_navigation'],
  ['goDetail', '', 'script_navigation'],
  ['goDetail', times(4, (i) => `<a href="/show/7${i}.html">More</a>`), 'static'],
  ['go', '<script>function go(id) { slides.turnTo(id) }</script>', 'static'],
  ['toggle', '', 'static'],
])('rows that call %s with an id, beside "%s", give %s', async (name, rest, reason) => {
  const rows = times(4, (i) => `<a href="javascript:${name}(7${i})">Open</a>`);
  expect((await judge(withOne(page('shop', prose('shop', 200) + rows + rest)))).reason_code).toBe(reason);
});

describe('pages that no plain link leads to', () => {
  const splash = (entry: string) => html(`${prose('welcome')}${links(['/about', '/help/start'])}${entry}`);
  const site = (home) => ({ ...staticSite(['/about', '/help/start']), '/': home, '/en/': app(prose('app')) });

  test.each([
    `<div onclick="location.href='/en/'">English</div>`,
    `<a href="#" onclick="window.open('en/')">English</a>`,
    `<a href="javascript:goTo('/en/')">English</a>`,
    '<li data-href="/en/">English</li>',
    '<select><option value="/en/">English</option></select>',
  ])('are found by %s', async (entry) => {
    const result = await judge(site(splash(entry)));
    expect([result.reason_code, result.pages[0].found_by]).toEqual(['mixed', 'script_link']);
  });

  test('are found by the downloader, and suspected without it', async () => {
    const raw = splash('<button>English</button>').replace(prose('welcome'), prose('welcome', 50));
    expect((await judge(site({ raw, navigationTargets: ['https://shop.test/en/'] }))).reason_code).toBe('mixed');
    expect((await judge(site(raw))).reason_code).toBe('script_navigation');
  });

  test('rule out ssr though they are static, unless links lead there too', async () => {
    const rows = PATHS.map((path) => `<div onclick="location='${path}'">Open</div>`).join('');
    const home = html(prose('home', 200) + rows);
    expect((await judge({ ...siteOf((path) => html(prose(path))), '/': home })).reason_code).toBe('script_navigation');
    expect((await judge({ ...staticSite(), '/': home })).verdict).toBe('ssr');
  });

  test('an action in a handler is not fetched', async () => {
    const result = await judge(site(splash(`<button onclick="remove('/items/3/drop')">Remove</button>`)));
    expect(result.fetched).not.toContain('/items/3/drop');
  });

  test.each(['/?s=/news/1', '/index.php?s=%2Fnews%2F1', '/?q=node/1', '/index.php?/news/1'])(
    'a route in the query is a page: %s',
    async (route) => {
      const result = await judge({ ...staticSite([...PATHS, route, '/?s=/user/logout']), [route]: app(prose('app')) });
      expect([result.reason_code, result.fetched.includes('/?s=/user/logout')]).toEqual(['mixed', false]);
    },
  );
});

describe('walls', () => {
  describe.each([200, 403])('under %i', (status) => {
    test.each([
      ['en', 'For licensing reasons this service is not currently available in your country.'],
      ['en', 'It appears that you are connecting from a country in which we hold no rights.'],
      ['en', 'We cannot at this time offer this website to visitors from where you are.'],
      ['ja', '海外からアクセスされているお客様へ'],
      ['zh', '很抱歉，由于版权限制，您所在的地区暂时无法访问本站。'],
      ['ja', '申し訳ございませんが、お住まいの地域ではご利用いただけません。'],
      ['ko', '저작권 문제로 해당 국가에서는 서비스를 이용하실 수 없습니다.'],
    ] as const)('a long region block in %s is walled, though it links to static pages', async (language, notice) => {
      const raw = html(
        `${links(PATHS)}${prose('sorry', 100, language)}<p>${notice}</p>${prose('more', 150, language)}`,
      );
      const result = await judge({ ...staticSite(), '/': { status, raw } });
      expect(result.reason_code).toBe('walled');
      expect(result.pages.find((page) => page.found_by === 'home')?.set_aside_reason).toBe('region_wall');
    });
  });

  test.each(['text/html', 'text/plain'])('451 needs no words, in %s', async (type) => {
    expect((await judge({ '*': { status: 451, type, raw: 'No' } })).reason_code).toBe('walled');
  });

  test.each([200, 403, 429, 503])('a challenge under %i is walled', async (status) => {
    const challenge = { status, raw: html('<h1>Checking your browser</h1>') };
    expect((await judge({ '/': challenge })).reason_code).toBe('walled');
    expect((await judge({ '*': challenge })).reason_code).toBe('walled');
  });

  test('one closed folder leaves a static site ssr', async () => {
    expect((await judge(withOne({ status: 403, raw: '<h1>Access denied</h1>' }))).verdict).toBe('ssr');
  });
});

describe('static sites stay ssr', () => {
  const comments = (path: string) => times(4, (i) => `<article>${prose(`${i} on ${path}`, 50)}</article>`);
  const advert = (path: string) =>
    `<a href="https://buy.test${path}"><img src="https://buy.test${path}.png"></a>${prose(`buy ${path}`, 30)}`;

  test.each([
    [
      'lazy pictures',
      (path: string) => [
        pictures(path, 'src="/blank.gif" data-src'),
        pictures(`${path}`).replaceAll('"/', '"https://shop.test/'),
      ],
    ],
    ['pictures in noscript', (path: string) => [`<noscript>${pictures(path)}</noscript>`, pictures(path)]],
    [
      'named comments',
      (path: string) => ['<div id="comments">Loading…</div>', `<div id="comments">${comments(path)}</div>`],
    ],
    ['labelled comments', (path: string) => ['', `<section><h2>评论 (4)</h2>${comments(path)}</section>`]],
    [
      'comments after a heading',
      (path: string) => ['', comments(path)].map((inner) => `<h2>Comments</h2><div>${inner}</div>`),
    ],
    [
      'an inline loader for comments',
      () =>
        Array(2).fill(`<h2>Comments</h2><div id="a"></div>
          <script>onscroll = async () => document.getElementById('a').append(await fetch('/c'))</script>`),
    ],
    ['a note on some goods', () => Array(2).fill('<p>Some products are not available in your country.</p>')],
    ['comments that fail', () => ['<p>Loading comments…</p>', '<p>Could not load the comments.</p>']],
    [
      'comments that wait for a scroll',
      () => Array(2).fill('<astro-island client="visible" component-url="/_astro/Comments.1f.js"></astro-island>'),
    ],
    ['adverts', (path: string) => ['<div class="ad-slot"></div>', `<div class="ad-slot">${advert(path)}</div>`]],
    [
      'a frame of an advert size',
      (path: string) => ['', `<iframe width="300" height="250" src="https://buy.test${path}"></iframe>`],
    ],
    [
      "an advert's appended frame",
      (path: string) => [
        '',
        `<iframe src="/ads/1"></iframe><div data-crawlbook-frame="https://shop.test/ads/1">${advert(path)}</div>`,
      ],
    ],
    ["a framework's box of buttons at the end", () => Array(2).fill('<div data-v-1f><button>Share</button></div>')],
    ['tracking pixels', (path: string) => ['', times(5, (i) => `<img width="1" height="1" src="/t${path}/${i}.gif">`)]],
  ])('with %s', async (_, sides) => {
    const site = siteOf((path) => {
      const [raw, rendered] = sides(path).map((extra) => page(path, prose(path, 70) + extra));
      return { raw, rendered };
    });
    expect((await judge(site)).verdict).toBe('ssr');
  });
});

describe('replay', () => {
  test('stored pages give the live verdict, with its doubts', async () => {
    const site = withOne({
      raw: page('shop', lead),
      failedDataCalls: [{ url: 'https://shop.test/api/a', status: 403 }],
    });
    const stored = JSON.parse(JSON.stringify(await samplePages('shop.test', serve(site).context, 10)));
    const { reason_code, pages } = decide(stored, DEFAULT_JUDGE_SETTINGS);
    const live = await judge(site);
    expect([reason_code, pages.map((page) => page.doubt)]).toEqual([
      live.reason_code,
      live.pages.map((page) => page.doubt),
    ]);
  });

  test('evidence without the optional fields opens and decides', () => {
    const judgement = { domain: 'shop.test', ...decide([pageWith(0), pageWith(0.1)], DEFAULT_JUDGE_SETTINGS) };
    expect(judgementSchema.parse(judgement).verdict).toBe('ssr');
  });
});
