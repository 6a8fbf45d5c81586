import { expect, test } from 'vitest';
import { ADMIN, createAdmin, expectText, overflowOf, settled, stat, useBrowser } from '../support/browser.ts';
import { useService } from '../support/service.ts';

const service = useService();
const browser = useBrowser(service);

test('an empty overview loads the samples, and any page removes them', async () => {
  await createAdmin(service);
  const page = await browser.open({ as: ADMIN, width: 375 });
  await page.goto('/');

  // The load waits for this lock, which gives the test time to shorten its history.
  const { db } = service.context;
  await db.exclusive('demo', async () => {
    await page.getByRole('button', { name: 'Load sample data' }).click();
    await page.getByRole('progressbar', { name: 'Simulating sample data: day 0 of 30' }).waitFor();
    await db.query('UPDATE demo SET total_days = 1');
  });
  await page.getByText('A simulated crawler runs the sample packages.').waitFor({ timeout: 90_000 });
  await expectText(stat(page, 'Running packages').first()).toBe('6');
  expect(await page.getByText('No worker is connected').count()).toBe(0);
  expect(await overflowOf(page)).toBe(0);

  await page.getByRole('link', { name: '篮球 Basketball' }).click();
  await page.getByRole('link', { name: 'Videos', exact: true }).click();
  await settled(page);
  await page
    .getByText(/^https:\/\/www\.\w+\.com\//)
    .first()
    .waitFor();
  expect(await page.locator('main a[target=_blank]').count()).toBe(0);

  await page.getByRole('button', { name: 'Remove sample data' }).click();
  await page.getByRole('button', { name: 'Remove', exact: true }).click();
  await page.getByRole('button', { name: 'Load sample data' }).waitFor();
  expect(await service.list('/strategy-packages')).toEqual([]);
});
