import { attributeOf, backgroundOf, isHidden, type HtmlElement } from './html.ts';
import { isContent, isSideAddress, type Region } from './regions.ts';

const MAX_ITEMS_OF_A_KIND = 500;
const MAX_SIZES_OF_A_PICTURE = 30;
const MAX_ADDRESSES = 10_000;
/** In pixels. Anything smaller is an icon or a tracker. */
const LEAST_SIDE = 50;
const ADVERT_SIZES = new Set('300x250 336x280 728x90 970x90 970x250 468x60 320x50 320x100 160x600 300x600'.split(' '));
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
  hasCanvas = false;
  hasForm = false;
  private readonly sideFrames: string[] = [];

  see(element: HtmlElement, region: Region): void {
    const tag = element.tagName;
    const sources = this.sourcesOf(element);
    if (tag === 'iframe' && (region === 'side' || isDecoration(element) || sources.some(isSideAddress))) {
      this.sideFrames.push(sources[0]?.replace(/^\.*\//, '') ?? 'about:');
    }
    if (!isContent(region)) return;
    this.hasForm ||= tag === 'textarea';
    this.hasCanvas ||= tag === 'canvas' && !isDecoration(element);

    const [address] = sources;
    if (!address) return;
    const kind = kindOf(element, address);
    if (!kind || (kind !== 'links' && (isDecoration(element) || isSideAddress(address)))) return;
    if (this.inContent[kind].size < MAX_ITEMS_OF_A_KIND) this.inContent[kind].add(address);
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
      const { name, value } = attribute;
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
