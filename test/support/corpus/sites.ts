import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { CORPUS } from './location.js';
import { blog, newspaper } from './plain/static-sites.ts';
import { challenge, cookieChallenge, regionNotice, regionRedirect } from './plain/walls.ts';
import { clickBoard, queryRoutes, singlePage, splash } from './plain/ways-in.ts';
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

/**
 * Sites that hide their content from a comparison of text, and static ones that scripts add much to.
 * `shows` is a path, and something that only scripts put on that page. Sites that turn crawlers away have none.
 */
const HARD_SITES = {
  'next-magazine-en': built('next-magazine-en', {
    sitemap: 'plain',
    shows: ['/stories/101/', /<h2>Comments<\/h2><p><b>/],
  }),
  'next-refused-zh': built('next-refused-zh', { refusesBots: true }),
  'next-scroll-ko': built('next-scroll-ko', { shows: ['/interactive/101/', /class="chapter"/] }),
  'next-pictures-ja': built('next-pictures-ja', { shows: ['/', /DSC_18\.jpg/] }),
  'sveltekit-kitchen-ja': built('sveltekit-kitchen-ja', { shows: ['/', / src="http:\/\/images\.test\/dishes/] }),
  'sveltekit-consent-en': built('sveltekit-consent-en', { sitemap: 'plain', shows: ['/', /Accept all/] }),
  'sveltekit-links-zh': built('sveltekit-links-zh', { shows: ['/', /site-101-23\.test/] }),
  'sveltekit-player-ko': built('sveltekit-player-ko', { shows: ['/watch/101/', /<video/] }),
  'astro-journal-ko': built('astro-journal-ko', {
    sitemap: 'index',
    shows: ['/posts/101/', /<iframe[^>]*comments\.test/],
  }),
  'astro-chooser-zh': built('astro-chooser-zh', { shows: ['/cn/', /class="product"/] }),
  'astro-frame-en': built('astro-frame-en', { shows: ['/read/101/', /<iframe/] }),
  'astro-scroll-ja': built('astro-scroll-ja', { sitemap: 'plain', shows: ['/yado/101/', /class="voice"/] }),

  // The frameworks' sites have shelves 0 to 2.
  'blog-zh': { program: blog, shelf: 3, shows: ['/archives/101.html', /<li class="comment">/] },
  'newspaper-en': { program: newspaper, shelf: 3, shows: ['/', /class="promoted"/] },
  'splash-ja': { program: splash, shelf: 3, shows: ['/top.html', /<dd>/] },
  'onclick-ko': { program: clickBoard, shelf: 3, shows: ['/bbs/view.do?nttId=101', /<td id="nttCn"><p>/] },
  'query-zh': { program: queryRoutes, shelf: 4, shows: ['/index.php?s=/news/101', /<div class="nr"><p>/] },
  'www-only-ko': { program: singlePage, shelf: 4, host: 'www.www-only-ko.test', shows: ['/', /<div id="wrap"><h1>/] },
  'region-en': { program: regionRedirect, shelf: 4 },
  'region-ja': { program: regionNotice },
  'challenge-en': { program: challenge },
  'challenge-cookie-zh': { program: cookieChallenge, shelf: 5, shows: ['/', /class="notices"/] },
};

/** Model-labelled, from how each site is built. */
export const SITES = parse(readFileSync(new URL('labels.csv', import.meta.url)), { columns: true }).map(
  ({ domain, label, language }) => {
    const name = domain.replace(/\.test$/, '');
    return { domain, label, language, isHard: name in HARD_SITES, ...HOSTING[name], ...HARD_SITES[name] };
  },
);
