import { defaultTreeAdapter } from 'parse5';
import type { JudgeLanguage, SkeletonFeature, WaitingSign } from '../contracts/judgement.ts';
import { attributeOf, parseHtml, type HtmlElement, type HtmlNode } from './html.ts';
import { PageItems } from './items.ts';
import { PageMarkup } from './markup.ts';
import { holdsText, isContent, isShadowRoot, regionOf, type Region } from './regions.ts';
import { SkeletonFinder } from './skeleton.ts';
import { countWords, detectLanguage, hashText, shinglesOf, tokenize } from './tokens.ts';
import { WaitingFinder } from './waiting-signs.ts';

export const MAX_PAGE_BYTES = 5 * 1024 * 1024;
const MAX_TEXT_LENGTH = 1_000_000;

/** One side of a page, raw or rendered. */
export interface PageText {
  text: string;
  /** The text outside navigation, banners and controls. */
  content: string;
  /** The stretches of `content` between headings, links and labels. */
  prose: string[];
  /** The text of comments, adverts and the like. */
  side: string;
  heading: string;
  tokenCount: number;
  words: number;
  contentWords: number;
  shingles: Set<number>;
  contentShingles: Set<number>;
  fingerprint: number;
  language: JudgeLanguage | null;
  features: SkeletonFeature[];
  signs: WaitingSign[];
  items: PageItems;
  markup: PageMarkup;
}

const childrenOf = (element: HtmlElement): HtmlNode[] =>
  isShadowRoot(element) ? (element as HtmlElement & { content: HtmlElement }).content.childNodes : element.childNodes;

const tidy = (parts: string[]) => parts.join('').replace(/\s+/g, ' ').trim();

/** Its text names something, and is not the thing itself. */
const isLabel = (element: HtmlElement): boolean =>
  /^(?:h[1-6]|label|legend|th)$/.test(element.tagName) ||
  (element.tagName === 'a' && attributeOf(element, 'href') !== undefined);

/** The one extractor for both sides. `host` is the page's own. Null for a page beyond the limits. */
export function readPage(html: string, host = ''): PageText | null {
  const document = parseHtml(html);
  if (!document) return null;
  const markup = new PageMarkup(host);
  const skeleton = new SkeletonFinder();
  const waiting = new WaitingFinder();
  const items = new PageItems(host);
  const all: string[] = [];
  const side: string[] = [];
  const prose: string[] = [];
  let stretch = '';
  const content: string[] = [];
  let heading = '';

  // The parser's depth limit bounds this recursion.
  const visit = (node: HtmlNode, around: Region, inCode: boolean, inLabel: boolean, previous?: HtmlElement): void => {
    if (defaultTreeAdapter.isTextNode(node)) {
      all.push(node.value);
      if (around === 'side') side.push(node.value, ' ');
      if (!isContent(around)) return;
      content.push(node.value);
      if (!inLabel) stretch += node.value;
      if (!inCode) skeleton.seeText(node.value);
      waiting.seeText(node.value, inCode);
    }
    if (!defaultTreeAdapter.isElementNode(node)) return;
    markup.see(node);
    const region = items.showsSideFrame(node) ? 'side' : regionOf(node, around, host, previous);
    items.see(node, region, around);
    const leave = skeleton.enter(node, region);
    const leaveWaiting = waiting.enter(node, region, around, previous);
    if (holdsText(node)) {
      const start = all.push(' ');
      content.push(' ');
      const isCode = inCode || node.tagName === 'pre' || node.tagName === 'code';
      const startsLabel = isLabel(node);
      if (startsLabel) prose.push(stretch);
      stretch = startsLabel ? '' : `${stretch} `;
      let before: HtmlElement | undefined;
      for (const child of childrenOf(node)) {
        visit(child, region, isCode, inLabel || startsLabel, before);
        if (defaultTreeAdapter.isElementNode(child)) before = child;
      }
      stretch += ' ';
      if (node.tagName === 'h1') heading ||= tidy(all.slice(start, start + 50));
      all.push(' ');
      content.push(' ');
    }
    leave();
    leaveWaiting?.();
  };
  for (const node of document.childNodes) visit(node, 'body', false, false);

  const text = tidy(all);
  if (text.length > MAX_TEXT_LENGTH) return null;
  const contentText = tidy(content);
  const tokens = tokenize(text);
  const contentTokens = tokenize(contentText);
  const words = countWords(tokens);
  const contentWords = countWords(contentTokens);
  const features = skeleton.features({ words, hasScripts: markup.scripts.size > 0 });
  return {
    text,
    content: contentText,
    prose: [...prose, stretch].filter((part) => part.trim()),
    side: tidy(side),
    heading,
    tokenCount: tokens.length,
    words,
    contentWords,
    shingles: shinglesOf(tokens),
    contentShingles: shinglesOf(contentTokens),
    fingerprint: hashText(text),
    language: detectLanguage(contentWords >= 20 ? contentTokens : tokens, markup.declaredLanguage),
    features,
    signs: markup.mayBuildContent
      ? waiting.signs({ isApp: features.includes('framework_marker') || features.includes('state_blob') })
      : [],
    items,
    markup,
  };
}
