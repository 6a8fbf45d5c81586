import { attributeOf, type HtmlElement } from './parse-html.ts';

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
