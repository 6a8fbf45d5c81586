import type { PageMeasures } from '../contracts/judgement.ts';
import { shareOf } from './page-outcome.ts';
import type { PageText } from './read-page.ts';

export interface Comparison {
  raw: PageText;
  measures: Omit<PageMeasures, 'shared_new_shingles'>;
  added: Set<number>;
}

/** A section may have a frame of its own, so this many pages are enough however many were fetched. */
const PAGES_THAT_MAKE_BOILERPLATE = 4;

/** The shingles that four raw pages have, or half of a small site's, and at least two. */
export function boilerplateOf(pages: readonly PageText[]): Set<number> {
  const counts = new Map<number, number>();
  for (const page of pages) {
    for (const shingle of page.contentShingles) counts.set(shingle, (counts.get(shingle) ?? 0) + 1);
  }
  const enough = Math.max(2, Math.min(PAGES_THAT_MAKE_BOILERPLATE, pages.length / 2));
  const boilerplate = new Set<number>();
  for (const [shingle, count] of counts) if (count >= enough) boilerplate.add(shingle);
  return boilerplate;
}

export function compare(raw: PageText, rendered: PageText, boilerplate: ReadonlySet<number>): Comparison {
  const isNew = (shingle: number) => !raw.shingles.has(shingle) && !raw.contentShingles.has(shingle);
  const content = [...rendered.contentShingles];
  const added = new Set(content.filter(isNew));
  const kept = content.filter((shingle) => !added.has(shingle) && !boilerplate.has(shingle));
  return {
    raw,
    added,
    measures: {
      raw_tokens: raw.tokenCount,
      rendered_tokens: rendered.tokenCount,
      ratio: shareOf([...rendered.shingles].filter(isNew).length, rendered.shingles.size),
      content_shingles: kept.length + added.size,
      new_shingles: added.size,
    },
  };
}

/** Entry i: how many new shingles the first i + 1 pages all have. One page under several addresses shares nothing. */
export function sharedNewShingles(comparisons: readonly Comparison[]): number[] {
  let shared = [...(comparisons[0]?.added ?? [])];
  const fingerprints = new Set<number>();
  return comparisons.map(({ raw, added }) => {
    shared = shared.filter((shingle) => added.has(shingle));
    return fingerprints.add(raw.fingerprint).size > 1 ? shared.length : 0;
  });
}
