import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { CHROMIUM_FLAGS } from '../../sampler/downloader/browser/chromium.ts';
import { findChromium } from '../../sampler/downloader/config.ts';

const PATIENCE_MS = 30_000;

const TOAST_MARK = 'Toast: ';
/** For each page, the toasts that it has shown since the last one that was expected. */
const toastsOf = new WeakMap();

export const ADMIN = { username: 'admin', password: 'a password for tests' };

export function launchChromium() {
  const executablePath = findChromium(process.env);
  if (!executablePath) throw new Error('The browser tests need Chromium: put it on PATH, or set CHROMIUM_PATH.');
  // Without a UTF-8 locale, Chromium renames a download whose name is Chinese.
  return chromium.launch({ executablePath, args: CHROMIUM_FLAGS, env: { ...process.env, LC_ALL: 'C.UTF-8' } });
}

/**
 * Chromium on the service of `useService()`. A test fails when one of its pages throws, breaks the content security
 * policy or asks another host for anything.
 */
export function useBrowser(service) {
  let browser;
  const faults = [];

  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());

  /** A page in a fresh profile, far from Singapore. `as` signs it in, and it may visit `otherOrigin`; the rest are Playwright's context options. */
  async function open({ as, otherOrigin, width = 1440, ...options } = {}) {
    const context = await browser.newContext({
      baseURL: service.url,
      locale: 'en-US',
      timezoneId: 'America/Los_Angeles',
      viewport: { width, height: 900 },
      reducedMotion: 'reduce',
      ...options,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    if (as) expect((await context.request.post('/api/v1/session', { data: as })).status()).toBe(200);

    const page = await context.newPage();
    await recordToasts(page);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (line) => /Content Security Policy/i.test(line.text()) && faults.push(line.text()));
    page.on(
      'request',
      (request) => [service.url, otherOrigin].includes(new URL(request.url()).origin) || faults.push(request.url()),
    );
    return page;
  }

  return { open };
}

/** A toast lasts seconds, which a busy machine can miss. The record is kept outside the page, to outlast a reload. */
async function recordToasts(page) {
  const toasts = [];
  toastsOf.set(page, toasts);
  page.on('console', (line) => line.text().startsWith(TOAST_MARK) && toasts.push(line.text().slice(TOAST_MARK.length)));
  await page.addInitScript((mark) => {
    const told = new WeakSet();
    new MutationObserver(() => {
      // The newest comes first in the page.
      for (const title of [...document.querySelectorAll('[data-sonner-toast] [data-title]')].reverse()) {
        if (!told.has(title)) console.debug(mark + title.textContent.trim());
        told.add(title);
      }
    }).observe(document, { childList: true, subtree: true });
  }, TOAST_MARK);
}

/** Waits for a toast that has this text or pattern in it, and came after the last one that was expected. */
export async function expectToast(page, text) {
  const toasts = toastsOf.get(page);
  const wanted = typeof text === 'string' ? expect.stringContaining(text) : expect.stringMatching(text);
  await expect.poll(() => toasts).toContainEqual(wanted);
  toasts.splice(0, toasts.findIndex((toast) => wanted.asymmetricMatch(toast)) + 1);
}

/** Creates `ADMIN` through the setup link, for tests that start after it. */
export async function createAdmin(service) {
  const token = new URLSearchParams(new URL(service.setupUrl).hash.slice(1)).get('token');
  await service.as().ok('POST', '/setup', { token, ...ADMIN });
}

/** Waits until the page has its heading and every panel its data. */
export async function settled(page) {
  await page.getByRole('heading', { level: 1 }).waitFor();
  await page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));
}

/** Holds back the page's calls of this API path, until the function that it gives is called. */
export async function holdCalls(page, path) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(`**/api/v1${path}`, (route) => released.then(() => route.continue()));
  return release;
}

/** A retrying assertion on an element's text, with its white space collapsed. */
export const expectText = (locator) =>
  expect.poll(async () => (await locator.innerText()).replace(/\s+/g, ' ').trim(), { timeout: PATIENCE_MS });

/** The value of the figure with this label. */
export const stat = (page, label) =>
  page
    .getByRole('term')
    .and(page.getByText(label, { exact: true }))
    .locator('+ dd strong');

export const overflowOf = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
