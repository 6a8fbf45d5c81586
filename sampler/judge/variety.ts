import { sumOf } from '../../core/sum.ts';
import { segmentsOf } from './urls.ts';

/** Where an address sits in a site, from coarse to fine. Pages that differ here are likely to be built differently. */
export interface UrlPattern {
  section: string;
  subsection: string;
  template: string;
}

/** Ids, dates and slugs name one page among many of a kind. */
const generalize = (segment: string) => (/\d\d|^\d|\d(?:\.\w+)?$|-.*-.*-/.test(segment) ? '*' : segment);

/** Translations of a page are built alike, so a leading language is no section. */
const LOCALE = /^(?:ar|cs|da|de|en|es|fi|fr|it|ja|jp|ko|kr|nl|pl|pt|ru|sv|th|tr|uk|vi|zh|cn)(?:[-_][a-z]{2,4})?$/i;

export function patternOf(url: URL): UrlPattern {
  const segments = segmentsOf(url)
    .filter((segment, index) => index > 0 || !LOCALE.test(segment))
    .map(generalize);
  const parents = segments.length > 1 ? [...segments.slice(0, -1), '*'] : segments;
  return {
    section: segments[0] ?? '',
    subsection: parents.slice(0, 2).join('/'),
    template: `${parents.join('/')}?${[...new Set(url.searchParams.keys())].sort().join('&')}`,
  };
}

/** Counts the patterns that were visited, so that the next choice can go elsewhere. */
export class Visits {
  private readonly counts = { section: new Tally(), subsection: new Tally(), template: new Tally() };

  add(pattern: UrlPattern): void {
    for (const level of LEVELS) this.counts[level].add(pattern[level]);
  }

  /** Zero in an unvisited section. */
  familiarity(pattern: UrlPattern): number {
    return sumOf(LEVELS, (level) => this.counts[level].of(pattern[level]));
  }
}

const LEVELS = ['section', 'subsection', 'template'] as const;

export class Tally<Key = string> {
  private readonly counts = new Map<Key, number>();

  add(key: Key): void {
    this.counts.set(key, this.of(key) + 1);
  }

  of(key: Key): number {
    return this.counts.get(key) ?? 0;
  }
}

/** The item with the highest score; of equals, the first. */
export function bestOf<Item>(items: Iterable<Item>, score: (item: Item) => number): Item | undefined {
  let best: Item | undefined;
  let bestScore = -Infinity;
  for (const item of items) {
    const value = score(item);
    if (value > bestScore) [best, bestScore] = [item, value];
  }
  return best;
}
