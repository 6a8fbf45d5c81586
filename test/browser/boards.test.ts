import { beforeAll, expect, test } from 'vitest';
import { DAY, HOUR } from '../../core/clock.ts';
import { expectText, expectToast, overflowOf, settled, useBrowser } from '../support/browser.ts';
import { publishedPackage } from '../support/packages.ts';
import { PASSWORD, signedInUser } from '../support/people.ts';
import { candidates, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const browser = useBrowser(service);
const RUNS = 'SELECT count() AS runs FROM task_run WHERE business_day BETWEEN {from: Date} AND {to: Date}';
let ana;

const button = (within, name) => within.getByRole('button', { name, exact: true });
const tile = (page, name) => page.getByRole('region', { name, exact: true });
const save = async (name, query) => (await ana.call('POST', '/sql/saved-queries', { name, query })).body.saved_query_id;

beforeAll(async () => {
  ana = await signedInUser(service, 'ana', 'analyst');
  await service.ok('POST', '/users', { username: 'boss', password: PASSWORD, role: 'viewer' });
  const [source] = (await publishedPackage(service, { queries: ['dunks'] })).sources;
  const run = (ago, first, count) => {
    const at = service.clock.now().getTime() - ago;
    return report(source, at, { candidates: candidates(first, count, 4, at) });
  };
  await send(service, run(HOUR, 1, 5), run(20 * DAY, 100, 12));
  await service.sync();
});

test('an analyst pins a view and queries, and a viewer reads them under one range', { timeout: 180_000 }, async () => {
  const page = await browser.open({ as: { username: 'ana', password: PASSWORD } });
  await page.goto('/explore?platform=youtube');
  await button(page, 'Pin to a board').click();
  await page.getByLabel('Show as').selectOption({ label: 'A number' });
  await page.getByLabel('Name of the new board').fill('Weekly');
  await button(page, 'Pin').click();
  await expectToast(page, 'Pinned to “Weekly”');

  await page.goto(`/sql?saved=${await save('Runs', RUNS)}`);
  await button(page, 'Pin to a board').click();
  await page.getByRole('dialog').getByLabel('Board', { exact: true }).waitFor();
  await button(page, 'Pin').click();
  await expectToast(page, 'Pinned to “Weekly”');
  const board = `/boards/${(await ana.get('/boards')).items[0].board_id}`;
  await ana.call('POST', `${board}/tiles`, { saved_query_id: await save('All runs', 'SELECT count() FROM task_run') });
  await ana.call('POST', `${board}/tiles`, { saved_query_id: await save('Broken', 'SELECT nothing') });

  await page.goto(board);
  await button(page, 'Actions for “Runs”').click();
  await page.getByRole('menuitem', { name: 'Move earlier' }).click();
  await expect.poll(() => page.locator('main h2').allInnerTexts()).toEqual(['Runs', 'Ingested', 'All runs', 'Broken']);
  await button(page, 'Share').click();
  await button(page.getByRole('dialog'), 'Share').click();
  await page.getByText('Shared', { exact: true }).waitFor();

  const phone = await browser.open({ as: { username: 'boss', password: PASSWORD }, width: 390 });
  await phone.goto('/boards');
  await phone.getByRole('link', { name: 'Weekly' }).click();
  await expectText(tile(phone, 'Ingested')).toMatch(/Platform: YouTube 5 /);
  await expectText(tile(phone, 'Runs')).toMatch(/^Runs 1 Ran at/);
  await expectText(tile(phone, 'All runs')).toMatch(/^All runs 2 Ignores the date range/);
  await expectText(tile(phone, 'Broken')).toMatch(/query failed/);

  await phone.getByLabel('Date range').selectOption('last_30_days');
  await expectText(tile(phone, 'Ingested')).toMatch(/YouTube 17 /);
  await expectText(tile(phone, 'Runs')).toMatch(/^Runs 2 Ran at/);
  await settled(phone);
  expect(new URL(phone.url()).search).toBe('?range=last_30_days');
  expect(await overflowOf(phone)).toBe(0);
  // Only the tile that follows the range ran a second time.
  const ran = (await service.list('/audit-log?action=sql.query&actor=boss')).map(
    ({ after_value }) => after_value.title,
  );
  expect(ran.sort()).toEqual(['All runs', 'Broken', 'Runs', 'Runs']);
});
