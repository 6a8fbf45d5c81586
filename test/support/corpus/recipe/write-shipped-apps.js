// Client-rendered apps as their makers publish them, each given something to show.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { outline } from './content.js';
import { htmlPage, writeFiles } from './files.js';

const published = (folder, names) =>
  Object.fromEntries(names.map((name) => [name, readFileSync(join('node_modules', folder, name))]));
const pagesOf = (content) => outline(content, { paragraphs: 4 }).pages;

function openApi(content) {
  const [home, ...pages] = pagesOf(content);
  const operation = ({ title, paragraphs }) => ({
    summary: title,
    description: paragraphs[0],
    responses: { 200: { description: 'OK' } },
  });
  return JSON.stringify({
    openapi: '3.0.3',
    info: { title: home.title, version: '1', description: home.paragraphs.join('\n\n') },
    paths: Object.fromEntries(pages.slice(0, 8).map((page) => [page.path, { get: operation(page) }])),
  });
}

const swaggerUi = (content) => ({
  ...published('swagger-ui-dist', [
    'index.html',
    'index.css',
    'swagger-ui.css',
    'swagger-ui-bundle.js',
    'swagger-ui-standalone-preset.js',
  ]),
  'swagger-initializer.js': `window.onload = () => SwaggerUIBundle({ url: '/openapi.json', dom_id: '#swagger-ui', validatorUrl: null });`,
  'openapi.json': openApi(content),
});

const rapiDoc = (content, language) => ({
  ...published('rapidoc/dist', ['rapidoc-min.js']),
  'index.html': htmlPage(
    language,
    content.words.name,
    '<rapi-doc spec-url="/openapi.json" load-fonts="false"></rapi-doc><script type="module" src="/rapidoc-min.js"></script>',
  ),
  'openapi.json': openApi(content),
});

function docsify(content, language) {
  const pages = pagesOf(content);
  return {
    ...published('docsify/dist', ['docsify.min.js', 'themes/core.min.css']),
    'index.html': htmlPage(
      language,
      content.words.name,
      '<link rel="stylesheet" href="/themes/core.min.css"><div id="app"></div>' +
        '<script>window.$docsify = { loadSidebar: true, nativeEmoji: true }</script><script src="/docsify.min.js"></script>',
    ),
    '_sidebar.md': pages.map(({ path, title }) => `- [${title}](${path})`).join('\n'),
    ...Object.fromEntries(
      pages.map(({ path, title, paragraphs }) => [`${path}README.md`, [`# ${title}`, ...paragraphs].join('\n\n')]),
    ),
  };
}

export function writeShippedApps(built, content) {
  writeFiles(join(built, 'swagger-ui-en'), swaggerUi(content.en));
  writeFiles(join(built, 'docsify-zh'), docsify(content.zh, 'zh'));
  writeFiles(join(built, 'rapidoc-ja'), rapiDoc(content.ja, 'ja'));
}
