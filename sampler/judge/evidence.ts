import { toStorableText } from '../../core/text.ts';
import {
  EXCERPT_LENGTH,
  type JudgeSettings,
  type PageEvidence,
  type PageMeasures,
  type SetAsideReason,
  type SkeletonFeature,
} from '../contracts/judgement.ts';
import { classifyPage, shareOf } from './decide.ts';
import type { RawPage, UnreadPage } from './fetch-page.ts';
import type { PageText } from './read-page.ts';

/** Navigation would fill the excerpt and look the same on both sides. */
const excerptOf = (page: PageText | null) =>
  toStorableText((page?.content || page?.text || '').slice(0, EXCERPT_LENGTH));

export const unreadEvidence = ({ url, foundBy, status, reason }: UnreadPage): PageEvidence => ({
  url: url.href,
  found_by: foundBy,
  status,
  was_rendered: false,
  outcome: 'set_aside',
  set_aside_reason: reason,
  language: null,
  measures: null,
  content_ratio: null,
  skeleton_features: [],
  raw_excerpt: '',
  rendered_excerpt: '',
});

/** A usable page has no `reason`. Its measures and outcome depend on the other pages, and are filled in later. */
export function pageEvidence(
  page: RawPage,
  seen: { features: SkeletonFeature[]; rendered: PageText | null; wasRendered: boolean; reason: SetAsideReason | null },
): PageEvidence {
  return {
    url: page.url.href,
    found_by: page.foundBy,
    status: page.reply.status,
    was_rendered: seen.wasRendered,
    outcome: 'set_aside',
    set_aside_reason: seen.reason,
    language: seen.rendered?.language ?? page.text.language,
    measures: null,
    content_ratio: null,
    skeleton_features: seen.features,
    raw_excerpt: excerptOf(page.text),
    rendered_excerpt: excerptOf(seen.rendered),
  };
}

interface Comparison {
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
function sharedNewShingles(comparisons: readonly Comparison[]): number[] {
  let shared = [...(comparisons[0]?.added ?? [])];
  const fingerprints = new Set<number>();
  return comparisons.map(({ raw, added }) => {
    shared = shared.filter((shingle) => added.has(shingle));
    return fingerprints.add(raw.fingerprint).size > 1 ? shared.length : 0;
  });
}

/** The evidence so far. Each new usable page can change what counts as boilerplate on the earlier ones. */
export class Sample {
  private readonly entries: { page: PageEvidence; comparison?: Comparison }[] = [];

  add(page: PageEvidence, comparison?: Comparison): void {
    this.entries.push({ page, comparison });
  }

  get usableCount(): number {
    return this.entries.filter((entry) => entry.comparison).length;
  }

  /** Renders that ended in a page being set aside. */
  get wastedRenders(): number {
    return this.entries.filter((entry) => entry.page.was_rendered && !entry.comparison).length;
  }

  pages(settings: JudgeSettings): PageEvidence[] {
    const shared = sharedNewShingles(this.entries.flatMap((entry) => entry.comparison ?? []));
    return this.entries.map(({ page, comparison }) => {
      if (!comparison) return page;
      const measures = { ...comparison.measures, shared_new_shingles: shared };
      return classifyPage({ ...page, measures }, shared.length, settings);
    });
  }
}
