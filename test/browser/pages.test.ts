import { gzipSync } from 'node:zlib';
import { beforeAll, expect, test } from 'vitest';
import { ADMIN, createAdmin, expectText, overflowOf, settled, stat, useBrowser } from '../support/browser.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidates, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const browser = useBrowser(service);

const MARKUP = '<b>dunks</b>';
let large;
let countsOnly;

beforeAll(async () => {
  await createAdmin(service);
  const queries = Array.from({ length: 60 }, (_, index) => `query ${index}`);
  large = await publishedPackage(service, { name: 'Basketball'.repeat(12), queries });
  countsOnly = await publishedPackage(service, { name: 'Tennis', queries: [MARKUP] });
  const now = service.clock.now();
  await send(
    service,
    report(large.sources[0], now, { candidates: candidates(0, 30, 4, now) }),
    report(countsOnly.sources[0], now, { counts: { candidate_count: 10, asset_write_count: 4 } }),
  );
});

async function visit(path, options) {
  const page = await browser.open({ as: ADMIN, ...options });
  await page.goto(path);
  await settled(page);
  return page;
}

test('the trend shows the total, parts and shares of a day', async () => {
  const page = await visit('/');
  await page.getByRole('button', { name: /Mar 10/ }).hover();
  await expectText(page.getByRole('tooltip')).toContain('30 75.0% Tennis 10 25.0% Total 40');
  await page.getByRole('link', { name: 'Ingested', exact: true }).click();
  await page.waitForURL('/?measure=ingested');
  await page.getByRole('button', { name: /Mar 10/ }).focus();
  await expectText(page.getByRole('tooltip')).toContain('Total 34');
});

test('stages that were not reported never read as zero', async () => {
  const page = await visit(`/packages/${countsOnly.id}`);
  await expectText(page.locator('[data-stage=canonical_count]')).toBe('Canonicalized Not reported');
  await expectText(page.locator('[data-loss=unexplained]')).toBe('Lost in stages not reported −6 60.0%');
});

test('the language follows the browser, and a switch is remembered', async () => {
  const page = await visit('/', { locale: 'zh-CN' });
  await expectText(stat(page, '近 7 天抓回')).toBe('40');
  await page.getByRole('button', { name: 'English' }).click();
  await expectText(stat(page, 'Fetched, 7 days')).toBe('40');
  await page.reload();
  await expectText(page.getByRole('heading', { level: 1 })).toBe('Overview');
});

test('a chosen theme wins over the system’s, by keyboard alone', async () => {
  const page = await visit('/', { colorScheme: 'light' });
  await page.getByRole('button', { name: 'User menu' }).press('Enter');
  await page.getByRole('menuitemradio', { name: 'Dark' }).press('Enter');
  await page.reload();
  await settled(page);
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(14, 16, 21)');
});

test('a list turns by 50 rows, and its page survives a reload', async () => {
  const page = await visit(`/packages/${large.id}/sources?type=query`);
  const rows = () => expect.poll(() => page.locator('tbody tr').count(), { timeout: 30_000 });
  await rows().toBe(50);
  await page.getByRole('button', { name: 'Next' }).click();
  await rows().toBe(10);
  await page.reload();
  await rows().toBe(10);
  await page.getByRole('button', { name: 'Previous' }).click();
  await rows().toBe(50);
});

test('markup in a Query stays text', async () => {
  const page = await visit(`/packages/${countsOnly.id}/sources`);
  await expectText(page.locator('tbody strong')).toBe(MARKUP);
});

test('an unknown package returns to the overview with a message', async () => {
  const page = await browser.open({ as: ADMIN });
  await page.goto('/packages/no-such-package/daily');
  await page
    .getByRole('region', { name: /Notifications/ })
    .getByText('That package does not exist, or was deleted.')
    .waitFor();
  await expectText(page.getByRole('heading', { level: 1 })).toBe('Overview');
});

test('figures stay, and say so, while the server cannot be reached', async () => {
  const page = await visit('/');
  const notice = page.getByText('Showing earlier data. The server cannot be reached.').first();
  await page.context().setOffline(true);
  await notice.waitFor();
  await expectText(stat(page, 'Fetched, 7 days')).toBe('40');
  await page.context().setOffline(false);
  await notice.waitFor({ state: 'detached' });
});

test('a very long package name overflows no tab of a phone', async () => {
  const page = await browser.open({ as: ADMIN, width: 375 });
  for (const path of ['/', `/packages/${large.id}`, `/packages/${large.id}/config`]) {
    await page.goto(path);
    await settled(page);
    expect(await overflowOf(page), path).toBe(0);
  }
});

test('the overview ships under 250 KB of gzipped JavaScript', async () => {
  const page = await browser.open({ as: ADMIN });
  const scripts = [];
  page.on('response', (response) => response.url().endsWith('.js') && scripts.push(response.body()));
  await page.goto('/');
  await settled(page);
  const bytes = (await Promise.all(scripts)).reduce((total, script) => total + gzipSync(script).length, 0);
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(250_000);
});
