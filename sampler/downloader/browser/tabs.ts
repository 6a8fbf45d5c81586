import { LRUCache } from 'lru-cache';
import type { Browser, CDPSession, Page } from 'playwright-core';
import { SECOND } from '../../../core/clock.ts';
import type { Fetching } from '../fetch-raw.ts';
import { openProxy, type Proxy } from '../network/socks-proxy.ts';
import { throughProxy, type Chromium } from './chromium.ts';
import { WATCH_PAGE } from './page-content.ts';
import { within } from './settle.ts';

export const BROWSER_LIMIT_MS = 20 * SECOND;
const MAX_TRAFFIC_BYTES = 64 * 1024 * 1024;
/** The page is laid out at this size, but only as much is drawn as fits Chromium's own smaller window. */
const VIEWPORT = {
  width: 1280,
  height: 1600,
  screenWidth: 1280,
  screenHeight: 1600,
  deviceScaleFactor: 1,
  mobile: false,
  dontSetVisibleSize: true,
};
const KEEP_MS = 10 * SECOND;
/** A kept tab goes first in the queue, so this also bounds how long one site can hold up the others. */
const MAX_PAGES = 10;

/** What a render listens to. */
const PAGE_EVENTS = [
  'request',
  'response',
  'requestfinished',
  'requestfailed',
  'framenavigated',
  'domcontentloaded',
  'load',
  'websocket',
  'worker',
];

/** A page with a profile and a proxy of its own. */
export interface Tab {
  browser: Browser;
  page: Page;
  session: CDPSession;
  proxy: Proxy;
  /** The URLs that it was taken for. */
  urls: Set<string>;
  close(): Promise<void>;
}

/** Starting a profile and a renderer process costs more than most pages do, so a tab serves the next page of its origin. */
export function createTabs(chromium: Chromium, fetching: Fetching) {
  const kept = new LRUCache<string, { tab: Tab; emptied: Promise<boolean | undefined> }>({
    max: 2 * fetching.settings.maxRenders,
    ttl: KEEP_MS,
    ttlAutopurge: true,
    dispose: ({ tab }, _origin, reason) => reason === 'delete' || void tab.close(),
  });

  async function takeKept({ origin, href }: URL): Promise<Tab | undefined> {
    const entry = kept.get(origin);
    if (!entry) return undefined;
    kept.delete(origin);
    const { tab, emptied } = entry;
    // Whoever asks for a URL again wants it afresh, not from the cache.
    if ((await emptied) && !tab.urls.has(href) && !tab.page.isClosed()) return tab;
    await tab.close();
    return undefined;
  }

  return {
    isKeptFor: (url: URL) => kept.has(url.origin),
    async take(url: URL): Promise<Tab> {
      const tab = (await takeKept(url)) ?? (await openTab(await chromium.browser(), fetching));
      tab.urls.add(url.href);
      tab.proxy.renew();
      return tab;
    },
    /** Only for a tab that has shown no other origin than this. */
    keep(tab: Tab, origin: string): void {
      if (tab.urls.size >= MAX_PAGES) return void tab.close();
      const emptied = within(fetching.settings.stepTimeoutMs, empty(tab, origin)).catch(() => false);
      kept.set(origin, { tab, emptied });
      void emptied.then((isEmpty) => (isEmpty ? undefined : tab.close()));
    },
    async close(): Promise<void> {
      const tabs = [...kept.values()].map(({ tab }) => tab);
      kept.clear();
      await Promise.all(tabs.map((tab) => tab.close()));
    },
  };
}

/** Leaves only the HTTP cache, so that the next page meets a first visitor, as its raw fetch does. */
async function empty({ page, session }: Tab, origin: string): Promise<true> {
  for (const event of PAGE_EVENTS) page.removeAllListeners(event);
  // A blank page that the site's own page opens keeps its origin, and so its process and its storage.
  await Promise.all([
    page.waitForEvent('framenavigated', (frame) => frame === page.mainFrame() && frame.url() === 'about:blank'),
    session.send('Runtime.evaluate', { expression: `location.replace('about:blank')` }),
  ]);
  const [{ exceptionDetails }] = await Promise.all([
    session.send('Runtime.evaluate', { expression: `localStorage.clear(); sessionStorage.clear(); name = ''` }),
    session.send('Storage.clearDataForOrigin', { origin, storageTypes: 'indexeddb,cache_storage,file_systems' }),
    session.send('Network.clearBrowserCookies'),
  ]);
  if (exceptionDetails) throw new Error(exceptionDetails.text);
  return true;
}

async function openTab(browser: Browser, { dial, settings }: Fetching): Promise<Tab> {
  const proxy = await openProxy(dial, MAX_TRAFFIC_BYTES);
  const opening = browser.newContext({
    proxy: throughProxy(proxy.url),
    userAgent: settings.userAgent,
    locale: settings.language,
    ignoreHTTPSErrors: !settings.verifiesTls,
    viewport: null,
    acceptDownloads: false,
    serviceWorkers: 'block',
  });

  async function close(): Promise<void> {
    proxy.cut();
    const closing = opening.then((context) => context.close()).catch(() => undefined);
    const hasClosed = await within(
      BROWSER_LIMIT_MS,
      closing.then(() => true),
    );
    proxy.close();
    // A browser that cannot close a page is stuck. Ending it makes way for another.
    if (!hasClosed) void browser.close().catch(() => undefined);
  }

  async function open(): Promise<Tab> {
    const context = await opening;
    await context.addInitScript(WATCH_PAGE);
    // Playwright dismisses dialogs itself while nothing listens for them.
    const page = await context.newPage();
    context.on('page', (popup) => void popup.close().catch(() => undefined));
    const session = await context.newCDPSession(page);
    await session.send('Emulation.setDeviceMetricsOverride', VIEWPORT);
    // Closing ends whatever waits for the page.
    page.on('crash', () => void page.close().catch(() => undefined));
    return { browser, page, session, proxy, urls: new Set(), close };
  }

  try {
    const tab = await within(BROWSER_LIMIT_MS, open());
    if (!tab) throw new Error('it opened no page');
    return tab;
  } catch (error) {
    await close();
    throw error;
  }
}
