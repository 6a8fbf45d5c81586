import { ITEM_KINDS, type ContentMeasures, type ItemKind, type PageMeasures } from '../contracts/judgement.ts';
import { SHINGLE_LENGTH } from '../text-tokens.ts';
import { shareOf } from './classify.ts';
import { baseOf, type RawPage } from './fetch-page.ts';
import type { PageText } from './read-page.ts';
import { shinglesOf, tokenize } from './tokens.ts';
import { isSameSite, toWebUrl } from './urls.ts';

/** What a site repeats on its raw pages. */
export interface Boilerplate {
  shingles: ReadonlySet<number>;
  addresses: ReadonlySet<string>;
}

/** A section may have a frame of its own, so this many pages are enough however many were fetched. */
const PAGES_THAT_MAKE_BOILERPLATE = 4;

/** What four of the pages have, or half of a small site's, and at least two. */
function repeatedIn<Part>(pages: readonly ReadonlySet<Part>[]): Set<Part> {
  const counts = new Map<Part, number>();
  for (const page of pages) for (const part of page) counts.set(part, (counts.get(part) ?? 0) + 1);
  const enough = Math.max(2, Math.min(PAGES_THAT_MAKE_BOILERPLATE, pages.length / 2));
  const repeated = new Set<Part>();
  for (const [part, count] of counts) if (count >= enough) repeated.add(part);
  return repeated;
}

export function boilerplateOf(surveyed: readonly RawPage[]): Boilerplate {
  // One page under several queries, such as its sort orders, does not repeat itself.
  const pages = [...new Map(surveyed.map(({ url, text }) => [`${text.fingerprint} ${url.pathname}`, text])).values()];
  const addressesOf = ({ items }: PageText) => new Set(Object.values(items.inContent).flatMap((found) => [...found]));
  return {
    shingles: repeatedIn(pages.map((page) => page.contentShingles)),
    addresses: repeatedIn(pages.map(addressesOf)),
  };
}

export interface Comparison {
  fingerprint: number;
  added: Set<number>;
  items: Record<ItemKind, { kept: number; added: Set<string> }>;
  measures: Omit<PageMeasures, 'shared_new_shingles' | 'content'>;
  content: Omit<ContentMeasures, 'items'>;
}

const byKind = <Value>(make: (kind: ItemKind) => Value) =>
  Object.fromEntries(ITEM_KINDS.map((kind) => [kind, make(kind)])) as Record<ItemKind, Value>;

export function compare(page: RawPage, rendered: PageText, boilerplate: Boilerplate): Comparison {
  const raw = page.text;
  const isNew = (shingle: number) => !raw.shingles.has(shingle) && !raw.contentShingles.has(shingle);
  const content = [...rendered.contentShingles];
  const added = new Set(content.filter(isNew));
  const kept = new Set(content.filter((shingle) => !added.has(shingle) && !boilerplate.shingles.has(shingle)));
  const stretches = rendered.prose.map(tokenize).filter((tokens) => tokens.length >= SHINGLE_LENGTH);
  const prose = new Set(stretches.flatMap((tokens) => [...shinglesOf(tokens)].filter((shingle) => kept.has(shingle))));
  return {
    fingerprint: raw.fingerprint,
    added,
    items: compareItems(page, rendered, boilerplate),
    measures: {
      raw_tokens: raw.tokenCount,
      rendered_tokens: rendered.tokenCount,
      ratio: shareOf([...rendered.shingles].filter(isNew).length, rendered.shingles.size),
      content_shingles: kept.size + added.size,
      new_shingles: added.size,
    },
    content: {
      prose_shingles: prose.size,
      new_side_shingles: [...shinglesOf(tokenize(rendered.side))].filter(isNew).length,
      has_scripts: raw.markup.mayBuildContent,
      has_form: rendered.items.hasForm,
    },
  };
}

/** A `nav` that gains fewer leads to the next page and the like. */
const FEWEST_LINKS_OF_A_DIRECTORY = 8;

function compareItems({ url, text: raw }: RawPage, rendered: PageText, boilerplate: Boilerplate): Comparison['items'] {
  const base = baseOf(url, raw);
  // Scripts rewrite addresses: they make them absolute, and tag them for counters.
  const resolve = (address: string) => toWebUrl(address, base)?.href ?? address;
  let resolved: Set<string> | undefined;
  const isInRaw = (address: string) =>
    raw.items.addresses.has(address) ||
    (resolved ??= new Set([...raw.items.addresses].map(resolve))).has(resolve(address));
  const isOwn = (address: string) => isSameSite(toWebUrl(address, base)?.hostname ?? '', url.hostname);

  const { frames, ...others } = rendered.items.inContent;
  const found: Record<ItemKind, Iterable<string>> = {
    ...others,
    frames: [...frames].filter(isOwn),
    embeds: [...frames].filter((address) => !isOwn(address)),
  };
  const items = byKind((kind) => ({
    kept: [...found[kind]].filter((address) => isInRaw(address) && !boilerplate.addresses.has(address)).length,
    added: new Set([...found[kind]].filter((address) => !isInRaw(address)).map(resolve)),
  }));
  const listed = [...rendered.items.listed].filter((address) => !isInRaw(address));
  if (listed.length >= FEWEST_LINKS_OF_A_DIRECTORY)
    for (const address of listed) items.links.added.add(resolve(address));
  // Only a script can draw on a canvas. A stage is each page's own, even if all pages have one.
  if (rendered.items.hasCanvas)
    items.embeds.added.add(rendered.items.hasStage ? `<canvas> ${url.pathname}` : '<canvas>');
  return items;
}

/** Entry i: how many new parts the first i + 1 pages all have. One page under several addresses shares nothing. */
function sharedAmong<Part>(comparisons: readonly Comparison[], addedIn: (page: Comparison) => Set<Part>): number[] {
  let shared: Part[] | undefined;
  const fingerprints = new Set<number>();
  return comparisons.map((page) => {
    const added = addedIn(page);
    shared = (shared ?? [...added]).filter((part) => added.has(part));
    return fingerprints.add(page.fingerprint).size > 1 ? shared.length : 0;
  });
}

/** A page's measures depend on what scripts add to the other pages of the sample too. */
export function measuresAmong(comparisons: readonly Comparison[]): (page: Comparison) => PageMeasures {
  const shared_new_shingles = sharedAmong(comparisons, (page) => page.added);
  const shared = byKind((kind) => sharedAmong(comparisons, (page) => page.items[kind].added));
  return ({ measures, content, items }) => ({
    ...measures,
    shared_new_shingles,
    content: {
      ...content,
      items: byKind((kind) => ({ kept: items[kind].kept, added: items[kind].added.size, shared: shared[kind] })),
    },
  });
}
