import { attributeOf, backgroundOf, isHidden, namesOf, type HtmlElement } from './html.ts';
import { isContent, isSideAddress, type Region } from './regions.ts';

const MAX_ITEMS_OF_A_KIND = 500;
const MAX_SIZES_OF_A_PICTURE = 30;
const MAX_ADDRESSES = 10_000;
/** In pixels. Anything smaller is an icon or a tracker. */
const LEAST_SIDE = 50;
const LEAST_SIDE_OF_A_STAGE = 400;
const BACKDROP = /particle|background|\bbg\b|live2d|firework|confetti|absolute|fixed|pointer-events|z-index: ?-/;
const ADVERT_SIZES = new Set('300x250 336x280 728x90 970x90 970x250 468x60 320x50 320x100 160x600 300x600'.split(' '));
const MENU_NAME = /side|toc|breadcrumb|menu|nav-?bar|foot/;
/** How far below its list or button an item is looked for. */
const MAX_NESTING = 6;
const PLAYER_ADDRESS = /player|\/embed\/|\/video/i;
/** Where lazy loaders keep an address until the element is in view. */
const LAZY_ATTRIBUTE = /^data-.*(?:src|original|lazy|bg|background|image|url|echo)/;
const ADDRESS_IN_NOSCRIPT = /\b(?:src|href)=["']([^"']+)/g;

/** Whether a frame is the site's own is told later, when the page's address is known. */
export type FoundKind = 'links' | 'pictures' | 'players' | 'frames';

const addressesIn = ({ name, value }: HtmlElement['attrs'][number]): string[] =>
  name.endsWith('srcset')
    ? value.split(/,\s+/, MAX_SIZES_OF_A_PICTURE).map((choice) => choice.trim().replace(/\s.*/s, ''))
    : [value.trim()];

function isDecoration(element: HtmlElement): boolean {
  const style = attributeOf(element, 'style') ?? '';
  const width = attributeOf(element, 'width') ?? /(?:^|[;\s])width: ?(\d+)px/.exec(style)?.[1];
  const height = attributeOf(element, 'height') ?? /(?:^|[;\s])height: ?(\d+)px/.exec(style)?.[1];
  const isSmall = Number(width) < LEAST_SIDE || Number(height) < LEAST_SIDE;
  return isSmall || ADVERT_SIZES.has(`${width}x${height}`) || isHidden(element) || /position: ?fixed/.test(style);
}

const isStage = (canvas: HtmlElement): boolean =>
  ['width', 'height'].every((side) => Number(attributeOf(canvas, side)) >= LEAST_SIDE_OF_A_STAGE) &&
  !isDecoration(canvas) &&
  !BACKDROP.test(`${namesOf(canvas)} ${attributeOf(canvas, 'style') ?? ''}`);

/** A page's content that is not text, by address as written. */
export class PageItems {
  readonly inContent: Record<FoundKind, Set<string>> = {
    links: new Set(),
    pictures: new Set(),
    players: new Set(),
    frames: new Set(),
  };
  /** Every address that a crawler can read from the markup, in any region. */
  readonly addresses = new Set<string>();
  /** The links of a `nav` under the page's heading. They may be a directory, but are no evidence of a static page. */
  readonly listed = new Set<string>();
  hasCanvas = false;
  /** A canvas large enough to be what the page shows, which is no backdrop. */
  hasStage = false;
  hasForm = false;
  private readonly sideFrames: string[] = [];
  /** The `nav`s and buttons within the content. */
  private readonly holders = new Set<HtmlElement['parentNode']>();
  private hasHeading = false;

  constructor(private readonly host: string) {}

  see(element: HtmlElement, region: Region, around: Region): void {
    const tag = element.tagName;
    const sources = this.sourcesOf(element);
    const isSide = (address: string) => isSideAddress(address, this.host);
    if (tag === 'iframe' && (region === 'side' || isDecoration(element) || sources.some(isSide))) {
      this.sideFrames.push(sources[0]?.replace(/^\.*\//, '') ?? 'about:');
    }
    const isList = tag === 'nav' && this.hasHeading && !MENU_NAME.test(namesOf(element));
    if (isContent(around) && (isList || tag === 'button')) this.holders.add(element);
    const holder = region === 'chrome' && sources.length > 0 ? this.holderOf(element) : undefined;
    // A gallery's pictures are often buttons that enlarge them.
    const isThumbnail = holder === 'button' && tag === 'img';
    if (!isContent(region) && !isThumbnail && !(holder === 'nav' && tag === 'a')) return;
    this.hasHeading ||= tag === 'h1' || tag === 'h2';
    this.hasForm ||= tag === 'textarea';
    this.hasCanvas ||= tag === 'canvas' && !isDecoration(element);
    this.hasStage ||= tag === 'canvas' && isStage(element);

    const [address] = sources;
    if (!address) return;
    const kind = kindOf(element, address);
    if (!kind || (kind !== 'links' && (isDecoration(element) || isSide(address)))) return;
    const found = holder === 'nav' ? this.listed : this.inContent[kind];
    if (found.size < MAX_ITEMS_OF_A_KIND) found.add(address);
  }

  private holderOf(element: HtmlElement): string | undefined {
    let parent = element.parentNode;
    for (let depth = 0; parent && 'tagName' in parent && depth < MAX_NESTING; depth++) {
      if (this.holders.has(parent)) return parent.tagName;
      parent = parent.parentNode;
    }
    return undefined;
  }

  /** Our downloader appends what the site's own frames show to the body, far from the advert's box that held them. */
  showsSideFrame(element: HtmlElement): boolean {
    const url = attributeOf(element, 'data-crawlbook-frame');
    return url !== undefined && this.sideFrames.slice(0, 100).some((source) => source && url.includes(source));
  }

  /** The element's addresses, which are noted. A lazy one comes first, since `src` is then a stand-in. */
  private sourcesOf(element: HtmlElement): string[] {
    const sources: string[] = [];
    for (const attribute of element.attrs) {
      const { name } = attribute;
      if (LAZY_ATTRIBUTE.test(name) && element.tagName !== 'a') sources.unshift(...addressesIn(attribute));
      else if (/^(?:href|src|srcset|data)$/.test(name)) sources.push(...addressesIn(attribute));
      else if (name === 'style') sources.push(backgroundOf(element) ?? '');
    }
    const [fallback] = element.tagName === 'noscript' ? element.childNodes : [];
    const fallbacks = fallback && 'value' in fallback ? [...fallback.value.matchAll(ADDRESS_IN_NOSCRIPT)] : [];
    const found = sources
      .filter((source) => /[./?]/.test(source) || element.tagName === 'a')
      .filter((source) => !/^(?:data|about):/.test(source));
    for (const address of [...found, ...fallbacks.map(([, source = '']) => source.replaceAll('&amp;', '&'))]) {
      if (this.addresses.size < MAX_ADDRESSES) this.addresses.add(address);
    }
    return found;
  }
}

function kindOf(element: HtmlElement, address: string): FoundKind | null {
  switch (element.tagName) {
    case 'a':
    case 'area':
      return /^(?:#(?![!/])|javascript:|mailto:|tel:)/i.test(address) ? null : 'links';
    case 'img':
      return 'pictures';
    case 'video':
    case 'audio':
      return 'players';
    case 'source':
      return element.parentNode?.nodeName === 'picture' ? null : 'players';
    case 'iframe':
      return attributeOf(element, 'allowfullscreen') !== undefined || PLAYER_ADDRESS.test(address)
        ? 'players'
        : 'frames';
    case 'frame':
    case 'embed':
    case 'object':
      return 'frames';
    default:
      return backgroundOf(element) ? 'pictures' : null;
  }
}
