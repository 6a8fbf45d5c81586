import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { CORPUS } from './location.js';
import { APPS } from './recipe/app-list.js';

const manual = (folder, hosting = {}) => ({ root: join(CORPUS, 'debian/usr/share', folder), ...hosting });
const built = (name, hosting = {}) => ({ root: join(CORPUS, 'built', name), ...hosting });

/** The sitemaps of the apps that have one. The other apps' pages are found by their links. */
const APP_SITEMAPS = {
  'react-boilerplate-zh': 'plain',
  'react-mixed-ja': 'index',
  'vue-mixed-swapped-ja': 'gzip',
  'vue-prerendered-ja': 'plain',
  'svelte-prerendered-en': 'index',
};

/** How each site is hosted. `serve.ts` explains the settings. */
const HOSTING = {
  ...Object.fromEntries(
    APPS.map(({ name, delivery, clientSections, hashRoutes }) => [
      name,
      built(name, { sitemap: APP_SITEMAPS[name], fallback: delivery === 'shell' && !clientSections && !hashRoutes }),
    ]),
  ),
  'react-late-reply-ko': built('react-late-reply-ko', { apiDelayMs: 1500 }),
  'swagger-ui-en': built('swagger-ui-en'),
  'docsify-zh': built('docsify-zh'),
  'rapidoc-ja': built('rapidoc-ja', { fallback: true }),

  // Its home page is a meta refresh.
  'apache-en': manual('doc/apache2-doc/manual'),
  // In EUC-KR, which only a meta tag says.
  'apache-ko': manual('doc/apache2-doc/manual', { homeRedirect: '/ko/' }),
  'git-en': manual('doc/git-doc', { sitemap: 'gzip' }),
  'sqlite-en': manual('doc/sqlite3'),
  'sphinx-en': manual('developers-reference', { sitemap: 'plain' }),
  'mkdocs-en': manual('doc/mkdocs/html'),
  'faq-zh': manual('doc/debian/FAQ/zh-cn', { index: 'index.zh-cn.html' }),
  'faq-ja': manual('doc/debian/FAQ/ja', { index: 'index.ja.html', sitemap: 'plain' }),
  'faq-ko': manual('doc/debian/FAQ/ko', { index: 'index.ko.html' }),
  'reference-zh': manual('debian-reference', { index: 'index.zh-cn.html' }),
  'reference-ja': manual('debian-reference', { index: 'index.ja.html' }),
  'maint-guide-zh': manual('doc/maint-guide-zh-cn/html', { index: 'index.zh-cn.html', sitemap: 'plain' }),
  'maint-guide-ja': manual('doc/maint-guide-ja/html', { index: 'index.ja.html' }),
  'install-zh': manual('doc/installation-guide-amd64/zh_CN', { sitemap: 'index', disallow: '/ap' }),
  'install-ja': manual('doc/installation-guide-amd64/ja'),
  'install-ko': manual('doc/installation-guide-amd64/ko', { sitemap: 'gzip' }),
  'history-ko': manual('doc/debian-history/docs', { index: 'index.ko.html' }),
};

/** Model-labelled, from how each site is built. */
export const SITES = parse(readFileSync(new URL('labels.csv', import.meta.url)), { columns: true }).map(
  ({ domain, label, language }) => ({ domain, label, language, ...HOSTING[domain.replace(/\.test$/, '')] }),
);
