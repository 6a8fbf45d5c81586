import { toStorableText } from '../../core/text.ts';
import {
  EXCERPT_LENGTH,
  ITEM_KINDS,
  type JudgeSettings,
  type PageEvidence,
  type SkeletonFeature,
  type WaitingSign,
} from '../contracts/judgement.ts';
import { MAX_FAILED_DATA_CALLS } from '../contracts/render.ts';
import { classifyPages } from './classify.ts';
import { measuresAmong, type Comparison } from './compare.ts';
import { mayFetchContent } from './data-calls.ts';
import type { RawPage, RenderedPage, UnreadPage } from './fetch-page.ts';
import type { PageText } from './read-page.ts';

const SHOWN_ITEMS_OF_A_KIND = 3;
const SHOWN_ADDRESS_LENGTH = 300;

const storableAddress = (url: string) => toStorableText(url.slice(0, SHOWN_ADDRESS_LENGTH));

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

/** A page that was read raw, and so far counts for nothing. */
export const pageEvidence = ({ url, foundBy, reply, text }: RawPage, features: SkeletonFeature[]): PageEvidence => ({
  url: url.href,
  found_by: foundBy,
  status: reply.status,
  was_rendered: false,
  outcome: 'set_aside',
  set_aside_reason: null,
  language: text.language,
  measures: null,
  content_ratio: null,
  skeleton_features: features,
  raw_excerpt: excerptOf(text),
  rendered_excerpt: '',
});

/** A usable page has no `reason`. Its measures and outcome depend on the other pages, and are filled in later. */
export function renderEvidence(
  { raw, rendered, reason, failedDataCalls }: RenderedPage,
  features: SkeletonFeature[],
): PageEvidence {
  // An error message that the raw page has too is a hidden template, or the page's subject.
  const isNews = (sign: WaitingSign) => sign !== 'load_error' || !raw.text.signs.includes(sign);
  return {
    ...pageEvidence(raw, features),
    was_rendered: true,
    set_aside_reason: reason,
    language: rendered?.language ?? raw.text.language,
    rendered_excerpt: excerptOf(rendered),
    waiting_signs: rendered?.signs.filter(isNews) ?? [],
    ...(failedDataCalls && {
      failed_data_calls: failedDataCalls.slice(0, MAX_FAILED_DATA_CALLS).map(({ url, status }) => ({
        url: storableAddress(url),
        status,
        may_be_content: mayFetchContent(url, raw.url),
      })),
    }),
  };
}

const newItemsOf = ({ items }: Comparison): PageEvidence['new_items'] =>
  ITEM_KINDS.flatMap((kind) =>
    [...items[kind].added].slice(0, SHOWN_ITEMS_OF_A_KIND).map((url) => ({ kind, url: storableAddress(url) })),
  );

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
    const measuresOf = measuresAmong(this.entries.flatMap((entry) => entry.comparison ?? []));
    const pages = this.entries.map(({ page, comparison }) =>
      comparison ? { ...page, measures: measuresOf(comparison), new_items: newItemsOf(comparison) } : page,
    );
    return classifyPages(pages, settings);
  }
}
