/** A page with 100 content shingles, of which the raw page lacks the given share. */
export function pageWith(ratio, language = 'en', skeleton_features = []) {
  const added = Math.round(ratio * 100);
  return {
    url: 'http://site.test/page',
    found_by: 'sitemap',
    status: 200,
    was_rendered: true,
    outcome: 'static',
    set_aside_reason: null,
    language,
    measures: {
      raw_tokens: 200 - added,
      rendered_tokens: 200,
      ratio,
      content_shingles: 100,
      new_shingles: added,
      shared_new_shingles: [0],
    },
    content_ratio: ratio,
    skeleton_features,
    raw_excerpt: '',
    rendered_excerpt: '',
  };
}

/** `count` measured domains of one label, each with one page for each of `ratios`. A lone ratio gives two, as `ssr` needs. */
export function population(count, label, ratios, { name = label, language = 'en', features, ...rest } = {}) {
  return Array.from({ length: count }, (_, index) => ({
    domain: `${name}-${language}-${index}.test`,
    label,
    language,
    labelled_by: 'human',
    is_reachable: true,
    pages: (ratios.length === 1 ? [...ratios, ...ratios] : ratios).map((ratio) => pageWith(ratio, language, features)),
    ...rest,
  }));
}
