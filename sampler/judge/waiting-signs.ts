import { WAITING_SIGNS, type WaitingSign } from '../contracts/judgement.ts';
import { HandlerRows } from './handler-rows.ts';
import { attributeOf, backgroundOf, elementsIn, isHidden, namesOf, ownText, type HtmlElement } from './html.ts';
import { isContent, mentionsSide, type Region } from './regions.ts';
import { isPlaceholder } from './skeleton.ts';
import { anyOf } from './tokens.ts';

/** Longer text that uses these words is about them. */
const MAX_MESSAGE_LENGTH = 200;
const LOAD_ERROR = anyOf(
  "(?:failed|unable) to (?:load|fetch|retrieve)|(?:could ?n[o'’]t|can ?n?[o'’]t) (?:be )?(?:load|fetch|retriev)|error (?:loading|fetching)",
  'something went wrong|try again later|network error|request failed',
  '(?:加载|載入|加載|获取|请求).{0,6}失[败敗]|无法(?:加载|获取)|网络(?:错误|异常)|稍后[再重]试|出错了',
  '(?:読み込み|取得)に失敗|読み込めません|取得できません|エラーが発生',
  '불러(?:오지 못|올 수 없)|불러오는 데 실패|오류가 발생|다시 시도해',
);
const CONSENT_GATE = anyOf(
  '(?:accept|allow|agree|consent|enable).{0,40}to (?:view|see|load|show|display|read|watch)|(?:requires?|needs?|waiting for) (?:your )?consent',
  '(?:同意|接受|允许).{0,20}(?:查看|显示|加载|阅读|观看)',
  '(?:同意|許可).{0,20}(?:表示|ご覧|読み込)|(?:表示|閲覧)するには.{0,30}同意',
  '(?:동의|허용).{0,20}(?:표시|볼 수|보실 수|불러)|보려면.{0,30}(?:동의|허용)',
);
const SCROLL_HINT = anyOf(
  '^(?:keep )?scroll(?:ing)?(?: down)? (?:to (?:load|see|read|view|show|continue)|for more)|^load(?:ing)? more',
  '^(?:点击)?(?:加载|載入)更多|(?:[上下][拉滑]|滚动|捲動).{0,6}(?:加载|載入|更多)',
  'スクロール.{0,10}(?:読み込|もっと|続き)|^(?:さらに|もっと)読み込',
  '스크롤.{0,12}(?:더 ?보|불러)|^더 불러오',
);

const SENTINEL_NAME = /sentinel|infinite|endless|load-?more|scroll-(?:trigger|loader|observer)/;
const PLACEHOLDER_NAME = /(?:^|[\s-])(?:skeleton|shimmer|spinner|loader|loading|animate-pulse)(?:$|[\s-])/;
const SLOT_NAME =
  /(?:^|[\s-])(?:list|listing|feed|results?|items|products|posts|articles|stories|news|cards|entries|gallery|catalog(?:ue)?|content|body|details?|player|data)(?:$|\s)|^grid(?:$|\s)/;
/** What is in these is not part of the page until the visitor does something else than read. */
const OVERLAY_NAME = /modal|overlay|lightbox|popup|preload|page-loader|toast|search|suggest|dropdown|sticky|to-top/;
const SLOT_ATTRIBUTE = /^(?:data-(?:url|endpoint|api|source|feed)|hx-get|v-for|x-for|ng-repeat)$/;
/** Classes that give a box no more than a height, or a component's scope. */
const SIZE_ONLY = /^(?:$|(?:min-)?h-|w-full$|(?:svelte|astro|jsx)-)/;
const LISTS = new Set(['ul', 'ol', 'tbody']);
const BOXES = new Set(['div', 'section', 'span', 'li', 'p', ...LISTS]);
const FILLINGS = new Set('img svg canvas iframe input textarea object embed source script hr'.split(' '));
const LEAST_LIST_LENGTH = 3;
/** A spacer has a fixed height. A box that is to grow has a least height, and one that is only watched has next to none. */
const WAITING_HEIGHT = /min-h(?:eight|-)|height: ?[12]px|(?:^|\s)h-px/;
const SCREEN_HIGH = /height: ?\d{3,}vh|height: ?\d{4,}px/;
/** Ids of boxes that static pages leave empty. */
const FIXTURE_ID =
  /foot|head|nav|menu|root|portal|clear|space|anchor|top|bottom|cookie|consent|chat|widget|captcha|message|status/i;
/** Only whitespace and a few comments follow a parent's last element. */
const LAST_NODES = 10;
const MAX_LOADERS = 20;
/** A page with more has a menu, and is no splash page. */
const MOST_LINKS_OF_A_SPLASH = 4;

const WATCHES_SCROLL = /IntersectionObserver|["']scroll["']|onscroll|\.scroll\(/;
const FETCHES = /fetch\(|XMLHttpRequest|\.(?:ajax|getJSON)\(|\$\.get\(|axios/;
const INSERTS = /innerHTML|insertAdjacent|\.append(?:Child)?\(|insertBefore|\.before\(/;
const FETCHES_SIDE = /comment|disqus|\bads?\b|advert|__next_f/i;
const LOOKED_UP_ID = /(?:getElementById\(["']|["']#)([\w-]+)/g;
const MAX_LOADER_LENGTH = 20_000;

const isScrollLoader = (code: string): boolean =>
  code.length <= MAX_LOADER_LENGTH &&
  [WATCHES_SCROLL, FETCHES, INSERTS].every((part) => part.test(code)) &&
  !FETCHES_SIDE.test(code);

/** Astro, Turbo and htmx say in the markup that they fill an element when it comes into view. */
function loadsInView(element: HtmlElement): boolean {
  if (element.tagName === 'astro-island') return attributeOf(element, 'client') === 'visible';
  if (element.tagName === 'turbo-frame') return attributeOf(element, 'loading') === 'lazy';
  return /revealed|intersect/.test(attributeOf(element, 'hx-trigger') ?? '');
}

const showsSomething = (element: HtmlElement): boolean =>
  FILLINGS.has(element.tagName) ||
  backgroundOf(element) !== undefined ||
  element.attrs.some(({ name }) => name.endsWith('src') && /^(?:video|audio)$/.test(element.tagName));

const isUnstyled = (element: HtmlElement): boolean =>
  (attributeOf(element, 'class') ?? '').split(/\s+/).every((name) => SIZE_ONLY.test(name));

/** Only a script has a use for an empty box with an id. After the page's lead, it is where the rest goes. */
function followsLead(element: HtmlElement, previous: HtmlElement | undefined): boolean {
  const id = attributeOf(element, 'id');
  if (!id || FIXTURE_ID.test(id) || !previous) return false;
  return /^(?:p|h[12])$/.test(previous.tagName) || SCREEN_HIGH.test(attributeOf(previous, 'style') ?? '');
}

function endsList(element: HtmlElement): boolean {
  const siblings = element.parentNode ? elementsIn(element.parentNode) : [];
  const previous = siblings.at(-2);
  if (siblings.at(-1) !== element || !previous) return false;
  const isRow = (row: HtmlElement[]) =>
    row.length >= LEAST_LIST_LENGTH && row.every(({ tagName }) => tagName === row[0]?.tagName && tagName !== 'p');
  return (
    isRow(elementsIn(previous)) || (previous.tagName !== 'div' && isRow(siblings.slice(-1 - LEAST_LIST_LENGTH, -1)))
  );
}

/** Follows the extractor through a page and notes the signs that more content is to come. */
export class WaitingFinder {
  private readonly found = new Set<WaitingSign>();
  /** Grows with each thing on the page, so an element was empty if it is unchanged on leaving. */
  private pieces = 0;
  /** The texts and pictures of the content so far. */
  private shown = 0;
  private overlays = 0;
  /** `pieces` at the last empty box without a name. */
  private lastBlank = -1;
  /** `shown` at the last such box whose height says that it waits. */
  private lastWaitingBlank = -1;
  private hasTrailingBlank = false;
  private links = 0;
  private hasNextPage = false;
  private hasLink = false;
  private hasButton = false;
  private readonly handlerRows = new HandlerRows();
  private readonly scrollLoaders: string[] = [];
  /** The ids of the boxes for comments, adverts and the like. */
  private readonly sideIds = new Set<string>();

  seeText(value: string, inCode: boolean): void {
    const text = value.trim();
    if (!text) return;
    this.shown++;
    const isMessage = !inCode && this.overlays === 0 && text.length <= MAX_MESSAGE_LENGTH && !mentionsSide(text);
    if (isMessage && SCROLL_HINT.test(text)) this.found.add('more_on_scroll');
    else if (isMessage && isPlaceholder(text)) this.found.add('placeholder');
    else this.pieces++;
    if (isMessage && LOAD_ERROR.test(text)) this.found.add('load_error');
    if (isMessage && CONSENT_GATE.test(text)) this.found.add('consent_gate');
  }

  /** Returns what to call on leaving the element, if anything. */
  enter(element: HtmlElement, region: Region, around: Region, previous?: HtmlElement): (() => void) | undefined {
    const tag = element.tagName;
    const href = attributeOf(element, 'href');
    if (href !== undefined)
      this.hasNextPage ||= attributeOf(element, 'rel') === 'next' || /[/?&]paged?[/=]\d/.test(href);
    if (tag === 'a' && href) this.links++;
    if (tag === 'script') this.seeScript(ownText(element));
    if (isContent(around)) this.handlerRows.see(element);
    const id = attributeOf(element, 'id');
    if (id && region === 'side') this.sideIds.add(id);
    const before = this.pieces;
    if (showsSomething(element) || !isContent(region)) this.pieces++;
    if (tag === 'img' && isContent(region)) this.shown++;
    if (tag === 'button' && isContent(around) && this.overlays === 0) this.seeButton(element);
    if (!isContent(region) || tag === 'html' || tag === 'body') return undefined;

    const names = namesOf(element);
    if (
      isHidden(element) ||
      (region !== 'main' && OVERLAY_NAME.test(names) && tag !== 'main') ||
      /search|lightbox/.test(names)
    ) {
      this.overlays++;
      return () => void this.overlays--;
    }
    if (this.overlays > 0) return undefined;
    if (tag === 'a' && href && !/^(?:#$|javascript:)/i.test(href)) this.hasLink = true;
    else
      this.hasButton ||= element.attrs.some(
        ({ name, value }) => name === 'onclick' || (name === 'role' && /^(?:link|button)$/.test(value)),
      );
    if (attributeOf(element, 'aria-busy') === 'true') this.found.add('placeholder');

    return () => {
      if (this.pieces === before) this.seeEmpty(element, names, previous);
      if (region === 'main' && around !== 'main')
        this.hasTrailingBlank ||= this.lastBlank === this.pieces && this.pieces > before;
    };
  }

  private seeScript(code: string): void {
    this.handlerRows.seeScript(code);
    if (this.scrollLoaders.length < MAX_LOADERS && isScrollLoader(code)) this.scrollLoaders.push(code);
  }

  private fillsOnlySide(loader: string): boolean {
    const ids = [...loader.matchAll(LOOKED_UP_ID)].map(([, id = '']) => id);
    return ids.length > 0 && ids.every((id) => this.sideIds.has(id));
  }

  private seeButton(button: HtmlElement): void {
    const label = ownText(button).trim().slice(0, MAX_MESSAGE_LENGTH);
    if (mentionsSide(label)) return;
    if (SCROLL_HINT.test(label) || SENTINEL_NAME.test(namesOf(button))) this.found.add('more_on_scroll');
    // A button without words switches the theme or opens a menu.
    this.hasButton ||= /\p{L}{2}/u.test(label) && button.parentNode?.nodeName !== 'form';
  }

  private seeEmpty(element: HtmlElement, names: string, previous?: HtmlElement): void {
    const tag = element.tagName;
    // A sentinel before all content tells a header when to stick.
    if (loadsInView(element) || (SENTINEL_NAME.test(names) && this.shown > 1)) this.found.add('more_on_scroll');
    else if (tag === 'video') this.found.add('empty_slot');
    else if (!BOXES.has(tag)) return;
    else if (PLACEHOLDER_NAME.test(names)) {
      // Beside a picture it stands in for that picture.
      const isLazyPicture = element.parentNode?.childNodes.slice(0, 10).some(({ nodeName }) => nodeName === 'img');
      if (!isLazyPicture) this.found.add('placeholder');
    } else if (LISTS.has(tag) || SLOT_NAME.test(names) || element.attrs.some(({ name }) => SLOT_ATTRIBUTE.test(name))) {
      this.found.add('empty_slot');
    } else if ((tag === 'div' || tag === 'section') && isUnstyled(element)) {
      const style = attributeOf(element, 'style') ?? '';
      if (/clear|position: ?(?:fixed|absolute)/.test(style)) return;
      if (this.shown > 1 && WAITING_HEIGHT.test(`${names} ${style}`)) this.lastWaitingBlank = this.shown;
      if (followsLead(element, previous)) this.found.add('empty_slot');
      this.lastBlank = this.pieces;
      const isLast =
        element.parentNode?.childNodes.slice(-LAST_NODES).findLast((node) => 'tagName' in node) === element;
      this.hasTrailingBlank ||= isLast && endsList(element);
    }
  }

  /** `isApp`: a framework built the page. Its components leave no empty box without a use for it. */
  signs({ isApp }: { isApp: boolean }): WaitingSign[] {
    if (this.hasTrailingBlank || this.lastWaitingBlank === this.shown)
      this.found.add(isApp ? 'more_on_scroll' : 'empty_slot');
    else if (this.lastWaitingBlank >= 0) this.found.add('empty_slot');
    if (this.scrollLoaders.some((loader) => !this.fillsOnlySide(loader))) this.found.add('more_on_scroll');
    if (this.handlerRows.hidePages()) this.found.add('handlers_for_links');
    // A crawler gets the rest by the link to the next page.
    if (this.hasNextPage) this.found.delete('more_on_scroll');
    if (this.hasButton && !this.hasLink && this.links <= MOST_LINKS_OF_A_SPLASH) this.found.add('buttons_for_links');
    return WAITING_SIGNS.filter((sign) => this.found.has(sign));
  }
}
