import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { overflowOf, settled } from './browser.ts';

const AXE_SOURCE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** Read from an app's folder, so that a new page is covered without being listed. */
export const routesOf = (app) =>
  readdirSync(new URL(`../../${app}/src/routes`, import.meta.url), { recursive: true })
    .filter((file) => file.endsWith('+page.svelte'))
    .map((file) => `/${file.replace(/\(\w+\)\/|\/?\+page\.svelte$/g, '')}`);

async function seriousFindings(page) {
  // Evaluated from outside, which the page's content security policy does not hinder.
  await page.evaluate(AXE_SOURCE);
  // Only the findings leave the page: the whole result is slow to hand over.
  const violations = await page.evaluate(async () =>
    (await globalThis.axe.run({ resultTypes: ['violations'], preload: false })).violations.map(
      ({ id, impact, nodes }) => ({ id, impact, nodes: nodes.slice(0, 1) }),
    ),
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)} ${nodes[0].any[0]?.message ?? ''}`);
}

/** What is wrong with these pages: overflow, serious findings of axe, or that no link leads to one. */
export async function visitAll(page, paths, reachedOtherwise) {
  const faults = [];
  const linked = new Set(reachedOtherwise);
  for (const path of paths) {
    await page.goto(path);
    await settled(page);
    for (const target of await page.$$eval('a[href]', (links) => links.map((link) => link.pathname)))
      linked.add(target);
    const overflow = await overflowOf(page);
    if (overflow > 0) faults.push(`${path} overflows by ${overflow} pixels`);
    faults.push(...(await seriousFindings(page)).map((finding) => `${path} ${finding}`));
  }
  return [...faults, ...paths.filter((path) => !linked.has(path)).map((path) => `no link leads to ${path}`)];
}
