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
  const violations = await page.evaluate(async () => {
    const { axe } = globalThis;
    // A finding has the impact of its rule, so the lesser rules need not run.
    const lesser = axe._audit.rules.filter(({ impact }) => impact === 'minor' || impact === 'moderate');
    const rules = Object.fromEntries(lesser.map(({ id }) => [id, { enabled: false }]));
    const { violations } = await axe.run({ rules, resultTypes: ['violations'], preload: false });
    return violations.map(({ id, impact, nodes }) => ({ id, impact, nodes: nodes.slice(0, 1) }));
  });
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)} ${nodes[0].any[0]?.message ?? ''}`);
}

/** The numbers that some table shows only a part of, at either end of its scrolling and at places between. */
export const cutNumbersOf = (page) =>
  page.evaluate(async () => {
    const isPainted = (text) =>
      text.parentElement.checkVisibility({ opacityProperty: true }) &&
      getComputedStyle(text.parentElement).color !== 'rgba(0, 0, 0, 0)';
    function* numbersOf(cell) {
      const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
      while (texts.nextNode())
        if (/\d/.test(texts.currentNode.data) && isPainted(texts.currentNode)) yield texts.currentNode;
    }
    const cut = new Set();
    for (const table of document.querySelectorAll('table')) {
      const box = table.parentElement;
      const travel = box.scrollWidth - box.clientWidth;
      for (const share of travel > 0 ? [1, 0.6, 0.3, 0] : []) {
        box.scrollLeft = share * travel;
        await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
        for (const cell of table.querySelectorAll(':scope > * > tr > td.number')) {
          const first = cell.parentElement.cells[0];
          const isCovered = first !== cell && getComputedStyle(first).position === 'sticky';
          const view = box.getBoundingClientRect();
          const edges = [isCovered ? first.getBoundingClientRect().right : view.left, view.right];
          for (const text of numbersOf(cell)) {
            const range = new Range();
            range.selectNode(text);
            const { left, right } = range.getBoundingClientRect();
            if (edges.some((edge) => left < edge - 0.5 && edge + 0.5 < right))
              cut.add(`${table.ariaLabel}: ${text.data}`);
          }
        }
      }
    }
    return [...cut];
  });

/** What is wrong with these pages: overflow, a number cut in two, serious findings of axe, or that no link leads to one. */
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
    faults.push(...(await cutNumbersOf(page)).map((number) => `${path} cuts a number in ${number}`));
    faults.push(...(await seriousFindings(page)).map((finding) => `${path} ${finding}`));
  }
  return [...faults, ...paths.filter((path) => !linked.has(path)).map((path) => `no link leads to ${path}`)];
}
