import { gzipSync } from 'node:zlib';
import { beforeAll, expect, test } from 'vitest';
import { DAY, HOUR } from '../../core/clock.ts';
import { expireSteps } from '../../warehouse/maintenance/step-retention.ts';
import {
  ADMIN,
  createAdmin,
  expectText,
  expectToast,
  overflowOf,
  settled,
  stat,
  useBrowser,
} from '../support/browser.ts';
import { cutNumbersOf } from '../support/every-page.ts';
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

test('rows that came in one answer turn too', async () => {
  const page = await browser.open({ as: ADMIN });
  const group = {
    reason_code: 'COUNTS_GROW',
    source_id: null,
    package_id: null,
    count: 1,
    last_received_at: service.clock.now(),
  };
  await page.route('**/quality-queue/summary*', (route) =>
    route.fulfill({ json: { total: 7, groups: Array(7).fill(group) } }),
  );
  await page.goto('/engineering/quality');
  const summary = page.getByRole('region', { name: 'By reason and source' });
  const button = (name) => summary.getByRole('button', { name });
  await button('Next').click();
  expect([await summary.locator('tbody tr').count(), await button('Next').isDisabled()]).toEqual([2, true]);
  await button('Previous').click();
  expect([await summary.locator('tbody tr').count(), await button('Previous').isDisabled()]).toEqual([5, true]);
});

test('markup in a Query stays text', async () => {
  const page = await visit(`/packages/${countsOnly.id}/sources`);
  await expectText(page.locator('tbody strong')).toBe(MARKUP);
});

test('an unknown package returns to the overview with a message', async () => {
  const page = await browser.open({ as: ADMIN });
  await page.goto('/packages/no-such-package/daily');
  await expectToast(page, 'That package does not exist, or was deleted.');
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

// The answers of a server in trouble. The fault suites test that it gives them.
const refuse = (page, path, status, code, faults) =>
  page.route(`**/api/v1${path}`, (route) =>
    route.fulfill({ status, json: { error: { code, message: 'In English.', faults } } }),
  );

test.each([
  ['WAREHOUSE_UNAVAILABLE', 503, '数据仓库（ClickHouse）无响应，请稍后再试。'],
  [
    'INTERNAL_ERROR',
    500,
    '服务器出错。请管理员在服务器日志中查找请求 7。',
    [{ code: 'INTERNAL_ERROR', values: { id: '7' } }],
  ],
  ['FROM_A_NEWER_SERVER', 409, 'In English.'],
])('a panel words %s for a Chinese reader', async (code, status, wording, faults) => {
  const page = await browser.open({ as: ADMIN, locale: 'zh-CN' });
  await refuse(page, '/monitoring', status, code, faults);
  await page.goto('/');
  await expectText(page.getByRole('alert').locator('p')).toBe(wording);
});

test.each([
  ['/', '/session'],
  ['/setup', '/setup'],
])('%s says that the database is down', async (path, call) => {
  const page = await browser.open({ as: ADMIN });
  await refuse(page, call, 503, 'DATABASE_UNAVAILABLE');
  await page.goto(path);
  await page.getByText('The database (Postgres) does not answer. Try again shortly.').waitFor();
});

test.each([
  ['INVALID_SETUP_TOKEN', 'This link is not valid.'],
  ['CROSS_ORIGIN', 'check CRAWLBOOK_PUBLIC_URL'],
])('setting up tells %s from other refusals', async (code, wording) => {
  const page = await browser.open();
  await page.route('**/api/v1/setup', (route) => route.fulfill({ json: { needed: true } }));
  await page.goto('/setup#token=old');
  await page.getByLabel('Username').fill(ADMIN.username);
  for (const field of await page.locator('[type=password]').all()) await field.fill(ADMIN.password);
  await refuse(page, '/setup', 403, code);
  await page.getByRole('button', { name: 'Create the admin' }).click();
  await expectText(page.getByRole('alert')).toContain(wording);
});

test('a very long package name overflows no tab of a phone', async () => {
  const page = await browser.open({ as: ADMIN, width: 375 });
  for (const path of ['/', `/packages/${large.id}`, `/packages/${large.id}/config`]) {
    await page.goto(path);
    await settled(page);
    expect(await overflowOf(page), path).toBe(0);
  }
});

test("on a phone, a card's filters stay inside it", async () => {
  const page = await visit(`/packages/${large.id}/videos`, { width: 320 });
  const card = page.getByRole('region', { name: 'Videos', exact: true });
  const rightOf = async (part) => part.boundingBox().then(({ x, width }) => x + width);
  const rights = await Promise.all((await card.getByRole('navigation').all()).map(rightOf));
  expect(rights).toHaveLength(2);
  expect(Math.max(...rights)).toBeLessThan(await rightOf(card));
});

test('on a phone, a long name leaves room for the figures, and a package’s change leads to its causes', async () => {
  const name = 'Winter sports of the northern leagues '.repeat(3).trim();
  const categories = ['A category with a very long name of its own', 'b', 'c'];
  const pack = await publishedPackage(service, { name, queries: [{ text: 'luge', categories }] });
  const now = service.clock.now().getTime();
  const run = (at, count) =>
    report(pack.sources[0], at, { counts: { candidate_count: 1200, asset_write_count: count } });
  // The last run started later in its day than it is now, so it is in neither week.
  await send(service, run(now - DAY, 194), run(now - 8 * DAY, 388), run(now - 7 * DAY + HOUR, 50));
  const page = await visit('/?keyword=Winter', { width: 390 });
  const list = page.getByRole('group', { name: 'Strategy packages' });
  const change = list.getByRole('link', { name: /^−50.0%/ });
  expect(await change.getAttribute('href')).toBe(`/explain?package_id=${pack.id}`);

  const [box, ingested] = [
    await list.boundingBox(),
    await list.getByText('194', { exact: true }).first().boundingBox(),
  ];
  expect(ingested.x + ingested.width).toBeLessThan(box.x + box.width);
  expect(await list.locator('td[data-cut]:has(strong, a)').count()).toBe(0);
  expect(await cutNumbersOf(page)).toEqual([]);
  // The check does see a cut, where there is one.
  await list.evaluate((scroller) => scroller.replaceWith(scroller.cloneNode(true)));
  await list.locator('[data-cut]').evaluateAll((cells) => cells.forEach((cell) => cell.removeAttribute('data-cut')));
  expect(await cutNumbersOf(page)).not.toEqual([]);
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

test('a video of an expired day says so and where it was dropped, and its run keeps its filter reasons', async () => {
  const at = service.clock.now().getTime() - 5 * DAY;
  await send(
    service,
    report({ ...large.sources[1], run_id: 'old' }, at, {
      candidates: [...candidates(100, 1, 4, at), ...candidates(101, 2, 1, at)],
    }),
  );
  const page = await visit(`/packages/${large.id}/videos?run=old&status=dropped`);
  await page.getByRole('button', { name: 'Filter reasons' }).click();
  const reasons = page.getByRole('table', { name: 'Filter reasons' });
  const before = await reasons.innerText();

  await expireSteps(service.context, 3);
  await page.reload();
  expect(await reasons.innerText()).toBe(before);
  await page.getByRole('button', { name: 'Steps' }).first().click();
  await expectText(page.getByRole('region', { name: 'Steps' })).toMatch(/have expired.* Dropped at: .*quality.* CHECK/);
});
