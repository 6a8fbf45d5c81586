// These run in the page. They are text because the server is compiled without the DOM's types.
import type { Frame, Page } from 'playwright-core';
import { z } from 'zod';

/** A timer set for longer than this is not waited for. */
export const LONGEST_TIMER_MS = 3000;

const PENDING = `Symbol.for('crawlbook.pending')`;

/** Runs before the page's own scripts, and keeps count of the callbacks that they are waiting for. */
export const WATCH_TIMERS = `(() => {
  const timers = new Set();
  const frames = new Set();
  Object.defineProperty(window, ${PENDING}, { value: () => timers.size + frames.size });
  const wrap = (name, apply) => (window[name] = new Proxy(window[name], { apply }));
  const watch = (name, pending, repeats) =>
    wrap(name, (schedule, _, [callback, ...rest]) => {
      if (rest[0] > ${LONGEST_TIMER_MS}) return schedule(callback, ...rest);
      const isCode = typeof callback !== 'function';
      const id = schedule(isCode || repeats ? callback : function (...values) {
        pending.delete(id);
        return callback.apply(this, values);
      }, ...rest);
      pending.add(id);
      return id;
    });
  const forget = (name, pending) => wrap(name, (cancel, _, [id]) => (pending.delete(id), cancel(id)));
  watch('setTimeout', timers, false);
  watch('setInterval', timers, true);
  watch('requestAnimationFrame', frames, false);
  forget('clearTimeout', timers);
  forget('clearInterval', timers);
  forget('cancelAnimationFrame', frames);
})()`;

/** Calls `visit` with every node of the document and of its open shadow roots, and returns those roots. */
const WALK = `(visit) => {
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
  const isWaiting = window[${PENDING}]?.() > 0 || parseFloat(refresh?.content) * 1000 <= ${LONGEST_TIMER_MS};
  return { nodes, text, isLoaded, isWaiting, hasScripts: document.scripts.length > 0 };
})()`;

/** The whole document, or only what is in its body. One character past the limit shows that it was cut. */
const serialize = (part: 'document' | 'body', maxLength: number) => `(() => {
  const inside = (element) => element?.getHTML({ shadowRoots: (${WALK})(() => {}) }) ?? '';
  const whole = (root) => {
    const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
    const attributes = [...(root?.attributes ?? [])].map(({ name, value }) => ' ' + name + '="' + escape(value) + '"');
    const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '';
    return doctype + '<html' + attributes.join('') + '>' + inside(root) + '</html>';
  };
  return ${part === 'body' ? 'inside(document.body)' : 'whole(document.documentElement)'}.slice(0, ${maxLength + 1});
})()`;

const MAX_FRAMES = 10;

const hostOf = (url: string) => (URL.canParse(url) ? new URL(url).hostname.replace(/^www\./, '') : '');

/** The frames that hold the site's own content: from its host or one below it, or written by the page itself. */
export function ownFrames(page: Page): Frame[] {
  const site = hostOf(page.url());
  const isOwn = (frame: Frame) => frame.url().startsWith('about:') || `.${hostOf(frame.url())}`.endsWith(`.${site}`);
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
