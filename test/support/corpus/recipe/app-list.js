/**
 * Each app has a home page and five sections. `delivery` says how a page's own text reaches the reader:
 *   prerendered  in the HTML, which the framework hydrates
 *   shell        fetched into an empty page
 *   frame        fetched into a prerendered header, menu and footer
 *   swapped      fetched to replace prerendered text of about the same length
 *   state        built from JSON in a script, with a copy in <noscript>
 * With `clientSections`, only those are delivered that way, and the other pages are prerendered.
 */
export const APPS = [
  app('react-csr', 'en', 'shell'),
  app('vue-csr', 'zh', 'shell'),
  app('svelte-csr', 'ja', 'shell'),
  app('preact-csr', 'ko', 'shell'),
  app('lit-csr', 'ko', 'shell'),
  app('react-boilerplate', 'zh', 'frame', { heavyFrame: true, paragraphs: 2 }),
  app('svelte-boilerplate', 'en', 'frame', { heavyFrame: true, paragraphs: 2 }),
  app('vue-late-timer', 'ja', 'frame', { delayMs: 1200 }),
  app('react-late-reply', 'ko', 'frame'),
  app('svelte-swapped', 'ko', 'swapped'),
  app('vue-swapped', 'en', 'swapped'),
  app('vue-hash', 'en', 'shell', { hashRoutes: true }),
  app('preact-state', 'ja', 'state'),
  app('react-state', 'zh', 'state'),

  app('react-mixed', 'ja', 'shell', { clientSections: ['shop', 'forum'] }),
  app('vue-mixed', 'ko', 'frame', { clientSections: ['news', 'shop', 'forum'] }),
  app('svelte-mixed', 'zh', 'frame', { clientSections: ['forum'] }),
  app('preact-mixed', 'en', 'frame', { clientSections: ['shop'], heavyFrame: true, paragraphs: 3 }),
  app('lit-mixed', 'zh', 'shell', { clientSections: ['guide', 'help'] }),
  app('vue-mixed-swapped', 'ja', 'swapped', { clientSections: ['news', 'help'] }),

  app('react-prerendered', 'ko', 'prerendered'),
  app('vue-prerendered', 'ja', 'prerendered', { cookieNotice: true }),
  app('svelte-prerendered', 'en', 'prerendered', { heavyFrame: true }),
  app('preact-prerendered', 'zh', 'prerendered', { cookieNotice: true }),
];

function app(kind, language, delivery, options) {
  return { name: `${kind}-${language}`, framework: kind.split('-')[0], language, delivery, paragraphs: 6, ...options };
}
