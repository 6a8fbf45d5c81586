import { attributeOf, type HtmlElement } from './html.ts';

const LEAST_ROWS = 3;
const MAX_ROWS = 200;
const MAX_LINKS = 2000;
const MAX_CODE_LENGTH = 100_000;
/** A call whose first argument is an id. One with an address is followed instead. */
const CALL = /^(?:javascript: ?)?(?:return )?([\w$]+)\( ?["']?([\w-]+)["']? ?[,)]/i;
const FUNCTION = /function ([\w$]{1,60}) ?\([^)]{0,100}\)\s{0,20}\{([^}]{0,300})/g;
const NAVIGATES = /\blocation(?:\.href)? ?=(?!=)|\blocation\.(?:assign|replace)\(|\bwindow\.open\(/;
/** For functions whose code is in another file. */
const NAVIGATING_NAME =
  /^(?:go|go_?to|jump(?:_?to)?|navigate|(?:go|go_?to|to|open|show|view)_?(?:details?|news|article))$/i;

/** Finds lists whose rows open their pages as `show(17)` does, so that the addresses are nowhere in the markup. */
export class HandlerRows {
  private readonly rows: { name: string; id: string }[] = [];
  private readonly links: string[] = [];
  private readonly navigates = new Map<string, boolean>();

  seeScript(code: string): void {
    for (const [, name = '', body = ''] of code.slice(0, MAX_CODE_LENGTH).matchAll(FUNCTION)) {
      this.navigates.set(name, NAVIGATES.test(body));
    }
  }

  see(element: HtmlElement): void {
    const href = attributeOf(element, 'href') ?? '';
    if (!/^(?:#|$|javascript:)/i.test(href)) {
      if (this.links.length < MAX_LINKS) this.links.push(href.slice(0, 300));
      return;
    }
    const [, name, id] = CALL.exec((attributeOf(element, 'onclick') ?? href).slice(0, 300)) ?? [];
    if (name && id && this.rows.length < MAX_ROWS) this.rows.push({ name, id });
  }

  /** A row whose id is in a plain link too hides nothing. */
  hidePages(): boolean {
    const rows = this.rows.filter(({ name }) => this.navigates.get(name) ?? NAVIGATING_NAME.test(name));
    if (rows.length < LEAST_ROWS) return false;
    const linked = new Set(this.links.flatMap((href) => href.split(/[^\w-]/)));
    return new Set(rows.map(({ id }) => id).filter((id) => !linked.has(id))).size >= LEAST_ROWS;
  }
}
