// These run in the page. They are text because the server is compiled without the DOM's types.
import type { Frame, Page } from 'playwright-core';
import { z } from 'zod';

/** A timer set for longer than this is not waited for. */
export const LONGEST_TIMER_MS = 3000;

/** What `WATCH_PAGE` has noted. */
export const WATCHED = `window[Symbol.for('crawlbook')]`;

/** Runs before the page's own scripts. It notes the callbacks that they are waiting for, and what they listen to. */
export const WATCH_PAGE = `(() => {
  const { setTimeout, requestAnimationFrame } = window;
  const timers = new Set();
  const frames = new Set();
  // Timers set since scrolling began, unless by a callback that was going on before it.
  const reactions = new Set();
  let isRoutine = false;
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const watched = {
    pending: () => timers.size + frames.size,
    reactions,
    clickable: new WeakSet(),
    screens: 0,
    sleep,
    // Pages have variables of this name.
    navigation: window.navigation,
    // An inner frame that is out of view may never be drawn.
    nextFrame: () => Promise.race([new Promise((resolve) => requestAnimationFrame(resolve)), sleep(window === top ? 2000 : 100)]),
  };
  Object.defineProperty(window, Symbol.for('crawlbook'), { value: watched });

  const wrap = (owner, name, traps) => (owner[name] = new Proxy(owner[name], traps));
  const drop = (pending, id) => (pending.delete(id), pending === timers && reactions.delete(id));
  const watch = (name, pending, repeats) =>
    wrap(window, name, { apply(schedule, _, [callback, ...rest]) {
      if (rest[0] > ${LONGEST_TIMER_MS}) return schedule(callback, ...rest);
      const isReaction = watched.removals && !isRoutine;
      const id = schedule(typeof callback !== 'function' ? callback : function (...values) {
        if (!repeats) drop(pending, id);
        isRoutine = !isReaction;
        try {
          return callback.apply(this, values);
        } finally {
          isRoutine = false;
        }
      }, ...rest);
      pending.add(id);
      if (isReaction && pending === timers) reactions.add(id);
      return id;
    } });
  const forget = (name, pending) => wrap(window, name, { apply: (cancel, _, [id]) => (drop(pending, id), cancel(id)) });
  watch('setTimeout', timers, false);
  watch('setInterval', timers, true);
  watch('requestAnimationFrame', frames, false);
  forget('clearTimeout', timers);
  forget('clearInterval', timers);
  forget('cancelAnimationFrame', frames);

  wrap(IntersectionObserver.prototype, 'observe', { apply(observe, observer, values) {
    watched.watchesScrolling = true;
    return observe.apply(observer, values);
  } });
  wrap(EventTarget.prototype, 'addEventListener', { apply(listen, target, values) {
    const [type] = values;
    if (type === 'click' && target) watched.clickable.add(target);
    if (type === 'scroll' || type === 'scrollend' || type === 'contentvisibilityautostatechange') {
      watched[target?.nodeType === 1 ? 'watchesScrolling' : 'pageListens'] = true;
    }
    return listen.apply(target, values);
  } });
})()`;

/** Calls `visit` with every node of the document and of its open shadow roots, and returns those roots. */
export const WALK = `(visit) => {
  const roots = [document];
  for (const root of roots) {
    const walker = document.createTreeWalker(root);
    while (walker.nextNode()) {
      visit(walker.currentNode);
      if (walker.currentNode.shadowRoot) roots.push(walker.currentNode.shadowRoot);
    }
  }
  return roots.slice(1);
}`;

export const MEASURE = `(() => {
  let nodes = 0;
  let text = 0;
  (${WALK})((node) => {
    nodes += 1;
    if (node.nodeType === 3 && !/^(script|style|noscript)$/.test(node.parentNode.localName)) text += node.data.trim().length;
  });
  const refresh = document.querySelector('meta[http-equiv="refresh" i]');
  const isLoaded = document.readyState === 'complete';
  const isWaiting = ${WATCHED}?.pending() > 0 || parseFloat(refresh?.content) * 1000 <= ${LONGEST_TIMER_MS};
  const isReacting = ${WATCHED}?.reactions.size > 0;
  return { nodes, text, isLoaded, isWaiting, isReacting, hasScripts: document.scripts.length > 0 };
})()`;

/** Less text than this that changes in place is a clock or a counter. */
const LEAST_ROW_TEXT = 20;
/** An element that lost fewer pieces and less text than these lost only a placeholder. */
const LEAST_ROWS = 3;
const LEAST_SECTION_TEXT = 100;

/** A virtual list drops or reuses the rows that leave the view. This puts them back where they were, and returns them. */
const RESTORE_DROPPED = `() => {
  const removals = ${WATCHED}?.removals ?? [];
  if (removals.length === 0) return [];
  const trees = [document.documentElement, ...(${WALK})(() => {})];
  const pictures = trees.flatMap((tree) => [...tree.querySelectorAll('img')].map((image) => image.src));
  const shown = [...trees.map((tree) => tree.textContent), ...pictures].join(' ');
  const contentOf = (node) =>
    (node.textContent + (node.shadowRoot?.textContent ?? '')).trim() || (node.querySelector?.('img') ?? node).src;

  const losses = new Map();
  const seen = new Set();
  for (const [parent, node] of removals) {
    if (!parent?.isConnected || parent === document || node.isConnected || node.nodeType === 8) continue;
    const content = contentOf(node);
    if (!content || (node.nodeType === 3 && content.length < ${LEAST_ROW_TEXT})) continue;
    if (!losses.has(parent)) losses.set(parent, { pieces: new Set(), rows: [] });
    const { pieces, rows } = losses.get(parent);
    pieces.add(content);
    if (!seen.has(content) && !shown.includes(content)) rows.push(node);
    seen.add(content);
  }
  return [...losses].flatMap(([parent, { pieces, rows }]) => {
    if (pieces.size < ${LEAST_ROWS} && [...pieces].every((piece) => piece.length < ${LEAST_SECTION_TEXT})) return [];
    const nodes = rows.flatMap((row) => [row, new Text(' ')]);
    parent.prepend(...nodes);
    return nodes;
  });
}`;

/** The whole document, or only what is in its body. One character past the limit shows that it was cut. */
const serialize = (part: 'document' | 'body', maxLength: number) => `(() => {
  const inside = (element) => element?.getHTML({ shadowRoots: (${WALK})(() => {}) }) ?? '';
  const whole = (root) => {
    const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
    const attributes = [...(root?.attributes ?? [])].map(({ name, value }) => ' ' + name + '="' + escape(value) + '"');
    const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '';
    return doctype + '<html' + attributes.join('') + '>' + inside(root) + '</html>';
  };
  const restored = (${RESTORE_DROPPED})();
  const html = ${part === 'body' ? 'inside(document.body)' : 'whole(document.documentElement)'};
  for (const node of restored) node.remove();
  return html.slice(0, ${maxLength + 1});
})()`;

const MAX_FRAMES = 10;

const hostOf = (url: string) => (URL.canParse(url) ? new URL(url).hostname.replace(/^www\./, '') : '');

/** Whether a URL is on the page's host, with or without `www.`, or on one below it. */
export const isOfSite = (url: string, pageUrl: string): boolean => `.${hostOf(url)}`.endsWith(`.${hostOf(pageUrl)}`);

/** The frames that hold the site's own content: from its host or one below it, or written by the page itself. */
export function ownFrames(page: Page): Frame[] {
  const isOwn = (frame: Frame) => frame.url().startsWith('about:') || isOfSite(frame.url(), page.url());
  const below = (frame: Frame): Frame[] =>
    frame
      .childFrames()
      .filter(isOwn)
      .flatMap((child) => [child, ...below(child)]);
  return below(page.mainFrame()).slice(0, MAX_FRAMES);
}

/** A frame with a shorter side than this, in pixels, is a tracker or a button. */
const LEAST_FRAME_SIDE = 50;

/** The page's HTML, with its open shadow roots, and with what its own frames show at the end of its body. */
export async function snapshot(page: Page, maxLength: number): Promise<string> {
  const html = z.string().parse(await page.evaluate(serialize('document', maxLength)));
  let framed = '';
  for (const frame of ownFrames(page)) {
    const room = maxLength - html.length - framed.length;
    // A frame may go away while it is read.
    if (room > 0) framed += await contentOf(frame, room).catch(() => '');
  }
  if (!framed) return html;

  const end = html.lastIndexOf('</body>');
  if (end >= 0) return html.slice(0, end) + framed + html.slice(end);
  // A parser drops whatever follows a frameset, so a body takes its place.
  return `${html.replace(/<frameset[^]*|<\/html>$/, '')}<body>${framed}</body></html>`;
}

async function contentOf(frame: Frame, maxLength: number): Promise<string> {
  const box = await (await frame.frameElement()).boundingBox();
  if (!box || Math.min(box.width, box.height) < LEAST_FRAME_SIDE) return '';
  const body = z.string().parse(await frame.evaluate(serialize('body', maxLength)));
  const url = frame.url().replaceAll('&', '&amp;').replaceAll('"', '&quot;');
  return body.trim() && `<div data-crawlbook-frame="${url}">${body}</div>`;
}
