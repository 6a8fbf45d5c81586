import { defaultTreeAdapter } from 'parse5';
import type { JudgeLanguage, SkeletonFeature } from '../contracts/judgement.ts';
import { detectLanguage } from './language.ts';
import { PageMarkup } from './markup.ts';
import { parseHtml, type HtmlElement, type HtmlNode } from './parse-html.ts';
import { holdsText, isShadowRoot, regionOf, type Region } from './regions.ts';
import { SkeletonFinder } from './skeleton.ts';
import { countWords, hashText, shinglesOf, tokenize } from './tokens.ts';

export const MAX_PAGE_BYTES = 5 * 1024 * 1024;
const MAX_TEXT_LENGTH = 1_000_000;

/** One side of a page, raw or rendered. */
export interface PageText {
  text: string;
  /** The text outside navigation, banners and controls. */
  content: string;
  heading: string;
  tokenCount: number;
  words: number;
  contentWords: number;
  shingles: Set<number>;
  contentShingles: Set<number>;
  fingerprint: number;
  language: JudgeLanguage | null;
  features: SkeletonFeature[];
  markup: PageMarkup;
}

const childrenOf = (element: HtmlElement): HtmlNode[] =>
  isShadowRoot(element) ? (element as HtmlElement & { content: HtmlElement }).content.childNodes : element.childNodes;

const tidy = (parts: string[]) => parts.join('').replace(/\s+/g, ' ').trim();

/** The one extractor for both sides. Null for a page beyond the limits. */
export function readPage(html: string): PageText | null {
  const document = parseHtml(html);
  if (!document) return null;
  const markup = new PageMarkup();
  const skeleton = new SkeletonFinder();
  const all: string[] = [];
  const content: string[] = [];
  let heading = '';

  // The parser's depth limit bounds this recursion.
  const visit = (node: HtmlNode, around: Region, inCode: boolean): void => {
    if (defaultTreeAdapter.isTextNode(node)) {
      all.push(node.value);
      if (around !== 'chrome') content.push(node.value);
      if (around !== 'chrome' && !inCode) skeleton.seeText(node.value);
    }
    if (!defaultTreeAdapter.isElementNode(node)) return;
    markup.see(node);
    const region = regionOf(node, around);
    const leave = skeleton.enter(node, region);
    if (holdsText(node)) {
      const start = all.push(' ');
      content.push(' ');
      const isCode = inCode || node.tagName === 'pre' || node.tagName === 'code';
      for (const child of childrenOf(node)) visit(child, region, isCode);
      if (node.tagName === 'h1') heading ||= tidy(all.slice(start, start + 50));
      all.push(' ');
      content.push(' ');
    }
    leave();
  };
  for (const node of document.childNodes) visit(node, 'body', false);

  const text = tidy(all);
  if (text.length > MAX_TEXT_LENGTH) return null;
  const contentText = tidy(content);
  const tokens = tokenize(text);
  const contentTokens = tokenize(contentText);
  const words = countWords(tokens);
  const contentWords = countWords(contentTokens);
  return {
    text,
    content: contentText,
    heading,
    tokenCount: tokens.length,
    words,
    contentWords,
    shingles: shinglesOf(tokens),
    contentShingles: shinglesOf(contentTokens),
    fingerprint: hashText(text),
    language: detectLanguage(contentWords >= 20 ? contentTokens : tokens, markup.declaredLanguage),
    features: skeleton.features({ words, hasScripts: markup.scripts.size > 0 }),
    markup,
  };
}
