import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DEFAULT_JUDGE_SETTINGS } from '../../sampler/contracts/judgement.ts';
import { decide, judgeDomain, samplePages } from '../../sampler/judge/index.ts';
import { app, html, judge, links, PATHS, prose, serve, siteOf, staticSite } from '../support/memory-site.ts';

const BOILERPLATE = `<div>${prose('boilerplate', 600)}</div>`;

describe.each(['zh', 'en', 'ja', 'ko'] as const)('in %s', (language) => {
  const text = (path: string) => prose(path, 120, language);

  test('a static site is ssr after four renders', async () => {
    const result = await judge(siteOf((path, nav) => html(nav + text(path))));
    expect(result).toMatchObject({ verdict: 'ssr', reason_code: 'static', language, ratio: 0, render_count: 4 });
    expect(result.rendered).toHaveLength(4);
  });

  test('an app is csr after three, with pages found in its rendered links', async () => {
    const result = await judge(siteOf((path, nav) => app(nav + text(path))));
    expect(result).toMatchObject({ verdict: 'csr', language, ratio: 1, render_count: 3 });
    expect(result.pages.map((page) => page.found_by)).toEqual(['home', 'rendered_link', 'rendered_link']);
  });
});

describe('content that could be lost', () => {
  test('one client-built section among twelve is found in two renders', async () => {
    const paths = [...'abcdefghijkl'].flatMap((section) => [`/${section}/1`, `/${section}/2`]);
    const page = (path: string, nav: string) =>
      path.startsWith('/g/') ? app(prose(path), nav) : html(nav + prose(path));
    expect(await judge(siteOf(page, paths))).toMatchObject({
      verdict: 'partial',
      reason_code: 'mixed',
      render_count: 2,
    });
  });

  test.each([
    ['a short body inside heavy boilerplate', (path: string) => [BOILERPLATE, BOILERPLATE + prose(path, 25)]],
    ['the same body on every page', (path: string) => [prose(path, 15), prose(path, 15) + prose('same', 200)]],
    ['text swapped for as much other text', (path: string) => [prose(path), prose(`new ${path}`)]],
    ['text only in noscript', (path: string) => [`<noscript>${prose(path)}</noscript>`, prose(path)]],
    ['text only in a template', (path: string) => [`<template>${prose(path)}</template>`, prose(path)]],
    ['text only in script state', (path: string) => [`<script>state = "${prose(path)}"</script>`, prose(path)]],
    ['an app inside a header', (path: string) => ['', `<header>${prose(path)}</header>`]],
    [
      'an open shadow root',
      (path: string) => [
        '<my-app></my-app>',
        `<my-app><template shadowrootmode="open">${prose(path)}</template></my-app>`,
      ],
    ],
  ])('%s is csr', async (_, sides) => {
    const site = siteOf((path, nav) => ({ raw: html(nav + sides(path)[0]), rendered: html(nav + sides(path)[1]) }));
    expect((await judge(site)).verdict).toBe('csr');
  });

  test('much new text counts even beside more static text', async () => {
    const page = (path: string, nav: string) => ({
      raw: html(nav + prose(path, 900)),
      rendered: html(nav + prose(path, 900) + prose(`reviews ${path}`, 100)),
    });
    expect(await judge(siteOf(page))).toMatchObject({ verdict: 'partial', reason_code: 'borderline' });
  });

  test.each([
    ['a closed shadow root', '<my-app></my-app>'],
    ['a placeholder that stays', `${BOILERPLATE}<div>Loading…</div>`],
  ])('%s, empty on both sides, is partial', async (_, body) => {
    const result = await judge(siteOf((path, nav) => html(`${nav}<h1>${path}</h1>${body}`)));
    expect(result).toMatchObject({ verdict: 'partial', reason_code: 'empty_shell' });
  });

  test.each([{ rendered: null }, { stillLoading: true }, { renderedStatus: 503, rendered: 'Sorry' }])(
    'a render that fails (%o) rules out ssr',
    async (failure) => {
      const result = await judge({ ...staticSite(), '/about': { raw: html(prose('about', 40)), ...failure } });
      expect(result.verdict).toBe('partial');
      expect(result.pages).toContainEqual(expect.objectContaining({ set_aside_reason: 'render_failed' }));
    },
  );

  test('a render that comes back blank is no evidence of a static page', async () => {
    const result = await judge(siteOf((path, nav) => ({ raw: html(nav + prose(path)), rendered: html(nav) })));
    expect(result).toMatchObject({ verdict: 'partial', reason_code: 'empty_shell' });
  });

  test('a home page does not speak for pages that were not reached because renders ran out', async () => {
    const exits = ['/go/1', '/out/2', '/away/3'];
    const site = siteOf(
      (path, nav) => {
        if (exits.includes(path)) return { raw: html(''), renderedUrl: 'https://other.test/' };
        return { raw: html(nav + prose(path)), rendered: html(nav + prose(path === '/' ? path : 'swapped')) };
      },
      [...exits, '/app/1'],
    );
    expect(await judge(site)).toMatchObject({ verdict: 'partial', render_count: 4 });
  });

  test.each([null, { status: 503 }, { status: 429 }])('a section that is down (%o) rules out ssr', async (page) => {
    const result = await judge({ ...staticSite(), '/shop/1': page, '/shop/2': page });
    expect(result).toMatchObject({ verdict: 'partial', reason_code: 'too_little_evidence' });
  });

  test.each(['text/html, text/html', 'Text/HTML charset=utf-8'])('an app served as %s is csr', async (type) => {
    expect((await judge({ '/': { ...app(prose('app')), type } })).verdict).toBe('csr');
  });

  test('hash routes are rendered with their hash', async () => {
    const raw = html(links(['#/list', '#top']) + prose('welcome'));
    const result = await judge({ '/': raw, '/#/list': { rendered: html(prose('list')) } });
    expect(result).toMatchObject({ verdict: 'partial', rendered: ['/#/list', '/'] });
  });

  test('an app served as the 404 page is client-built', async () => {
    const site = siteOf((path, nav) => (path === '/' ? html(nav + prose(path)) : { ...app(prose(path)), status: 404 }));
    expect((await judge(site)).reason_code).toBe('mixed');
  });

  test('a site with a client-built page among those rendered is never ssr or unknown', async () => {
    const page = fc.record({
      kind: fc.constantFrom('static', 'static', 'static', 'mount', 'unmarked', 'swapped', 'error', 'wall'),
      words: fc.integer({ min: 15, max: 150 }),
    });
    const sites = fc.record({
      pages: fc.array(page, { minLength: 1, maxLength: 8 }),
      language: fc.constantFrom('zh', 'en', 'ja', 'ko'),
      boilerplateWords: fc.constantFrom(0, 30, 300),
      hasBanner: fc.boolean(),
    });
    let sitesWithClientPage = 0;
    const property = fc.asyncProperty(sites, async ({ pages, language, boilerplateWords, hasBanner }) => {
      const paths = pages.map((_, index) => (index === 0 ? '/' : `/${'abcdefgh'[index]}/1`));
      const frame = links(paths) + prose('frame', boilerplateWords, language);
      const banner = hasBanner ? prose('banner', 20, language) : '';
      const site = pages.map(({ kind, words }, index) => {
        // An unmarked page has only its amount of text to give it away.
        const text = prose(paths[index], kind === 'mount' ? words : words + 60, language);
        const sides = (raw: string) => ({ raw: html(frame + raw), rendered: html(frame + text + banner) });
        if (kind === 'mount') return app(text + banner, frame);
        if (kind === 'error') return { status: 500, raw: 'Sorry' };
        if (kind === 'wall') return html('<h1>Verify you are human</h1>');
        return sides({ static: text, unmarked: '', swapped: prose(`old ${index}`, words, language) }[kind]);
      });
      const { verdict, rendered } = await judge(Object.fromEntries(paths.map((path, index) => [path, site[index]])));
      if (!rendered.some((path) => ['mount', 'unmarked', 'swapped'].includes(pages[paths.indexOf(path)].kind))) return;
      sitesWithClientPage++;
      expect(['csr', 'partial']).toContain(verdict);
    });
    await fc.assert(property, { seed: 7, numRuns: 60 });
    expect(sitesWithClientPage).toBeGreaterThan(20);
  });
});

describe('static sites that scripts touch stay ssr', () => {
  test.each([
    ['a banner on every page', () => `<div>${prose('banner', 70)}</div>`],
    ['a sidebar that differs by page', (path: string) => `<nav>${prose(`menu ${path}`, 300)}</nav>`],
    ['a counter', (path: string) => `<span>${path.length} readers</span>`],
  ])('%s', async (_, added) => {
    const page = (path: string, nav: string) => ({
      raw: html(nav + prose(path, 80)),
      rendered: html(nav + prose(path, 80) + added(path)),
    });
    expect((await judge(siteOf(page))).verdict).toBe('ssr');
  });

  test('a prerendered app with its state and its shadow roots', async () => {
    const page = (path: string, nav: string) =>
      html(`<div id="__next">${nav}<x-a><template shadowrootmode="open">${prose(path)}</template></x-a></div>
        <script id="__NEXT_DATA__" type="application/json">{}</script>`);
    const result = await judge(siteOf(page));
    expect(result.verdict).toBe('ssr');
    expect(result.pages[0].skeleton_features).toEqual(['state_blob', 'framework_marker']);
  });

  test('search, login and file links are not followed', async () => {
    const skipped = [
      '/search.html',
      '/?s=shoes',
      '/login',
      '/user/logout',
      '/a.pdf',
      'https://other.test/a',
      'mailto:a@b',
    ];
    const result = await judge({
      ...staticSite(),
      '/': html(links([...PATHS, ...skipped]) + prose('home')),
      '*': app('x'),
    });
    expect(result.verdict).toBe('ssr');
    expect(result.fetched.filter((url) => skipped.includes(url))).toEqual([]);
  });

  test('redirects by meta tag and by script are judged by where they lead', async () => {
    const result = await judge({
      ...staticSite(),
      '/': html('', '<meta http-equiv="Refresh" content="0; URL=\'/about\'">'),
      '/news/1': { raw: html(''), rendered: html(prose('moved')), renderedUrl: '/moved' },
      '/moved': html(prose('moved')),
    });
    expect(result.verdict).toBe('ssr');
    expect(result.pages.map((page) => page.url)).toContain('https://shop.test/moved');
  });

  const gbk = (head: string) =>
    Buffer.concat([
      Buffer.from(`<html><head>${head}</head><body>`),
      Buffer.from('d6d0cec4cdf8d2b3c4dac8dd'.repeat(8), 'hex'),
    ]);
  const chinese = '中文网页内容'.repeat(8);
  test.each([
    ['in the header', { raw: gbk(''), type: 'text/html; charset=GBK', rendered: chinese }],
    ['in a meta tag', { raw: gbk('<meta charset=gb2312>'), rendered: `<meta charset=gb2312>${chinese}` }],
    ['guessed by the browser', { raw: gbk(''), rendered: chinese }],
    ['in a BOM', { raw: Buffer.from(`\uFEFF${chinese}`, 'utf16le'), rendered: chinese }],
    ['misread by the browser', { raw: 'é1 '.repeat(40), rendered: 'Ã©1 '.repeat(40) }],
  ])('a charset %s', async (_, page) => {
    expect((await judge({ '/': page })).pages).toMatchObject([{ content_ratio: 0 }]);
  });
});

describe('walls and errors', () => {
  test.each([
    ['bot_wall', ['Checking your browser', '请完成安全验证', 'ロボットではありません', '로봇이 아닙니다']],
    ['consent_wall', ['Accept all cookies', '请同意使用 Cookie', 'Cookieの使用に同意する', '쿠키 사용에 동의']],
    ['login_wall', ['Please sign in', '请先登录', 'ログインが必要です', '로그인이 필요합니다']],
    ['soft_404', ['Page not found', '页面不存在', 'ページが見つかりません', '페이지를 찾을 수 없습니다']],
  ])('%s is set aside in four languages', async (reason, notices) => {
    for (const notice of notices) {
      const result = await judge({ '*': html(`<h1>${notice}</h1>${prose('small print', 30)}`) });
      expect([result.verdict, result.pages[0].set_aside_reason], notice).toEqual(['partial', reason]);
    }
  });

  test('an article about walls is a page', async () => {
    const site = { ...staticSite(), '/': html(`${links(PATHS)}<h1>Access denied</h1>${prose('essay', 300)}`) };
    expect((await judge(site)).verdict).toBe('ssr');
  });

  test('one short page for every address is not evidence, whatever it says', async () => {
    expect((await judge({ '*': html(prose('unknown wall', 50)) })).reason_code).toBe('too_little_evidence');
  });

  test.each([
    [403, html('Just a moment...')],
    [403, '<h1>403 Forbidden</h1>'],
    [521, '<script>document.cookie = "pass=1"; location.reload()</script>'],
  ])('a refusal that the browser passes means that the site needs one: %i %s', async (status, raw) => {
    const page = { status, raw, renderedStatus: 200, rendered: html(prose('home')) };
    expect((await judge({ '/': page })).verdict).toBe('csr');
  });

  test('a static home page does not speak for walled pages, and walls cost at most three renders', async () => {
    const result = await judge(siteOf((path, nav) => html(path === '/' ? nav + prose(path) : 'Are you a robot?')));
    expect(result).toMatchObject({ verdict: 'partial', render_count: 4 });
  });

  test('two static pages do not speak for a site that refuses the rest', async () => {
    const refused = { status: 403, raw: 'Forbidden' };
    const site = siteOf((path, nav) => (['/', '/about'].includes(path) ? html(nav + prose(path)) : refused));
    expect(await judge(site)).toMatchObject({ verdict: 'partial', reason_code: 'too_little_evidence' });
  });

  test('four static pages do not speak for twelve that are refused', async () => {
    const paths = [...'abcdefghijklmno'].map((section) => `/${section}/1`);
    const site = siteOf((path, nav) => (path < '/d' ? html(nav + prose(path)) : { status: 403 }), paths);
    expect(await judge(site)).toMatchObject({ verdict: 'partial', reason_code: 'too_little_evidence' });
  });

  test('a few broken pages leave a static site ssr', async () => {
    const site = { ...staticSite(), '/news/1': { status: 500 }, '/shop/1': html('<h1>404</h1>'), '/about': null };
    expect((await judge(site)).verdict).toBe('ssr');
  });

  test.each([
    ['no_answer', {}, []],
    ['only_errors', { '/': { status: 403, raw: 'Forbidden' } }, ['/']],
    ['no_html', { '/': { raw: '{}', type: 'application/json' } }, []],
  ])('%s is unknown and costs at most one render', async (reason_code, site, rendered) => {
    expect(await judge(site)).toMatchObject({ verdict: 'unknown', reason_code, ratio: null, rendered });
  });

  test('a throw from the port, at any request, decides nothing', async () => {
    const { fetched } = await judge(staticSite());
    for (let failAt = 0; failAt < fetched.length; failAt++) {
      const { context, requests } = serve(staticSite());
      const render: typeof context.render = (...request) =>
        requests.length === failAt ? Promise.reject(new Error('rate limited')) : context.render(...request);
      await expect(judgeDomain('shop.test', { ...context, render })).rejects.toThrow('rate limited');
    }
  });

  test('an aborted judgement stops', async () => {
    await expect(judge(staticSite(), { signal: AbortSignal.abort(new Error('stopping')) })).rejects.toThrow('stopping');
  });

  const many = (count: number, part: (index: number) => string) =>
    Array.from({ length: count }, (_, i) => part(i)).join('');
  test.each([
    ['nesting', () => '<div>'.repeat(200_000)],
    ['templates', () => '<template>'.repeat(50_000)],
    ['attributes', () => `<p ${many(100_000, (i) => `a${i} `)}>`],
    ['misnested formatting', () => `<p>${many(400, (i) => `<b id=${i}>`)}${'<p>x'.repeat(50_000)}`],
    ['size', () => 'x'.repeat(6_000_000)],
  ])('a page beyond the limit on %s is set aside', async (_, body) => {
    const result = await judge({ '/': html(body()) });
    expect([result.verdict, result.pages[0].set_aside_reason]).toEqual(['partial', 'too_complex']);
  });
});

describe('replay', () => {
  const added = (path: string) => prose('banner', 40) + (path === '/shop/1' ? prose('more', 20) : '');
  const site = siteOf((path, nav) => ({
    raw: html(nav + prose(path)),
    rendered: html(nav + prose(path) + added(path)),
  }));

  test.each([1, 2, 3, 5, 10])('deciding on stored pages equals a live judgement of %i', async (page_sample_count) => {
    const settings = { ...DEFAULT_JUDGE_SETTINGS, page_sample_count };
    const pages = await samplePages('shop.test', serve(site).context, 10);
    const { verdict, reason_code, ratio, render_count } = decide(pages, settings);
    expect(pages).toHaveLength(7);
    expect(await judge(site, { settings })).toMatchObject({ verdict, reason_code, ratio, render_count });
  });

  test("a language's thresholds change the verdict without a fetch", async () => {
    const pages = await samplePages('shop.test', serve(site).context, 10);
    const settings = structuredClone({ ...DEFAULT_JUDGE_SETTINGS, page_sample_count: 10 });
    settings.thresholds.zh.ssr_ratio = 0.05;
    expect(decide(pages, settings).verdict).toBe('ssr');
    settings.thresholds.en.ssr_ratio = 0.05;
    expect(decide(pages, settings).verdict).toBe('partial');
  });
});
