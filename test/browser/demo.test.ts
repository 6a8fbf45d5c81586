import { expect, test } from 'vitest';
import { sum } from '../../core/collections.ts';
import { ADMIN, createAdmin, expectText, overflowOf, settled, stat, useBrowser } from '../support/browser.ts';
import { visitAll } from '../support/every-page.ts';
import { useService } from '../support/service.ts';

const service = useService();
const browser = useBrowser(service);

const BOSS = { username: 'boss', password: ADMIN.password };
const LOADING_MS = 240_000;
const numberOf = (text) => Number(text.replace('−', '-').replaceAll(',', ''));

// The tests follow one another, since a load is slow.
test('an empty overview loads the samples', { timeout: LOADING_MS }, async () => {
  await createAdmin(service);
  const page = await browser.open({ as: ADMIN, width: 375 });
  await page.goto('/');

  // The load waits for this lock, which gives the test time to shorten its history to the two weeks that are compared.
  const { db } = service.context;
  await db.exclusive('demo', async () => {
    await page.getByRole('button', { name: 'Load sample data' }).click();
    await page.getByRole('progressbar', { name: 'Simulating sample data: day 0 of 30' }).waitFor();
    await db.query('UPDATE demo SET total_days = 14');
  });
  await page.getByText('A simulated crawler runs the sample packages.').waitFor({ timeout: LOADING_MS });
  await expectText(stat(page, 'Running packages').first()).toBe('6');
  expect(await page.getByText('No worker is connected').count()).toBe(0);
  expect(await overflowOf(page)).toBe(0);

  await page.getByRole('link', { name: '篮球 Basketball', exact: true }).click();
  await page.getByRole('link', { name: 'Videos', exact: true }).click();
  await settled(page);
  await page
    .getByText(/^https:\/\/www\.\w+\.com\//)
    .first()
    .waitFor();
  expect(await page.locator('main a[target=_blank]').count()).toBe(0);
});

test('a viewer gets from the overview to the rule at fault in three clicks', async () => {
  await service.ok('POST', '/users', { ...BOSS, role: 'viewer' });
  const page = await browser.open({ as: BOSS });
  const { previous } = await service.get('/overview');
  await page.goto('/');

  await page.getByRole('link', { name: /^Ingested, 7 days −.* Why\?$/ }).click();
  await expectText(page.getByRole('main')).toContain('counts only the runs that had started by 12:00 on Mar 3.');
  const waterfall = page.getByRole('list', { name: 'What makes up the change' });
  const [first, ...others] = (await waterfall.locator('strong').allInnerTexts()).map(numberOf);
  // The simulated crawler keeps adding to this week, so only the week before is fixed.
  const now = others.pop();
  expect(first).toBe(previous.ingested_count_7d);
  expect(first + sum(others)).toBe(now);

  await waterfall.getByRole('link', { name: 'Rule “Popularity”' }).first().click();
  const part = page.locator('article:target');
  await expectText(part).toMatch(/^−\d+ The rule “Popularity” passed \d(\.\d)?% of .* against \d\d.*Combat sports/);
  await expectText(part).toMatch(/Version 4 published .* 1,000 → 500,000/);

  await part.getByRole('link', { name: 'See the rejected videos' }).click();
  const rejected = page.getByRole('region', { name: 'Videos that the rule “Popularity” rejected' });
  await rejected.getByRole('button', { name: 'Steps' }).first().click();
  await expectText(rejected).toContain('Too few views');

  await page.goto('/explain');
  await page
    .getByRole('article', { name: /“Popularity”/ })
    .first()
    .getByRole('link', { name: 'Only this package' })
    .click();
  await page.getByRole('link', { name: 'Only this package' }).first().waitFor({ state: 'detached' });
  await settled(page);
  await expectText(page.getByRole('article').first()).toContain('The rule “Popularity”');
  await page
    .getByRole('article')
    .first()
    .getByRole('link', { name: /Combat sports/ })
    .click();
  await expectText(page.locator('#version')).toContain('500,000');
});

test('the small parts open by keyboard on a phone, stay open in a copied address, and add up', async () => {
  const page = await browser.open({ as: BOSS, width: 375, colorScheme: 'dark' });
  await page.goto('/explain');
  await page.getByRole('button', { name: /other parts/ }).press('Enter');
  await page.waitForURL('/explain?open=other');
  expect(await visitAll(page, ['/explain?open=other'], ['/explain?open=other'])).toEqual([]);
  const changesOf = async (rows) => (await page.locator(`${rows} > strong`).allInnerTexts()).map(numberOf);
  expect(sum(await changesOf('li.minor'))).toBe((await changesOf('li.other'))[0]);
});

test('any page removes the samples', { timeout: LOADING_MS }, async () => {
  const page = await browser.open({ as: ADMIN, width: 375 });
  const [{ package_id }] = await service.list('/strategy-packages');
  await page.goto(`/packages/${package_id}/videos`);
  await page.getByRole('button', { name: 'Remove sample data' }).click();
  await page.getByRole('button', { name: 'Remove', exact: true }).click();
  await page.getByRole('button', { name: 'Load sample data' }).waitFor({ timeout: LOADING_MS });
  expect(await service.list('/strategy-packages')).toEqual([]);
});
