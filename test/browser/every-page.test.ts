import { readdirSync } from 'node:fs';
import axe from 'axe-core';
import { beforeAll, expect, test } from 'vitest';
import { ADMIN, createAdmin, overflowOf, settled, useBrowser } from '../support/browser.ts';
import { seedRealistic } from '../support/realistic.ts';
import { useService } from '../support/service.ts';

const service = useService();
const browser = useBrowser(service);

// Read from the routes' folder, so that a new page is covered without being listed.
const ROUTES = readdirSync(new URL('../../dashboard/src/routes', import.meta.url), { recursive: true })
  .filter((file) => file.endsWith('+page.svelte'))
  .map((file) => `/${file.replace(/\(\w+\)\/|\/?\+page\.svelte$/g, '')}`);
// By a redirect, the printed link and the user menu.
const REACHED_OTHERWISE = ['/sign-in', '/setup', '/account'];
let paths;

beforeAll(async () => {
  await createAdmin(service);
  const [pack] = await seedRealistic(service);
  paths = ROUTES.map((route) => route.replace('[id]', pack.id));
});

async function seriousFindings(page) {
  // Evaluated from outside, which the page's content security policy does not hinder.
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ['violations'] }));
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)} ${nodes[0].any[0]?.message ?? ''}`);
}

test.each([
  { width: 375, locale: 'en-US', colorScheme: 'dark' },
  { width: 1440, locale: 'zh-CN', colorScheme: 'light' },
])(
  'every page fits $width pixels, is accessible and is linked to, in $locale and $colorScheme',
  { timeout: 240_000 },
  async (options) => {
    const page = await browser.open({ as: ADMIN, ...options });
    const faults = [];
    const linked = new Set(REACHED_OTHERWISE);
    expect(paths.length).toBeGreaterThan(15);
    for (const path of paths) {
      await page.goto(path);
      await settled(page);
      for (const target of await page.$$eval('a[href]', (links) => links.map((link) => link.pathname)))
        linked.add(target);
      const overflow = await overflowOf(page);
      if (overflow > 0) faults.push(`${path} overflows by ${overflow} pixels`);
      faults.push(...(await seriousFindings(page)).map((finding) => `${path} ${finding}`));
    }
    expect(faults).toEqual([]);
    expect(
      paths.filter((path) => !linked.has(path)),
      'pages that no link leads to',
    ).toEqual([]);
  },
);
