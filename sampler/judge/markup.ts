import { defaultTreeAdapter } from 'parse5';
import { attributeOf, type HtmlElement } from './parse-html.ts';
import { hashText } from './tokens.ts';

const MAX_LINKS = 2000;
/** A later refresh is a page that reloads or moves on after being read, not a redirect. */
const MAX_REFRESH_SECONDS = 10;
const RUNNABLE_TYPE = /^(?:|module)$|script|babel/i;
const CHALLENGE_SOURCE =
  /\/cdn-cgi\/challenge-platform\/.*orchestrate|captcha-delivery\.com|_Incapsula_Resource|px-captcha/;

export const ownText = (element: HtmlElement): string =>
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
