import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { app, html, judge, prose, serve, siteOf, staticSite } from '../support/memory-site.ts';

test('an app is surveyed once in each section, which still finds a static one', async () => {
  const paths = [...'abcdef'].flatMap((section) => [1, 2, 3].map((number) => `/${section}/${number}`));
  const site = siteOf((path, nav) => app(prose(path), nav), [...paths, '/about']);
  const result = await judge(site);
  const surveyed = new Set(result.fetched.filter((path) => paths.includes(path)));
  expect([result.verdict, surveyed.size]).toEqual(['csr', 6]);
  expect((await judge({ ...site, '/about': html(prose('about')) })).reason_code).toBe('mixed');
});

test('three pages are fetched side by side, and their order of arrival changes nothing', async () => {
  const { context } = serve(staticSite());
  const open = { now: 0, most: 0 };
  const render: typeof context.render = async (...request) => {
    open.most = Math.max(open.most, ++open.now);
    for (let turns = 12 - 3 * open.now; turns > 0; turns--) await setImmediate();
    open.now--;
    return context.render(...request);
  };
  expect((await judge(staticSite(), { render })).pages).toEqual((await judge(staticSite())).pages);
  expect(open.most).toBe(3);
});
