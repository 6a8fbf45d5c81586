import { attributeOf, elementsIn, namesOf, ownText, type HtmlElement } from './html.ts';
import { withoutSiteName } from './urls.ts';

/**
 * `chrome` is what surrounds content: navigation, banners and controls. `side` is what scripts add to static pages
 * too: comments, adverts and sharing. `main` is content that says it is.
 */
export type Region = 'body' | 'main' | 'chrome' | 'side';

export const isContent = (region: Region): boolean => region === 'body' || region === 'main';

/** Text in these is not what a reader sees. Counting `noscript` or a script's state would hide a shell. */
const TEXTLESS = new Set(
  'script style noscript template title iframe noembed noframes textarea svg math mjx-container'.split(' '),
);
const ALWAYS_CHROME = new Set(['nav', 'dialog', 'button', 'select']);
const CHROME_OUTSIDE_MAIN = new Set(['header', 'footer', 'aside']);
const CHROME_ROLES = new Set('navigation dialog alertdialog banner contentinfo search menu menubar tooltip'.split(' '));
const CHROME_NAME =
  /(?:^|\s)(?:side-?(?:bar|nav)|navbar|toc|breadcrumbs?|onetrust-\S+|cybotcookiebotdialog|cc-window|(?:cookies?|consent|gdpr|cmp)[-_]?(?:banner|consent|notice|bar|popup|modal|dialog|box|overlay))(?:\s|$)/i;

const SIDE_NAME =
  /(?:^|\s)(?:(?:(?:post|article|blog|page|js|fb|v)-?)?comments?(?:-?(?:list|section|area|thread|box|container|wrap(?:per)?|widget|root))?|disqus\S*|giscus\S*|utterances\S*|gitalk\S*|waline|twikoo|(?:(?:google|top|bottom|side|banner|inline|sticky)-)?(?:ads?|adv|adverts?|advertis(?:ement|ing)s?|sponsor(?:s|ed)?)(?:-(?:slot|unit|box|banner|container|wrap(?:per)?|block|area|space|frame|top|bottom|\d+))*|adsbygoogle|adslot|carbonads|div-gpt-ad\S*|taboola\S*|outbrain|(?:social-)?shar(?:e|ing)(?:-(?:buttons|links|bar|box))?|related(?:-(?:posts|articles))?)(?:\s|$)/;
const SIDE_LABEL =
  /^[\d\s]*(?:(?:reader )?comments?|leave a (?:comment|reply)|advertisements?|ads?|sponsored(?: links)?|(?:读者|网友)?评论区?|評論|留言|广告|廣告|コメント(?:欄|一覧)?|広告|スポンサーリンク|댓글|광고)[\s\d()（）:：]*$/i;
/** Hashes and ids in hexadecimal start with `ad` too. */
const AD_ADDRESS = /(?:^|[/._-])ad(?:\d?|\d+x\d+)(?:$|[/._-])/i;
const SIDE_ADDRESS =
  /(?:^|[/._-])(?:ads|adserver|adverts?|adsbygoogle|sponsors?|comments?|disqus|giscus|utteranc|analytics|beacons?|pixel|gtag|gtm|matomo|piwik|plausible|umami|counter|avatars?|gravatar|emoji|recaptcha)(?:$|[/._\d-])|doubleclick|googlesyndication|googletagmanager|cloudflareinsights|(?:hm|pos|cpro)\.baidu|cnzz\.com|taboola|outbrain/i;

/** Whether a message such as "Loading comments…" is about those, and not about the content. */
export const mentionsSide = (message: string): boolean =>
  /\b(?:comments?|ads?|adverts?|advertisements?)\b|评论|評論|广告|廣告|コメント|広告|댓글|광고/i.test(message);

const namesSide = (address: string): boolean => AD_ADDRESS.test(address) || SIDE_ADDRESS.test(address);

/** Whether an address on a page of `host` is that of an advert, a counter or a comment service. */
export function isSideAddress(address: string, host: string): boolean {
  const start = address.slice(0, 300).replace(/[?#].*/, '');
  // Few addresses pass the first test, which is the cheaper.
  return namesSide(start) && namesSide(withoutSiteName(start, host));
}

const BLOCKS = new Set(['div', 'section', 'aside', 'ul', 'ol', 'ins', 'figure', 'iframe', 'a']);
const LABELS = new Set(['h2', 'h3', 'h4', 'small', 'span', 'p']);

const isSideLabel = (element: HtmlElement | undefined): boolean =>
  element !== undefined && LABELS.has(element.tagName) && SIDE_LABEL.test(ownText(element).trim().slice(0, 60));

function isSide(element: HtmlElement, host: string, previous: HtmlElement | undefined): boolean {
  const tag = element.tagName;
  // Highlighted code has spans called "comment".
  if (!BLOCKS.has(tag) && !tag.includes('-')) return false;
  if (SIDE_NAME.test(namesOf(element))) return true;
  const says = ({ name, value }: HtmlElement['attrs'][number]) =>
    name.startsWith('data-ad-') ||
    (name === 'rel' && value.includes('sponsored')) ||
    (name === 'component-url' && isSideAddress(value, host)) ||
    ((name === 'aria-label' || name === 'title') && SIDE_LABEL.test(value.slice(0, 60)));
  if (element.attrs.some(says)) return true;
  // Sites styled by utility classes name nothing, but the block starts with a label or follows one.
  const [first] = tag === 'div' || tag === 'section' || tag === 'aside' ? elementsIn(element) : [];
  // In a line about a post, "3 comments" labels nothing.
  return isSideLabel(first) || (/^h\d$/.test(previous?.tagName ?? '') && isSideLabel(previous));
}

export const isShadowRoot = (element: HtmlElement): boolean =>
  element.tagName === 'template' && attributeOf(element, 'shadowrootmode') !== undefined;

export const holdsText = (element: HtmlElement): boolean =>
  isShadowRoot(element) || (!TEXTLESS.has(element.tagName) && attributeOf(element, 'class') !== 'katex');

/** `previous` is the element before this one in its parent. */
export function regionOf(element: HtmlElement, around: Region, host: string, previous?: HtmlElement): Region {
  const tag = element.tagName;
  if (tag === 'html' || tag === 'body') return 'body';
  const role = attributeOf(element, 'role') ?? '';
  if (tag === 'main' || role === 'main') return 'main';
  // Each comment is often an article.
  if (around === 'side' || (around !== 'chrome' && isSide(element, host, previous))) return 'side';
  if (tag === 'article') return 'main';
  if (ALWAYS_CHROME.has(tag) || CHROME_ROLES.has(role)) return 'chrome';
  if (CHROME_OUTSIDE_MAIN.has(tag) && around !== 'main') return 'chrome';
  return CHROME_NAME.test(`${attributeOf(element, 'id') ?? ''} ${attributeOf(element, 'class') ?? ''}`)
    ? 'chrome'
    : around;
}
