import { defaultTreeAdapter, Parser, Tokenizer, type DefaultTreeAdapterMap, type TreeAdapter } from 'parse5';

export type HtmlDocument = DefaultTreeAdapterMap['document'];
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
