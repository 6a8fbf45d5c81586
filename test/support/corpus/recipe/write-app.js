import { outline } from './content.js';
import { htmlPage, writeFiles } from './files.js';

/** The mount points of each framework's starter template. */
const ROOT_IDS = { react: 'root', vue: 'app', svelte: 'app', preact: 'app', lit: 'outlet' };

export async function writeApp(folder, app, { script, prerender }, content) {
  const { frame, pages, spare } = outline(content, app);
  const { framework, hashRoutes, delayMs, cookieNotice } = app;
  const rootId = ROOT_IDS[framework];

  async function htmlOf(page, delivery) {
    const standIn = { ...page, paragraphs: spare.slice(0, app.paragraphs) };
    const props = {
      prerendered: { frame, page },
      state: { frame, page },
      frame: { frame, page: null },
      swapped: { frame, page: standIn },
    }[delivery];
    const hydrates = !['shell', 'state'].includes(delivery);
    const markup = hydrates ? await prerender(props) : '';
    if (framework === 'lit' && hydrates) return htmlPage(app.language, page.title, markup);
    const fetches = !['prerendered', 'state'].includes(delivery);
    const state = JSON.stringify({ rootId, props, hydrates, fetches, hashRoutes, delayMs, cookieNotice });
    return htmlPage(
      app.language,
      delivery === 'shell' ? frame.name : page.title,
      `${delivery === 'state' ? `<noscript>${await prerender(props)}</noscript>` : ''}<div id="${rootId}">${markup}</div>` +
        `<script id="state" type="application/json">${state}</script><script type="module" src="/assets/app.js"></script>`,
    );
  }

  const files = { 'assets/app.js': script };
  // A single-page app has one HTML file, which its host gives for every route.
  const isSinglePage = app.delivery === 'shell' && !app.clientSections;
  for (const page of pages) {
    const isClientBuilt = app.clientSections?.includes(page.path.split('/')[1]) ?? true;
    files[`api${page.path}page.json`] = JSON.stringify({ frame, page });
    if (isSinglePage && page.path !== '/') continue;
    files[`${page.path}index.html`] = await htmlOf(page, isClientBuilt ? app.delivery : 'prerendered');
  }
  writeFiles(folder, files);
}
