import { getParam, setParams } from '$lib/url-state';
import type { Endpoint, Page } from './client';
import { Resource } from './resource.svelte';

const PAGE_SIZE = 50;

export type PageQuery = { page_size: number; page_token: string | undefined };

/**
 * One page of a list that the server pages. Its token lives in the URL, as `<name>_page`. `Whole` is the answer's
 * type when it holds more than the page, such as totals.
 */
export class PagedList<Item, Whole = unknown> extends Resource<Page<Item> & Whole> {
  readonly #param: string;
  // Tokens only lead forward, so the way back is remembered. After a shared link it leads to the first page.
  readonly #tokenBefore: Record<string, string | undefined> = {};

  constructor(
    name: string,
    locate: (query: PageQuery) => Endpoint<Page<Item> & NoInfer<Whole>> | null,
    options?: { refreshMs?: number | false },
  ) {
    const param = `${name}_page`;
    super(() => locate({ page_size: PAGE_SIZE, page_token: getParam(param) }), options);
    this.#param = param;
  }

  get hasPrevious(): boolean {
    return getParam(this.#param) !== undefined;
  }

  get hasNext(): boolean {
    return Boolean(this.data?.next_page_token);
  }

  async next(): Promise<void> {
    const token = this.data?.next_page_token;
    if (!token || this.outdated) return;
    this.#tokenBefore[token] = getParam(this.#param);
    await setParams({ [this.#param]: token });
  }

  async previous(): Promise<void> {
    await setParams({ [this.#param]: this.#tokenBefore[getParam(this.#param) ?? ''] });
  }
}
