import { LRUCache } from 'lru-cache';
import { HOUR } from '../../../core/clock.ts';
import { DownloadFailure, firstLineOf } from '../failures.ts';
import { fetchRaw, type Fetching, type SiteAnswer } from '../fetch-raw.ts';
import { createSlots } from '../slots.ts';
import type { Chromium } from './chromium.ts';
import { isHtml, longestVisitMs, visit, type NoPage } from './render-page.ts';
import { within } from './settle.ts';
import { BROWSER_LIMIT_MS, createTabs, type Tab } from './tabs.ts';

const MAX_SUSPECTS = 1000;

/** Gives each render its turn and a tab, and says whose fault a failure is: the site's, the page's or its own. */
export function createRenderer(chromium: Chromium, fetching: Fetching) {
  const tabs = createTabs(chromium, fetching);
  const inSlot = createSlots(fetching.settings.maxRenders);
  // Any page that was open when Chromium failed may be the cause. Tried one at a time, they cannot incriminate each other.
  const suspects = new LRUCache<string, true>({ max: MAX_SUSPECTS, ttl: 24 * HOUR });
  const inSuspectSlot = createSlots(1);

  async function renderIn(tab: Tab, url: URL): Promise<SiteAnswer> {
    const limitMs = longestVisitMs(fetching.settings) + BROWSER_LIMIT_MS;
    const outcome = await within(limitMs, visit(tab, url, fetching.settings)).catch(async (error: unknown) => {
      await tab.close();
      throw error;
    });
    if (outcome && 'answer' in outcome && outcome.isTabReusable) tabs.keep(tab, url.origin);
    else await tab.close();
    if (!outcome) throw new Error('it stopped answering');
    if ('answer' in outcome) return outcome.answer;

    // A browser that is going down fails its pages a moment before it is known to be gone.
    const requireBrowser = () => {
      if (!tab.browser.isConnected()) throw new Error(outcome.reason);
    };
    requireBrowser();
    return explain(outcome, fetching).finally(requireBrowser);
  }

  async function render(url: URL, isSuspect: boolean): Promise<SiteAnswer> {
    const tab = await tabs.take(url).catch(ownFailure);
    try {
      const answer = await renderIn(tab, url);
      suspects.delete(url.href);
      return answer;
    } catch (error) {
      if (error instanceof DownloadFailure && tab.browser.isConnected()) throw error;
      suspects.set(url.href, true);
      if (!isSuspect) return ownFailure(error);
      await chromium.browser().catch(ownFailure);
      throw new DownloadFailure('PAGE_NOT_RENDERED', `Chromium failed again on this page: ${firstLineOf(error)}`);
    }
  }

  return {
    render: (url: URL): Promise<SiteAnswer> =>
      suspects.has(url.href)
        ? inSuspectSlot(() => inSlot(() => render(url, true)))
        : inSlot(() => render(url, false), { isUrgent: tabs.isKeptFor(url) }),
    close: () => tabs.close(),
  };
}

function ownFailure(error: unknown): never {
  throw new DownloadFailure('DOWNLOADER_FAILED', `Chromium failed: ${firstLineOf(error)}`);
}

/** A raw fetch names the cause when the site is unreachable, and is the answer when there is nothing to render. */
async function explain({ url, reason }: NoPage, fetching: Fetching): Promise<SiteAnswer> {
  const answer = await fetchRaw(new URL(url), fetching);
  // Passing raw HTML off as rendered would make a client-rendered page look static.
  const isPage = answer.status < 300 && answer.body.length > 0 && isHtml(answer.contentType);
  if (isPage) throw new DownloadFailure('PAGE_NOT_RENDERED', `The site answered, but Chromium gave up: ${reason}`);
  return answer;
}
