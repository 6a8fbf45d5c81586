import { DEFAULT_JUDGE_SETTINGS, judgementSchema, robotsCopySchema } from '../../sampler/contracts/judgement.ts';
import { judgeDomain, type JudgeContext, type RenderPort } from '../../sampler/judge/index.ts';
import type { RenderReply } from '../../sampler/judge/render-port.ts';

export interface MemoryPage {
  raw?: string | Uint8Array;
  /** The raw page by default. Null: the render gets no answer. */
  rendered?: string | null;
  status?: number;
  renderedStatus?: number;
  type?: string;
  redirect?: string;
  /** Where a script sends the browser. */
  renderedUrl?: string;
  stillLoading?: boolean;
  failedDataCalls?: RenderReply['failedDataCalls'];
  navigationTargets?: string[];
}

/** By full address, or by path on https://shop.test, with `*` for its other paths. Null does not answer. */
export type MemorySite = Record<string, string | MemoryPage | null>;

export const NOW = new Date('2026-03-01T00:00:00Z');
const ORIGIN = 'https://shop.test';

export function serve(site: MemorySite) {
  const requests: { url: string; rendered: boolean }[] = [];
  const pages = new Map(Object.entries(site).map(([key, page]) => [key.includes('://') ? key : ORIGIN + key, page]));
  const origins = new Set([...pages.keys()].map((url) => new URL(url.replace(/\*$/, '')).origin));

  const answer: RenderPort = async (url, shouldRender) => {
    const { origin } = new URL(url);
    const found = pages.has(url) ? pages.get(url) : (pages.get(`${origin}*`) ?? { status: 404, raw: 'Not found' });
    if (!found || !origins.has(origin)) return null;
    const page = typeof found === 'string' ? { raw: found } : found;
    if (page.redirect) return answer(new URL(page.redirect, url).href, shouldRender);
    if (shouldRender && page.rendered === null) return null;
    const body = (shouldRender ? page.rendered : undefined) ?? page.raw ?? '';
    return {
      status: (shouldRender ? page.renderedStatus : undefined) ?? page.status ?? 200,
      finalUrl: shouldRender && page.renderedUrl ? new URL(page.renderedUrl, url).href : url,
      contentType: page.type ?? (/\.(txt|xml|gz)$/.test(url) && pages.has(url) ? 'text/plain' : 'text/html'),
      body: typeof body === 'string' ? Buffer.from(body) : body,
      incomplete: shouldRender && page.stillLoading,
      ...(shouldRender && { failedDataCalls: page.failedDataCalls, navigationTargets: page.navigationTargets }),
    };
  };
  const render: RenderPort = (url, rendered) => {
    requests.push({ url, rendered });
    return answer(url, rendered);
  };
  const context: JudgeContext = { render, robots: null, settings: DEFAULT_JUDGE_SETTINGS, clock: { now: () => NOW } };
  return { context, requests };
}

export async function judge(site: MemorySite, overrides: Partial<JudgeContext> = {}) {
  const { context, requests } = serve(site);
  const { judgement, robots } = await judgeDomain('shop.test', { ...context, ...overrides });
  const short = ({ url }: { url: string }) => url.replace(ORIGIN, '');
  return {
    ...judgementSchema.parse(judgement),
    robots: robotsCopySchema.parse(robots),
    fetched: requests.map(short),
    rendered: requests.filter((request) => request.rendered).map(short),
  };
}

const ALPHABETS = {
  zh: [...'的一是在不了有和人这中大为上个国我以要他时来用们生到作地于出就分对成会可主发年动'],
  ja: [...'あいうえおかきくけこさしすせそたちつてとなにのはを日本語時間人年大学生活'],
  ko: [...'가나다라마바사아자차카타파하한국어는이을를에서의도로고지기수것들'],
  en: 'the and of to with river stone market window garden letter winter bridge cotton harbour lantern meadow orchard pepper ribbon saddle timber valley walnut yellow anchor basket candle'.split(
    ' ',
  ),
};
export type ProseLanguage = keyof typeof ALPHABETS;

/** A paragraph of made-up text, the same for the same seed. */
export function prose(seed: string, words = 120, language: ProseLanguage = 'en'): string {
  const alphabet = ALPHABETS[language];
  let state = [...seed].reduce((sum, character) => (sum * 131 + character.charCodeAt(0)) % 2_147_483_647, 7);
  const tokens = Array.from({ length: language === 'en' ? words : words * 2 }, () => {
    state = (state * 48_271) % 2_147_483_647;
    return alphabet[state % alphabet.length];
  });
  return `<p>${tokens.join(language === 'en' ? ' ' : '')}</p>`;
}

export const html = (body: string, head = '') =>
  `<!doctype html><html><head>${head}<script src="/site.js"></script></head><body>${body}</body></html>`;

export const links = (paths: string[]) => `<nav>${paths.map((path) => `<a href="${path}">link</a>`).join('')}</nav>`;

export const app = (content: string, around = ''): MemoryPage => ({
  raw: html(`${around}<div id="root"></div>`),
  rendered: html(`${around}<div id="root">${content}</div>`),
});

export const PATHS = ['/news/1', '/news/2', '/shop/1', '/shop/2', '/about', '/help/start'];

/** A home page and inner pages, each made by `page` from its path and the site's navigation. */
export const siteOf = (page: (path: string, nav: string) => string | MemoryPage, paths = PATHS): MemorySite =>
  Object.fromEntries(['/', ...paths].map((path) => [path, page(path, links(paths))]));

export const staticSite = (paths = PATHS) => siteOf((path, nav) => html(nav + prose(path)), paths);
