import { attributeOf, ownText, type HtmlElement } from './html.ts';
import { isSideAddress } from './regions.ts';
import { hashText } from './tokens.ts';

const MAX_LINKS = 2000;
/** A later refresh is a page that reloads or moves on after being read, not a redirect. */
const MAX_REFRESH_SECONDS = 10;
const RUNNABLE_TYPE = /^(?:|module)$|script|babel/i;
const CHALLENGE_SOURCE =
  /\/cdn-cgi\/challenge-platform\/.*orchestrate|captcha-delivery\.com|_Incapsula_Resource|px-captcha/;

const CAPTCHA_SOURCE = /captcha|turnstile|geetest|awswaf|challenge/i;
const COUNTER_CODE = /gtag\(|dataLayer|_hmt|_paq|_gaq|fbq\(|sendBeacon|adsbygoogle|disqus/;
const LOADING_CODE = /fetch\(|ajax|XMLHttpRequest|innerHTML|import\b/;

const TARGET_ATTRIBUTES = new Set(['data-href', 'data-link', 'data-route', 'data-url', 'routerlink']);
/** A quoted address that a handler goes to. One that it hands to any other function may be an action. */
const HANDLER_TARGET =
  /(?:location(?:\.href|\.hash)? ?=|\b(?:assign|replace|push|(?:go|nav|open|jump|redirect|route|link)\w{0,20}|to(?:Page|Url)) ?\() ?["'`]([^"'`\s]+)["'`] ?(?![ +])/gi;
const ADDRESS = /^(?:https?:|\.{0,2}\/|[?#])|\/$|\.(?:s?html?|php|aspx?|jsp|do)\b/i;

/** What a page's tags say, apart from its text. */
export class PageMarkup {
  title = '';
  declaredLanguage = '';
  base: string | undefined;
  refreshTo: string | undefined;
  asksForPassword = false;
  loadsChallenge = false;
  loadsCaptcha = false;
  /** It has a script that is not plainly a counter, an advert or a comment service. */
  mayBuildContent = false;
  readonly links = new Set<string>();
  /** Addresses that only a script follows. */
  readonly scriptLinks = new Set<string>();
  /** A hash of each script's address or code. */
  readonly scripts = new Set<number>();

  constructor(private readonly host: string) {}

  see(element: HtmlElement): void {
    const attribute = (name: string) => attributeOf(element, name);
    this.seeHandlers(element);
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

  private seeHandlers({ tagName, attrs }: HtmlElement): void {
    const isLink = attrs.some(({ name, value }) => name === 'href' && !/^(?:#?$|javascript:)/i.test(value));
    if (isLink) return;
    for (const { name, value } of attrs) {
      if (name === 'onclick' || name === 'href') {
        for (const [, target = ''] of value.slice(0, 1000).matchAll(HANDLER_TARGET)) this.addScriptLink(target);
      } else if (TARGET_ATTRIBUTES.has(name) || (tagName === 'option' && name === 'value')) {
        // On a button, `data-url` is where it posts to.
        if (name !== 'data-url' || tagName !== 'button') this.addScriptLink(value);
      }
    }
  }

  private addScriptLink(href: string): void {
    if (ADDRESS.test(href) && this.scriptLinks.size < MAX_LINKS) this.scriptLinks.add(href);
  }

  private seeScript(script: HtmlElement): void {
    if (!RUNNABLE_TYPE.test(attributeOf(script, 'type') ?? '')) return;
    const source = attributeOf(script, 'src')?.slice(0, 300);
    const code = ownText(script);
    this.scripts.add(hashText(source?.split('/').at(-1) ?? code));
    this.mayBuildContent ||= source
      ? !isSideAddress(source, this.host)
      : !COUNTER_CODE.test(code) || LOADING_CODE.test(code);
    this.loadsCaptcha ||= CAPTCHA_SOURCE.test(source ?? '');
    this.loadsChallenge ||= CHALLENGE_SOURCE.test(source ?? '');
  }
}

function refreshTarget(content = ''): string | undefined {
  const instruction = content.slice(0, 2000).replace(/\s+/g, ' ').trim();
  const [, seconds, target] = /^([\d.]+) ?[;, ] ?(?:url ?= ?)?["']?([^"']+)/i.exec(instruction) ?? [];
  return Number(seconds) <= MAX_REFRESH_SECONDS ? target : undefined;
}
