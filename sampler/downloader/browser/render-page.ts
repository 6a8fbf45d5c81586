import { errors, type CDPSession, type Page, type Request } from 'playwright-core';
import { MAX_FAILED_DATA_CALLS, MAX_URL_LENGTH, type FailedDataCall } from '../../contracts/render.ts';
import type { DownloaderSettings } from '../config.ts';
import { DownloadFailure, firstLineOf, timedOut } from '../failures.ts';
import type { SiteAnswer } from '../fetch-raw.ts';
import { findNavigationTargets } from './click.ts';
import { isOfSite, snapshot } from './page-content.ts';
import { scrollToEnd } from './scroll.ts';
import { watchSettling, within } from './settle.ts';
import type { Tab } from './tabs.ts';

/** A page settles and is read twice: before scrolling and after. Then it is clicked. */
export const longestVisitMs = ({ fetchTimeoutMs, settleTimeoutMs, stepTimeoutMs }: DownloaderSettings): number =>
  fetchTimeoutMs + 2 * (settleTimeoutMs + stepTimeoutMs) + stepTimeoutMs;

export const isHtml = (contentType: string): boolean => /^\s*(text\/html|application\/xhtml\+xml|$)/i.test(contentType);

/** Chromium showed no page of the site's for this URL. */
export interface NoPage {
  url: string;
  reason: string;
}

interface Visit {
  answer: SiteAnswer;
  isTabReusable: boolean;
}

/** Loads a page, lets it settle, scrolls it and reads it. */
export async function visit(tab: Tab, url: URL, settings: DownloaderSettings): Promise<Visit | NoPage> {
  const { page, session, proxy } = tab;
  const latest = followNavigation(page, url);
  const failedDataCalls = watchDataCalls(page);
  const settling = watchSettling(page);

  try {
    await page.goto(url.href, { waitUntil: 'commit', timeout: settings.fetchTimeoutMs });
  } catch (error) {
    if (error instanceof errors.TimeoutError) throw timedOut(url.host, settings.fetchTimeoutMs);
    return { url: url.href, reason: firstLineOf(error) };
  }
  let settled = isHtml(latest.contentType) && (await settling.wait(settings.settleTimeoutMs));
  if (!isHtml(latest.contentType) || !page.url().startsWith('http')) {
    return { url: latest.askedUrl, reason: 'it ended on no page of the site' };
  }

  const read = () => {
    if (!settled) stopScripts(session);
    return within(settings.stepTimeoutMs, snapshot(page, settings.maxBodyBytes)).catch(() => undefined);
  };
  let html = await read();
  if (html === undefined)
    throw new DownloadFailure('PAGE_NOT_RENDERED', 'The site answered, but its page hung or crashed.');

  // Scrolling may change the address, or lead to another page such as a sign-in form. Neither is what was asked for.
  const { status, documents } = latest;
  const finalUrl = page.url();
  const isSamePage = () => latest.documents === documents && page.url().startsWith('http');
  const scrolling = settled ? await scrollToEnd(page, settling, settings) : 'needless';
  if (scrolling !== 'needless') {
    settled = scrolling === 'settled';
    const scrolled = await read();
    if (scrolled !== undefined && isSamePage()) html = scrolled;
    else settled = false;
  }

  const bytes = Buffer.from(html);
  const answer: SiteAnswer = {
    status,
    finalUrl,
    contentType: 'text/html; charset=utf-8',
    body: bytes.subarray(0, settings.maxBodyBytes),
    truncated: bytes.length > settings.maxBodyBytes,
    settled: settled && !proxy.hasWithheld(),
    failedDataCalls: failedDataCalls(finalUrl),
  };
  answer.navigationTargets = settled ? await findNavigationTargets(tab, settings.stepTimeoutMs) : [];
  return { answer, isTabReusable: settled && !proxy.hasWithheld() && !latest.hasLeftOrigin };
}

/** What the main frame last asked for, and how the document that it shows was answered. */
function followNavigation(page: Page, start: URL) {
  const latest = { askedUrl: start.href, status: 0, contentType: '', documents: 0, hasLeftOrigin: false };
  let answered = { status: 0, contentType: '', documents: 0 };
  page.on('request', (request) => {
    const isMain = request.isNavigationRequest() && request.frame() === page.mainFrame();
    if (isMain && request.url().startsWith('http')) latest.askedUrl = request.url();
  });
  page.on('response', (response) => {
    if (!response.request().isNavigationRequest() || response.frame() !== page.mainFrame()) return;
    const contentType = response.headers()['content-type'] ?? '';
    answered = { status: response.status(), contentType, documents: answered.documents + 1 };
  });
  // Only now: an answer that starts a download leaves the page as it was.
  page.on('framenavigated', (frame) => {
    if (frame !== page.mainFrame()) return;
    Object.assign(latest, answered);
    latest.hasLeftOrigin ||= !frame.url().startsWith(`${start.origin}/`);
  });
  return latest;
}

/** The function lists the calls that failed and did not succeed on another try, the site's own first. */
function watchDataCalls(page: Page): (pageUrl: string) => FailedDataCall[] {
  const statusByUrl = new Map<string, number | null>();
  const answered = new WeakSet<Request>();
  const isDataCall = (request: Request) =>
    ['fetch', 'xhr'].includes(request.resourceType()) && request.url().startsWith('http');
  const urlOf = (request: Request) => request.url().slice(0, MAX_URL_LENGTH);

  page.on('response', (response) => {
    const request = response.request();
    if (!isDataCall(request)) return;
    answered.add(request);
    if (response.status() >= 400) statusByUrl.set(urlOf(request), response.status());
    else statusByUrl.delete(urlOf(request));
  });
  page.on('requestfailed', (request) => {
    // Chromium also reports an answer as aborted when it has no body, or the page leaves it unread.
    const wasLeftUnread = answered.has(request) && request.failure()?.errorText === 'net::ERR_ABORTED';
    if (isDataCall(request) && !wasLeftUnread) statusByUrl.set(urlOf(request), null);
  });

  return (pageUrl) =>
    [...statusByUrl]
      .map(([url, status]) => ({ call: { url, status }, rank: isOfSite(url, pageUrl) ? 0 : 1 }))
      .sort((a, b) => a.rank - b.rank)
      .slice(0, MAX_FAILED_DATA_CALLS)
      .map(({ call }) => call);
}

/** Breaks an endless loop, so that what the page has so far can be read. */
function stopScripts(session: CDPSession): void {
  void Promise.allSettled([
    session.send('Emulation.setScriptExecutionDisabled', { value: true }),
    session.send('Runtime.terminateExecution'),
  ]);
}
