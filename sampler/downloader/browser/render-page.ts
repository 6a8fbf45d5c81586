import { errors, type Browser, type BrowserContext, type CDPSession, type Page } from 'playwright-core';
import { SECOND } from '../../../core/clock.ts';
import type { DownloaderSettings } from '../config.ts';
import { DownloadFailure, firstLineOf, timedOut } from '../failures.ts';
import { fetchRaw, type Fetching, type SiteAnswer } from '../fetch-raw.ts';
import { openProxy } from '../network/socks-proxy.ts';
import { throughProxy, type Chromium } from './chromium.ts';
import { snapshot, WATCH_TIMERS } from './page-content.ts';
import { watchSettling, within } from './settle.ts';

const MAX_TRAFFIC_BYTES = 64 * 1024 * 1024;
const SNAPSHOT_LIMIT_MS = 5 * SECOND;
const BROWSER_LIMIT_MS = 20 * SECOND;
const SKIPPED_TYPES = new Set(['image', 'media', 'font']);
const VIEWPORT = { width: 1280, height: 1600 };

const isHtml = (contentType: string) => /^\s*(text\/html|application\/xhtml\+xml|$)/i.test(contentType);

/** Chromium showed no page of the site's for this URL. */
interface NoPage {
  url: string;
  reason: string;
}

/** The settled page, from a profile and a proxy that last for this one render. */
export async function renderPage(url: URL, chromium: Chromium, fetching: Fetching): Promise<SiteAnswer> {
  const { settings, dial } = fetching;
  const browser = await chromium.browser().catch(ownFailure);
  const proxy = await openProxy(dial, MAX_TRAFFIC_BYTES).catch(ownFailure);
  const opening = openContext(browser, proxy.url, settings);
  let outcome: SiteAnswer | NoPage | undefined;
  try {
    const limitMs = settings.fetchTimeoutMs + settings.settleTimeoutMs + SNAPSHOT_LIMIT_MS + BROWSER_LIMIT_MS;
    outcome = await within(
      limitMs,
      opening.then((context) => visit(context, url, settings)),
    );
    if (!outcome) throw new Error('it stopped answering');
  } catch (error) {
    if (error instanceof DownloadFailure && browser.isConnected()) throw error;
    return ownFailure(error);
  } finally {
    proxy.close();
    const closing = opening.then((context) => context.close()).catch(() => undefined);
    const hasClosed = await within(
      BROWSER_LIMIT_MS,
      closing.then(() => true),
    );
    // A browser that cannot close a page is stuck. Ending it makes way for another.
    if (!hasClosed) void browser.close().catch(() => undefined);
  }
  if (!('reason' in outcome)) return { ...outcome, settled: outcome.settled && !proxy.isSpent() };
  const { reason } = outcome;
  // A browser that is going down fails its pages a moment before it is known to be gone.
  const requireBrowser = () => browser.isConnected() || ownFailure(reason);
  requireBrowser();
  return explain(outcome, fetching).finally(requireBrowser);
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

async function openContext(browser: Browser, proxyUrl: string, settings: DownloaderSettings) {
  return browser.newContext({
    proxy: throughProxy(proxyUrl),
    userAgent: settings.userAgent,
    locale: settings.language,
    ignoreHTTPSErrors: !settings.verifiesTls,
    viewport: VIEWPORT,
    acceptDownloads: false,
    serviceWorkers: 'block',
  });
}

async function visit(context: BrowserContext, url: URL, settings: DownloaderSettings): Promise<SiteAnswer | NoPage> {
  await context.addInitScript(WATCH_TIMERS);
  await context.route('**', (route) =>
    (SKIPPED_TYPES.has(route.request().resourceType()) ? route.abort() : route.continue()).catch(() => undefined),
  );
  // Playwright dismisses dialogs itself while nothing listens for them.
  const page = await context.newPage();
  context.on('page', (popup) => void popup.close().catch(() => undefined));
  const session = await context.newCDPSession(page);
  const latest = followNavigation(page, url);
  const settle = watchSettling(page);

  try {
    await page.goto(url.href, { waitUntil: 'commit', timeout: settings.fetchTimeoutMs });
  } catch (error) {
    if (error instanceof errors.TimeoutError) throw timedOut(url.host, settings.fetchTimeoutMs);
    return { url: url.href, reason: firstLineOf(error) };
  }
  const settled = isHtml(latest.contentType) && (await settle(settings.settleTimeoutMs));
  if (!isHtml(latest.contentType) || !page.url().startsWith('http')) {
    return { url: latest.askedUrl, reason: 'it ended on no page of the site' };
  }

  if (!settled) stopScripts(session);
  const html = await within(SNAPSHOT_LIMIT_MS, snapshot(page, settings.maxBodyBytes)).catch(() => undefined);
  if (html === undefined)
    throw new DownloadFailure('PAGE_NOT_RENDERED', 'The site answered, but its page hung or crashed.');
  const bytes = Buffer.from(html);
  return {
    status: latest.status,
    finalUrl: page.url(),
    contentType: 'text/html; charset=utf-8',
    body: bytes.subarray(0, settings.maxBodyBytes),
    truncated: bytes.length > settings.maxBodyBytes,
    settled,
  };
}

/** What the main frame last asked for, and how the document that it shows was answered. */
function followNavigation(page: Page, start: URL) {
  const latest = { askedUrl: start.href, status: 0, contentType: '' };
  let answered = { status: 0, contentType: '' };
  page.on('request', (request) => {
    const isMain = request.isNavigationRequest() && request.frame() === page.mainFrame();
    if (isMain && request.url().startsWith('http')) latest.askedUrl = request.url();
  });
  page.on('response', (response) => {
    if (!response.request().isNavigationRequest() || response.frame() !== page.mainFrame()) return;
    answered = { status: response.status(), contentType: response.headers()['content-type'] ?? '' };
  });
  // Only now: an answer that starts a download leaves the page as it was.
  page.on('framenavigated', (frame) => frame === page.mainFrame() && Object.assign(latest, answered));
  return latest;
}

/** Breaks an endless loop, so that what the page has so far can be read. */
function stopScripts(session: CDPSession): void {
  void Promise.allSettled([
    session.send('Emulation.setScriptExecutionDisabled', { value: true }),
    session.send('Runtime.terminateExecution'),
  ]);
}
