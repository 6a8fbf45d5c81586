import { afterNavigate, beforeNavigate } from '$app/navigation';
import { page } from '$app/state';
import { getParam, setParams } from '$lib/url-state';

const TYPING_PAUSE_MS = 300;
// Servers and proxies refuse an address much longer than this.
const MAX_ENCODED_LENGTH = 6000;

export const fitsInLink = (text: string): boolean =>
  encodeURIComponent(text.toWellFormed()).length <= MAX_ENCODED_LENGTH;

const paramOf = (text: string) => (text && fitsInLink(text) ? text : undefined);

/** The editor's text, which follows the address's `q` and is written back to it after a pause in typing. */
export class QueryText {
  #text = $state(getParam('q') ?? '');
  #written = getParam('q');
  #timer?: ReturnType<typeof setTimeout>;

  constructor() {
    beforeNavigate(({ to, type }) => {
      if (type === 'popstate' || to?.url.pathname !== page.url.pathname) clearTimeout(this.#timer);
    });
    afterNavigate(() => {
      if (getParam('q') === this.#written) return;
      this.#written = getParam('q');
      this.#text = this.#written ?? '';
    });
  }

  get text(): string {
    return this.#text;
  }

  set text(text: string) {
    if (text === this.#text) return;
    this.#text = text;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#write(), TYPING_PAUSE_MS);
  }

  /** Puts another query in the editor. Going back in the browser returns to this one. */
  async open(text: string, savedId?: string): Promise<void> {
    await this.#write();
    this.#text = text;
    this.#written = paramOf(text);
    await setParams({ q: this.#written, saved: savedId });
  }

  #write(): Promise<void> {
    clearTimeout(this.#timer);
    this.#written = paramOf(this.#text);
    return setParams({ q: this.#written }, { replaceState: true });
  }
}
