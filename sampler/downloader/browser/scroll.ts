import type { Page } from 'playwright-core';
import type { DownloaderSettings } from '../config.ts';
import { ownFrames, WALK, WATCHED } from './page-content.ts';
import { within, type Settling } from './settle.ts';

/** A round goes to the end and waits for what that brings. An endless feed is left after the last. */
const MAX_ROUNDS = 5;
/** After this many screens in one go, or twice as many in all, the rest is one jump. */
const MAX_SCREENS = 30;
const MAX_BOXES = 5;
/** A box that shows or hides fewer pixels than this holds no content of its own. */
const LEAST_BOX_SIDE = 50;
/** A round makes no more pauses once it has taken as long as this many. */
const MAX_PAUSES = 10;
const MAX_REMOVALS = 2000;

/** Runs in a frame: scrolls it and its largest scrolling boxes to their ends, and says whether anything moved. */
const scroll = (pauseMs: number) => `(async () => {
  const watched = ${WATCHED};
  const root = document.scrollingElement;
  const pageListens = watched.pageListens || window.onscroll || document.onscroll;
  let mayReact = pageListens || watched.watchesScrolling || watched.pending() > 0;
  const elements = [];
  const shadowRoots = (${WALK})((node) => {
    if (node.nodeType !== 1) return;
    elements.push(node);
    mayReact ||= node.onscroll || (node.localName === 'iframe' && node.loading === 'lazy');
  });
  if (!root || !mayReact) return false;

  const isFirstRound = !watched.removals;
  watched.removals ??= [];
  watched.observer ??= new MutationObserver((records) => {
    for (const { type, target, oldValue, removedNodes } of records) {
      if (watched.removals.length >= ${MAX_REMOVALS}) return;
      if (type === 'characterData' && target.nodeType === 3) watched.removals.push([target.parentNode, new Text(oldValue)]);
      for (const node of removedNodes) watched.removals.push([target, node]);
    }
  });
  for (const tree of [document, ...shadowRoots]) {
    watched.observer.observe(tree, { subtree: true, childList: true, characterDataOldValue: true });
  }

  let hasMoved = false;
  const pausesUntil = performance.now() + ${MAX_PAUSES * pauseMs};
  const letPageReact = async () => {
    hasMoved = true;
    // Observers are told after the first frame.
    await watched.nextFrame();
    await watched.nextFrame();
    const until = Math.min(pausesUntil, performance.now() + ${pauseMs});
    while (watched.reactions.size > 0 && performance.now() < until) await watched.sleep(25);
  };
  const toEnd = async (box) => {
    for (let screens = 1, isLast = false; !isLast; screens += 1) {
      isLast = screens > ${MAX_SCREENS} || watched.screens >= ${2 * MAX_SCREENS};
      const { scrollTop, scrollLeft } = box;
      const top = isLast ? box.scrollHeight : 0.9 * Math.min(box.clientHeight, innerHeight);
      const left = box === root ? 0 : isLast ? box.scrollWidth : 0.9 * box.clientWidth;
      box.scrollBy({ top, left, behavior: 'instant' });
      if (box.scrollTop === scrollTop && box.scrollLeft === scrollLeft) return;
      watched.screens += 1;
      await letPageReact();
    }
  };
  await toEnd(root);

  const hasMore = (box) =>
    box !== root &&
    box.clientHeight >= ${LEAST_BOX_SIDE} &&
    !/^(pre|code|textarea|select)$/.test(box.localName) &&
    Math.max(box.scrollHeight - box.clientHeight - box.scrollTop, box.scrollWidth - box.clientWidth - box.scrollLeft) >= ${LEAST_BOX_SIDE} &&
    /auto|scroll/.test(getComputedStyle(box).overflow);
  const area = (box) => box.clientWidth * box.clientHeight;
  const end = root.scrollTop;
  for (const box of elements.filter(hasMore).sort((a, b) => area(b) - area(a)).slice(0, ${MAX_BOXES})) {
    box.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    await toEnd(box);
  }
  if (root.scrollTop < end) root.scrollTo({ top: end, behavior: 'instant' });

  // The page fits this tall window, but its readers would have scrolled.
  if (isFirstRound && pageListens && !hasMoved) {
    document.dispatchEvent(new Event('scroll', { bubbles: true }));
    await letPageReact();
  }
  return hasMoved;
})()`;

/** Scrolls a settled page and its own frames. It is needless when nothing scrolls, or nothing could notice. */
export async function scrollToEnd(
  page: Page,
  settling: Settling,
  { settleTimeoutMs, scrollPauseMs }: DownloaderSettings,
): Promise<'needless' | 'settled' | 'unsettled'> {
  const deadline = performance.now() + settleTimeoutMs;
  const scrollFrames = async () => {
    let hasMoved = false;
    for (const frame of [page.mainFrame(), ...ownFrames(page)]) {
      // A frame may go away while it is scrolled. If the page does, that is a change to wait for.
      const moved: unknown = await frame.evaluate(scroll(scrollPauseMs)).catch(() => frame === page.mainFrame());
      hasMoved ||= moved === true;
    }
    return hasMoved;
  };

  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    settling.startScrolling();
    const hasMoved = await within(deadline - performance.now(), scrollFrames());
    if (hasMoved === false) return round === 0 ? 'needless' : 'settled';
    if (!hasMoved || !(await settling.wait(deadline - performance.now()))) return 'unsettled';
  }
  return 'settled';
}
