import { defaultTreeAdapter, Parser, Tokenizer, type DefaultTreeAdapterMap, type TreeAdapter } from 'parse5';
import { SKELETON_FEATURES, type SkeletonFeature } from '../contracts/judgement.ts';
import { hashText } from './tokens.ts';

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

const attributeOf = (element: HtmlElement, name: string): string | undefined =>
  element.attrs.find((attribute) => attribute.name === name)?.value;

/** `chrome` is what surrounds content: navigation, banners and controls. `main` is content that says it is. */
export type Region = 'body' | 'main' | 'chrome';

/** Text in these is not what a reader sees. Counting `noscript` or a script's state would hide a shell. */
const TEXTLESS = new Set(
  'script style noscript template title iframe noembed noframes textarea svg math mjx-container'.split(' '),
);
const ALWAYS_CHROME = new Set(['nav', 'dialog', 'button', 'select']);
const CHROME_OUTSIDE_MAIN = new Set(['header', 'footer', 'aside']);
const CHROME_ROLES = new Set('navigation dialog alertdialog banner contentinfo search menu menubar tooltip'.split(' '));
const CHROME_NAME =
  /(?:^|\s)(?:side-?(?:bar|nav)|navbar|toc|breadcrumbs?|onetrust-\S+|cybotcookiebotdialog|cc-window|(?:cookies?|consent|gdpr)[-_]?(?:banner|consent|notice|bar|popup|modal))(?:\s|$)/i;

export const isShadowRoot = (element: HtmlElement): boolean =>
  element.tagName === 'template' && attributeOf(element, 'shadowrootmode') !== undefined;

export const holdsText = (element: HtmlElement): boolean =>
  isShadowRoot(element) || (!TEXTLESS.has(element.tagName) && attributeOf(element, 'class') !== 'katex');

export function regionOf(element: HtmlElement, around: Region): Region {
  const tag = element.tagName;
  if (tag === 'html' || tag === 'body') return 'body';
  const role = attributeOf(element, 'role') ?? '';
  if (tag === 'main' || tag === 'article' || role === 'main') return 'main';
  if (ALWAYS_CHROME.has(tag) || CHROME_ROLES.has(role)) return 'chrome';
  if (CHROME_OUTSIDE_MAIN.has(tag) && around !== 'main') return 'chrome';
  return CHROME_NAME.test(`${attributeOf(element, 'id') ?? ''} ${attributeOf(element, 'class') ?? ''}`)
    ? 'chrome'
    : around;
}

const MAX_LINKS = 2000;
/** A later refresh is a page that reloads or moves on after being read, not a redirect. */
const MAX_REFRESH_SECONDS = 10;
const RUNNABLE_TYPE = /^(?:|module)$|script|babel/i;
const CHALLENGE_SOURCE =
  /\/cdn-cgi\/challenge-platform\/.*orchestrate|captcha-delivery\.com|_Incapsula_Resource|px-captcha/;

const ownText = (element: HtmlElement): string =>
  element.childNodes.map((node) => (defaultTreeAdapter.isTextNode(node) ? node.value : '')).join('');

/** What a page's tags say, apart from its text. */
export class PageMarkup {
  title = '';
  declaredLanguage = '';
  base: string | undefined;
  refreshTo: string | undefined;
  asksForPassword = false;
  loadsChallenge = false;
  readonly links = new Set<string>();
  /** A hash of each script's address or code. */
  readonly scripts = new Set<number>();

  see(element: HtmlElement): void {
    const attribute = (name: string) => attributeOf(element, name);
    switch (element.tagName) {
      case 'html':
        this.declaredLanguage = attribute('lang') ?? '';
        break;
      case 'title':
        this.title ||= ownText(element).trim().slice(0, 300);
        break;
      case 'base':
        this.base ??= attribute('href');
        break;
      case 'meta':
        if (attribute('http-equiv')?.toLowerCase() === 'refresh')
          this.refreshTo ??= refreshTarget(attribute('content'));
        break;
      case 'input':
        this.asksForPassword ||= attribute('type')?.toLowerCase() === 'password';
        break;
      case 'a':
      case 'area':
        this.addLink(attribute('href'));
        break;
      case 'frame':
      case 'iframe':
        this.addLink(attribute('src'));
        this.loadsChallenge ||= CHALLENGE_SOURCE.test(attribute('src')?.slice(0, 300) ?? '');
        break;
      case 'script':
        this.seeScript(element);
    }
  }

  private addLink(href: string | undefined): void {
    if (href && this.links.size < MAX_LINKS) this.links.add(href);
  }

  private seeScript(script: HtmlElement): void {
    if (!RUNNABLE_TYPE.test(attributeOf(script, 'type') ?? '')) return;
    const source = attributeOf(script, 'src')?.slice(0, 300);
    this.scripts.add(hashText(source?.split('/').at(-1) ?? ownText(script)));
    this.loadsChallenge ||= CHALLENGE_SOURCE.test(source ?? '');
  }
}

function refreshTarget(content = ''): string | undefined {
  const instruction = content.slice(0, 2000).replace(/\s+/g, ' ').trim();
  const [, seconds, target] = /^([\d.]+) ?[;, ] ?(?:url ?= ?)?["']?([^"']+)/i.exec(instruction) ?? [];
  return Number(seconds) <= MAX_REFRESH_SECONDS ? target : undefined;
}

const MOUNT_ID =
  /^(?:_*(?:app|root|next|nuxt|gatsby|svelte|application|content|main|view|outlet|mount)|(?:app|react|vue|q|main|page)[-_]?(?:app|root|container|content|mount))$/i;
const MOUNT_TAGS = new Set(['main', 'article', 'app-root', 'router-view', 'router-outlet']);
const MOUNT_ATTRIBUTES = new Set(['ng-view', 'ui-view', 'data-reactroot', 'data-v-app']);
const MEDIA_TAGS = new Set(['img', 'video', 'audio', 'iframe', 'form']);
const FRAMEWORK_ID = /^(?:__next|__nuxt|___gatsby|__docusaurus|q-app)$/;
const FRAMEWORK_ATTRIBUTE = /^(?:data-(?:reactroot|v-|server-rendered|sveltekit|svelte|hk)|ng-|_ngcontent|v-cloak|q:)/;
const STATE = /__(?:NEXT_DATA|NUXT|NUXT_DATA|INITIAL_STATE|PRELOADED_STATE|APOLLO_STATE)__|__next_f|__remixContext/;
const LOADING =
  /^(?:loading(?: \p{L}+){0,3}|please wait|正在加载.{0,6}|.{0,4}(?:加载中|載入中|加載中)|读取中|请稍[候后等]|読み込み中|読込中|ロード中|로딩 ?중|불러오는 중)(?:です|입니다)?[\s.…。!！]*$/iu;
const SCRIPT_NOTICE = /enable|require|need|turn on|without|disabled|启用|开启|啟用|需要|有効|必要|활성화|필요/i;
/** Fewer words than this are no page yet. */
const SHELL_WORDS = 10;

const isMount = (element: HtmlElement): boolean =>
  MOUNT_TAGS.has(element.tagName) ||
  element.attrs.some(({ name }) => MOUNT_ATTRIBUTES.has(name)) ||
  (['div', 'section'].includes(element.tagName) && MOUNT_ID.test(attributeOf(element, 'id') ?? ''));

/** Follows the extractor through a page and notes the signs of a shell. */
export class SkeletonFinder {
  private readonly found = new Set<SkeletonFeature>();
  /** Grows with each piece of content, so an element was empty if it is unchanged on leaving. */
  private pieces = 0;

  seeText(value: string): void {
    const text = value.trim();
    if (!text) return;
    // Dots or nothing after "loading": a heading such as "Loading data" is content.
    const isPlaceholder = text.length < 60 && LOADING.test(text) && !/^loading \P{P}+$/iu.test(text);
    if (isPlaceholder) this.found.add('loading_placeholder');
    else this.pieces++;
    if (/\{\{ ?[\w$.]{1,60} ?[|}]/.test(text)) this.found.add('template_syntax');
  }

  /** Returns what to call on leaving the element. */
  enter(element: HtmlElement, region: Region): () => void {
    const tag = element.tagName;
    const id = attributeOf(element, 'id') ?? '';
    if (FRAMEWORK_ID.test(id) || element.attrs.some(({ name }) => FRAMEWORK_ATTRIBUTE.test(name))) {
      this.found.add('framework_marker');
    }
    if (tag === 'script' && STATE.test(id + ownText(element).slice(0, 2000))) this.found.add('state_blob');
    if (tag === 'noscript') this.seeNoscript(ownText(element));
    if (MEDIA_TAGS.has(tag) || tag === 'pre' || tag === 'code') this.pieces++;

    const before = this.pieces;
    return () => {
      if (region === 'chrome' || this.pieces > before) return;
      if (isMount(element)) this.found.add('empty_mount');
      else if (tag.includes('-')) this.found.add('empty_custom_element');
    };
  }

  private seeNoscript(text: string): void {
    if (/javascript|자바스크립트/i.test(text) && SCRIPT_NOTICE.test(text)) this.found.add('noscript_notice');
  }

  features(page: { words: number; hasScripts: boolean }): SkeletonFeature[] {
    if (!page.hasScripts) return [];
    if (page.words < SHELL_WORDS) this.found.add('scripts_without_text');
    return SKELETON_FEATURES.filter((feature) => this.found.has(feature));
  }
}
