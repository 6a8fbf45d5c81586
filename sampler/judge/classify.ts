import { sumOf } from '../../core/collections.ts';
import {
  ITEM_KINDS,
  type ContentMeasures,
  type Doubt,
  type ItemKind,
  type JudgeSettings,
  type PageEvidence,
  type PageMeasures,
  type SkeletonFeature,
  type Thresholds,
  type WaitingSign,
} from '../contracts/judgement.ts';

/** Features that say content is missing. The others are as common on prerendered pages. */
const SHELL_FEATURES: readonly SkeletonFeature[] = [
  'empty_mount',
  'empty_custom_element',
  'noscript_notice',
  'loading_placeholder',
  'template_syntax',
  'scripts_without_text',
];

const LEAST_SHARE_RENDERED = 0.25;
/** In `min_text`s. A shell often comes with a lead of a sentence or two. */
const PROSE_BESIDE_SCRIPTS = 3;
/** In `new_text`s. With this much of its own, a page that has an empty box or a failed call still has its content. */
const AMPLE_CONTENT = 2;
/** This many of its own make a page's content without any prose. What a frame shows is judged at its own address. */
const ITEMS_THAT_ARE_CONTENT: Partial<Record<ItemKind, number>> = { links: 8, pictures: 4, players: 1 };
/** Fewer new ones than these are decoration. */
const NEW_ITEMS_THAT_COUNT: Record<ItemKind, { alone: number; besideContent: number }> = {
  links: { alone: 3, besideContent: 8 },
  pictures: { alone: 2, besideContent: 4 },
  players: { alone: 1, besideContent: 1 },
  frames: { alone: 1, besideContent: 1 },
  embeds: { alone: 1, besideContent: 1 },
};
/** A shell may have a picture and a link back. A stub in a manual links to the pages before and after it. */
const MOST_ITEMS_OF_A_SHELL = { links: 1, all: 2 };

export const looksLikeShell = (features: readonly SkeletonFeature[]): boolean =>
  features.some((feature) => SHELL_FEATURES.includes(feature));

export const shareOf = (part: number, whole: number): number =>
  whole <= 0 ? 0 : Math.round((part / whole) * 10_000) / 10_000;

const ownItems = ({ items }: ContentMeasures) => sumOf(ITEM_KINDS, (kind) => items[kind].kept);

/** A thin page that scripts could be meant to fill: it is no form and no short list. */
export function isSparse({ outcome, measures }: PageEvidence): boolean {
  const content = measures?.content;
  if (outcome !== 'thin' || !content) return false;
  const { links, all } = MOST_ITEMS_OF_A_SHELL;
  return content.has_scripts && !content.has_form && content.items.links.kept <= links && ownItems(content) <= all;
}

/** Gives each usable page its outcome and content ratio, in a sample of just these pages. */
export function classifyPages(pages: readonly PageEvidence[], settings: JudgeSettings): PageEvidence[] {
  const sampleSize = pages.filter((page) => page.measures).length;
  const readings = pages.map((page) => page.measures && read(page, page.measures, sampleSize, settings));
  // A call that also fails on a page that lacks nothing is a beacon, whatever it is called.
  const whole = readings.flatMap((reading) => (reading?.isAmple && reading.signs.length === 0 ? [reading] : []));
  const harmless = new Set(whole.flatMap((reading) => reading.failedCalls));

  return pages.map(({ doubt: earlier, ...page }, index) => {
    const reading = readings[index];
    if (!reading) return page;
    const { textRatio, itemRatio, hasContent } = reading;
    const measured = { ...page, content_ratio: Math.max(textRatio, itemRatio) };
    if (isClientBuilt(reading)) return { ...measured, outcome: 'client_built' };
    const hasFailedCall = reading.failedCalls.some((call) => !harmless.has(call));
    const doubt = doubtAboutAdded(reading) ?? doubtAboutUnseen(reading, hasFailedCall);
    return doubt
      ? { ...measured, outcome: 'doubtful', doubt }
      : { ...measured, outcome: hasContent ? 'static' : 'thin' };
  });
}

interface Reading {
  page: PageEvidence;
  measures: PageMeasures;
  limits: Thresholds;
  /** Content shingles that the raw page has, and those that it lacks. */
  kept: number;
  added: number;
  textRatio: number;
  /** The highest share of new items among the kinds that gained enough to count. */
  itemRatio: number;
  /** The whole raw page has next to no text. */
  isBare: boolean;
  /** The raw page has a place that waits for content. */
  hasGap: boolean;
  /** The raw page has prose or items of its own: the evidence that `static` needs. */
  hasContent: boolean;
  isAmple: boolean;
  signs: WaitingSign[];
  /** The addresses, without their queries, of failed calls that may have been for content. */
  failedCalls: string[];
}

function read(page: PageEvidence, measures: PageMeasures, sampleSize: number, settings: JudgeSettings): Reading {
  const { skeleton_features: features, waiting_signs = [], failed_data_calls = [] } = page;
  const { content } = measures;
  const limits = settings.thresholds[page.language ?? 'other'];
  const kept = measures.content_shingles - measures.new_shingles;
  const hasGap = features.includes('empty_mount') || features.includes('loading_placeholder');
  const isBare = measures.raw_tokens < limits.min_text;
  const hasContent = content ? holdsContent(content, limits) : !isBare;
  const media = content ? content.items.pictures.kept + content.items.players.kept : 0;
  const isAmple = kept + media * limits.min_text >= AMPLE_CONTENT * limits.new_text;

  // What scripts add to every page is a banner only if it is modest beside content that the raw page has.
  const mayHaveBanner = !hasGap && (kept >= limits.min_text || hasContent);
  const sharedOf = (counts: number[]) => (mayHaveBanner ? (counts[Math.min(sampleSize, counts.length) - 1] ?? 0) : 0);
  const room = 2 * Math.min(kept + media * limits.min_text, limits.new_text);
  const added = measures.new_shingles - Math.min(sharedOf(measures.shared_new_shingles), room);

  const ratioOf = (kind: ItemKind) => {
    // Beside a whole article, another site's frame is a widget.
    if (!content || (kind === 'embeds' && isAmple)) return 0;
    const counts = content.items[kind];
    const gained = counts.added - (kind === 'players' ? 0 : sharedOf(counts.shared));
    const enough = NEW_ITEMS_THAT_COUNT[kind][hasContent ? 'besideContent' : 'alone'];
    return gained >= enough ? shareOf(gained, counts.kept + gained) : 0;
  };
  return {
    page,
    measures,
    limits,
    kept,
    added,
    textRatio: Math.max(shareOf(added, kept + added), isBare && !hasContent ? measures.ratio : 0),
    itemRatio: Math.max(...ITEM_KINDS.map(ratioOf)),
    isBare,
    hasGap,
    hasContent,
    isAmple,
    signs: waiting_signs.filter((sign) => sign !== 'buttons_for_links'),
    failedCalls: failed_data_calls.filter((call) => call.may_be_content).map(({ url }) => url.replace(/\?.*/s, '')),
  };
}

const holdsContent = ({ prose_shingles, has_scripts, items }: ContentMeasures, limits: Thresholds): boolean =>
  prose_shingles >= limits.min_text * (has_scripts ? PROSE_BESIDE_SCRIPTS : 1) ||
  ITEM_KINDS.some((kind) => items[kind].kept >= (ITEMS_THAT_ARE_CONTENT[kind] ?? Infinity));

function isClientBuilt({
  measures,
  limits,
  added,
  textRatio,
  itemRatio,
  isBare,
  hasGap,
  hasContent,
}: Reading): boolean {
  if (!hasContent && itemRatio >= limits.csr_ratio) return true;
  const fillsShell = (isBare && measures.rendered_tokens > measures.raw_tokens) || (hasGap && added > 0);
  return textRatio >= limits.csr_ratio && (added >= limits.min_text || fillsShell);
}

/** Scripts added more than a static page may gain. */
function doubtAboutAdded(reading: Reading): Doubt | undefined {
  const { page, measures, limits, added, textRatio, itemRatio, hasGap, hasContent } = reading;
  const hasTwin = page.skeleton_features.includes('same_as_other_page');
  if (added >= (hasGap || hasTwin ? limits.min_text : limits.new_text)) return 'new_text';
  if (textRatio > limits.ssr_ratio && added >= limits.min_text / 2) return 'new_text';
  if (itemRatio > limits.ssr_ratio) return 'new_items';
  if (hasContent) return undefined;
  // Under a line or two, the comments are the content.
  const { content } = measures;
  if (content && content.new_side_shingles >= limits.new_text && content.items.pictures.kept === 0) return 'new_text';
  // With no content on either side, the change in what passed for navigation is all there is to go by.
  return measures.content_shingles === 0 && measures.ratio > limits.ssr_ratio ? 'new_text' : undefined;
}

/** Both sides are alike, but the render may not have shown the content either. */
function doubtAboutUnseen(reading: Reading, hasFailedCall: boolean): Doubt | undefined {
  const { page, measures, limits, kept, isBare, hasGap, hasContent, isAmple, signs } = reading;
  if (hasFailedCall && (!isAmple || signs.length > 0)) return 'data_call_failed';
  if (signs.includes('more_on_scroll')) return 'loads_on_scroll';
  if (signs.includes('handlers_for_links')) return 'script_navigation';
  // A shell that stays empty may draw into a closed shadow root, or have failed to load its data.
  const isShell = looksLikeShell(page.skeleton_features);
  if (isShell && (hasGap ? kept < limits.new_text && !isAmple : kept < limits.min_text && !hasContent))
    return 'empty_shell';
  // Long static pages have an empty box or a spinner too, so one such sign is not enough there.
  if (signs.includes('load_error') || signs.length >= (isAmple ? 2 : 1)) return 'still_waiting';
  const isSplash = page.found_by === 'home' && !isAmple && page.waiting_signs?.includes('buttons_for_links');
  if (isSplash) return 'script_navigation';

  const { content } = measures;
  const isHollow = content && content.prose_shingles < limits.min_text && ownItems(content) === 0 && !content.has_form;
  if (isHollow && content.has_scripts) return 'no_content';
  // A render that came back all but blank adds nothing, but does not show that the raw text is the page's content.
  return !isBare && measures.rendered_tokens < measures.raw_tokens * LEAST_SHARE_RENDERED ? 'blank_render' : undefined;
}
