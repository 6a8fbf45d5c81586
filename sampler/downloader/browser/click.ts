import { z } from 'zod';
import { isWebUrl } from '../../../core/contracts/common.ts';
import { MAX_NAVIGATION_TARGETS, MAX_URL_LENGTH } from '../../contracts/render.ts';
import { WALK, WATCHED } from './page-content.ts';
import { within } from './settle.ts';
import type { Tab } from './tabs.ts';

/** A page with this many links to its own host needs no other way onward. */
const ENOUGH_LINKS = 10;
const MAX_ELEMENTS = 5000;
/** For a handler that fades the page out before it leaves. */
const LAST_WAIT_MS = 100;

/** Runs in the page: notes what looks clickable and is no link, and says whether there is any. */
const FIND_CONTROLS = `(() => {
  const watched = ${WATCHED};
  const isLink = (element) => !/^(#?$|javascript:)/i.test(element?.getAttribute('href') ?? '');
  const elements = [];
  const links = new Set();
  (${WALK})((node) => {
    if (node.nodeType !== 1) return;
    if (node.localName === 'a' && isLink(node) && node.host === location.host) links.add(node.href);
    elements.push(node);
  });
  if (links.size >= ${ENOUGH_LINKS}) return false;

  const hasScripts = document.scripts.length > 0;
  const hasPointer = (element) => element && getComputedStyle(element).cursor === 'pointer';
  const isControl = (element) =>
    element.matches('[onclick], a[href^="javascript:" i]') ||
    (hasScripts && element.matches('button, [role=link], [role=button]')) ||
    (hasScripts && hasPointer(element) && !hasPointer(element.parentElement)) ||
    // A framework listens on the whole app.
    ((element.onclick || watched.clickable.has(element)) && !element.querySelector('a, h1, main'));
  watched.controls = elements
    .slice(0, ${MAX_ELEMENTS})
    .filter((element) => element.click && !element.matches('input, label, summary') && !(element.form && element.type === 'submit'))
    .filter((element) => !isLink(element.closest('a')) && element.checkVisibility() && isControl(element))
    .slice(0, ${MAX_NAVIGATION_TARGETS});
  return watched.controls.length > 0;
})()`;

/** Runs in the page: clicks each control, and notes and cancels where that leads. */
const CLICK_CONTROLS = `(async () => {
  const watched = ${WATCHED};
  const targets = new Set();
  watched.navigation.addEventListener('navigate', (event) => {
    if (!event.formData && event.downloadRequest === null) targets.add(event.destination.url);
    event.preventDefault();
  });
  window.open = (url) => void (url && targets.add(new URL(url, document.baseURI).href));
  for (const control of watched.controls) {
    control.click();
    await watched.sleep(0);
  }
  await watched.sleep(${LAST_WAIT_MS});
  return [...targets].filter((url) => url !== location.href && !url.endsWith('#'));
})()`;

/** Where a page with few links leads by script. The tab loses its network first, so no click reaches the site. */
export async function findNavigationTargets({ page, proxy }: Tab, limitMs: number): Promise<string[]> {
  async function click(): Promise<unknown> {
    if ((await page.evaluate(FIND_CONTROLS)) !== true) return [];
    proxy.cut();
    return page.evaluate(CLICK_CONTROLS);
  }
  const found = await within(limitMs, click()).catch(() => undefined);
  // A page that did not answer in time may yet be clicked, or have hung.
  if (found === undefined) proxy.cut();
  const urls = z.array(z.string()).safeParse(found).data ?? [];
  return urls.filter((url) => url.length <= MAX_URL_LENGTH && isWebUrl(url)).slice(0, MAX_NAVIGATION_TARGETS);
}
