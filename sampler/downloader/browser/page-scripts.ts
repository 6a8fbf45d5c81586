// These run in the page. They are text because the server is compiled without the DOM's types.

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
export const serialize = (part: 'document' | 'body', maxLength: number) => `(() => {
  const inside = (element) => element?.getHTML({ shadowRoots: (${WALK})(() => {}) }) ?? '';
  const whole = (root) => {
    const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
    const attributes = [...(root?.attributes ?? [])].map(({ name, value }) => ' ' + name + '="' + escape(value) + '"');
    const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '';
    return doctype + '<html' + attributes.join('') + '>' + inside(root) + '</html>';
  };
  return ${part === 'body' ? 'inside(document.body)' : 'whole(document.documentElement)'}.slice(0, ${maxLength + 1});
})()`;
