import { defaultTreeAdapter, Parser, Tokenizer, type DefaultTreeAdapterMap, type TreeAdapter } from 'parse5';

type HtmlDocument = DefaultTreeAdapterMap['document'];
export type HtmlElement = DefaultTreeAdapterMap['element'];
export type HtmlNode = DefaultTreeAdapterMap['childNode'];

// HTML parsing takes quadratic time in depth and in a tag's attributes, and misnested tags multiply elements.
const MAX_DEPTH = 512;
const MAX_ATTRIBUTES = 256;
const MAX_ELEMENTS = 150_000;
const MAX_TAGS = 2 * MAX_ELEMENTS;

class TooComplex extends Error {}

class BoundedTokenizer extends Tokenizer {
  private tags = 0;
  private attributes = 0;

  protected override _leaveAttrName(): void {
    if (++this.attributes > MAX_ATTRIBUTES) throw new TooComplex();
    super._leaveAttrName();
  }

  protected override emitCurrentTagToken(): void {
    if (++this.tags > MAX_TAGS) throw new TooComplex();
    this.attributes = 0;
    super.emitCurrentTagToken();
  }
}

function boundedTreeAdapter(): TreeAdapter<DefaultTreeAdapterMap> {
  let depth = 0;
  let elements = 0;
  const insertBefore: TreeAdapter<DefaultTreeAdapterMap>['insertBefore'] = (parent, node, reference) => {
    // What a table cannot hold goes before it. The table is at the end, and the default searches from the start.
    parent.childNodes.splice(parent.childNodes.lastIndexOf(reference), 0, node);
    node.parentNode = parent;
  };
  return {
    ...defaultTreeAdapter,
    insertBefore,
    insertTextBefore(parent, text, reference) {
      const previous = parent.childNodes[parent.childNodes.lastIndexOf(reference) - 1];
      if (previous && defaultTreeAdapter.isTextNode(previous)) previous.value += text;
      else insertBefore(parent, defaultTreeAdapter.createTextNode(text), reference);
    },
    adoptAttributes(element, attributes) {
      if (element.attrs.length < MAX_ATTRIBUTES) defaultTreeAdapter.adoptAttributes(element, attributes);
    },
    onItemPush() {
      if (++depth > MAX_DEPTH || ++elements > MAX_ELEMENTS) throw new TooComplex();
    },
    onItemPop() {
      depth--;
    },
  };
}

/** Null for a page beyond the limits. */
export function parseHtml(html: string): HtmlDocument | null {
  const parser = new Parser({ treeAdapter: boundedTreeAdapter() });
  parser.tokenizer = new BoundedTokenizer(parser.options, parser);
  try {
    parser.tokenizer.write(html, true);
  } catch (error) {
    if (error instanceof TooComplex) return null;
    throw error;
  }
  return parser.document;
}

export const attributeOf = (element: HtmlElement, name: string): string | undefined =>
  element.attrs.find((attribute) => attribute.name === name)?.value;

export const ownText = (element: HtmlElement): string =>
  element.childNodes.map((node) => (defaultTreeAdapter.isTextNode(node) ? node.value : '')).join('');

/** An element's id and classes as lower-case words with hyphens, so that `loadMore` and `load_more` read alike. */
export const namesOf = (element: HtmlElement): string =>
  `${attributeOf(element, 'id') ?? ''} ${attributeOf(element, 'class') ?? ''}`
    .slice(0, 500)
    .replace(/(?<=[a-z])(?=[A-Z])|_+/g, '-')
    .toLowerCase()
    .trim();

export const isHidden = (element: HtmlElement): boolean =>
  attributeOf(element, 'hidden') !== undefined || /display: ?none/i.test(attributeOf(element, 'style') ?? '');

const BACKGROUND = /background[^;]{0,100}url\(\s*["']?([^"')]+)/i;

/** The address of the picture that an element's own style shows. */
export const backgroundOf = (element: HtmlElement): string | undefined =>
  BACKGROUND.exec(attributeOf(element, 'style')?.slice(0, 2000) ?? '')?.[1];

export const elementsIn = (parent: Pick<HtmlElement, 'childNodes'>): HtmlElement[] =>
  parent.childNodes.filter((node) => defaultTreeAdapter.isElementNode(node));
