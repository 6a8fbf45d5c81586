const each = (articles, entryOf) => Object.fromEntries(articles.map(entryOf));
const range = (length) => Array.from({ length }, (_, index) => index + 1);

/**
 * Each framework builds its sites in one go, as a host of many tenants does: `frameworks/FRAMEWORK` has a folder of
 * routes for each. `api` gives the JSON that a site's pages fetch, by path.
 */
export const FRAMEWORK_SITES = {
  'next-magazine-en': {},
  'next-refused-zh': {
    api: (goods) => ({
      'goods.json': goods.map(({ id, title, paragraphs }) => ({ id, title, summary: paragraphs[0] })),
      ...each(goods, (item) => [`goods/${item.id}.json`, item]),
    }),
  },
  'next-scroll-ko': { api: (stories) => each(stories, ({ id, paragraphs }) => [`${id}.json`, paragraphs.slice(1)]) },
  'next-pictures-ja': {
    api: (albums) =>
      each(albums, ({ id }) => [`albums/${id}.json`, range(18).map((n) => `http://images.test/${id}/DSC_${n}.jpg`)]),
  },

  'sveltekit-kitchen-ja': {},
  'sveltekit-consent-en': { api: (events) => each(events, (event) => [`events/${event.id}.json`, event.paragraphs]) },
  'sveltekit-links-zh': {
    api: (groups) =>
      each(groups, ({ id, paragraphs }) => [
        `groups/${id}.json`,
        paragraphs
          .join('')
          .match(/\p{Script=Han}{3}/gu)
          .slice(0, 24)
          .map((name, index) => ({ name, url: `http://site-${id}-${index}.test/` })),
      ]),
  },
  'sveltekit-player-ko': {
    api: (lessons) => each(lessons, ({ id }) => [`play/${id}.json`, { src: `http://media.test/vod/${id}/720p.mp4` }]),
  },

  'astro-journal-ko': {},
  'astro-chooser-zh': { api: (products) => ({ 'products.json': products }) },
  'astro-frame-en': {},
  'astro-scroll-ja': { api: (inns) => each(inns, ({ id, paragraphs }) => [`reviews/${id}.json`, paragraphs.slice(1)]) },
};
