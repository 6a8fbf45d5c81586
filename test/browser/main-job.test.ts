import { readFile } from 'node:fs/promises';
import * as XLSX from '@e965/xlsx';
import { expect, test } from 'vitest';
import { ADMIN, expectText, stat, useBrowser } from '../support/browser.ts';
import { QUERY_HEADER } from '../support/packages.ts';
import { candidates, report } from '../support/reports.ts';
import { useService } from '../support/service.ts';
import { workbook } from '../support/workbooks.ts';

const service = useService();
const browser = useBrowser(service);

const HEADER = QUERY_HEADER.split(',');
const GOOD_ROW = ['篮球 扣篮集锦', 'youtube', 'high', 7, '体育', '球类', '篮球'];
const BAD_ROW = ['dunks', 'vimeo', 'low', 7, '体育', '球类', '篮球'];
const xlsx = (...rows) => ({ name: 'queries.xlsx', mimeType: '', buffer: workbook({ Queries: rows }) });

test("from an empty installation, through an xlsx with errors, to a video's trace", async () => {
  const page = await browser.open();
  const click = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
  const fill = (label, text) => page.getByLabel(label, { exact: true }).fill(text);

  await page.goto(service.setupUrl);
  await fill('Username', ADMIN.username);
  await fill('Password', ADMIN.password);
  await fill('Repeat the password', ADMIN.password);
  await click('Create the admin');
  await page.getByText('Start with a strategy package').waitFor();

  await click('User menu');
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await page.waitForURL('/sign-in');
  await page.goto('/packages/new');
  await fill('Username', ADMIN.username);
  await fill('Password', 'not the password');
  await click('Sign in');
  await expectText(page.getByRole('alert')).toBe('The username or password is wrong.');
  await fill('Password', ADMIN.password);
  await click('Sign in');

  await fill('Package name', 'Basketball');
  await fill('Description', 'Dunks and highlights');
  await click('Save and continue');

  const file = page.locator('input[type=file]:enabled');
  await file.setInputFiles(xlsx(HEADER, GOOD_ROW, GOOD_ROW, BAD_ROW));
  for (const [label, count] of Object.entries({
    'Rows read': '3',
    'Ready to import': '1',
    'Duplicates skipped': '1',
    'Rows with errors': '1',
  })) {
    await expectText(stat(page, label)).toBe(count);
  }
  await expectText(page.getByRole('table', { name: 'Rows with errors' }).locator('tbody')).toBe(
    '4 platform vimeo Expected youtube, tiktok or instagram',
  );
  expect(await page.getByRole('button', { name: 'Import 1 row' }).isDisabled()).toBe(true);

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download error rows' }).click(),
  ]);
  const [sheet] = Object.values(XLSX.read(await readFile(await download.path())).Sheets);
  const [header, ...rows] = XLSX.utils.sheet_to_json(sheet, { header: 1 });
  expect(rows.map((row) => row.at(-1))).toEqual(['', '', 'platform: Expected youtube, tiktok or instagram']);
  await file.setInputFiles(xlsx(header, ...rows.with(2, rows[2].with(1, 'tiktok'))));
  await click('Import 2 rows');
  await page.getByText('The package has 2 Queries').waitFor();

  await click('Continue');
  await click('Publish');
  await click('Publish', page.getByRole('dialog'));
  await page.getByText('Nothing was fetched in these days').waitFor();

  const { items } = await service.ok('POST', '/worker/tasks:lease', { worker_id: 'crawler', limit: 10 });
  expect(items.map((task) => task.query_text)).toEqual(['篮球 扣篮集锦', 'dunks']);
  const now = service.clock.now();
  const found = [
    candidates(0, 4, 0, now),
    candidates(100, 10, 1, now),
    candidates(200, 2, 2, now),
    candidates(300, 24, 4, now),
  ];
  await service.ok('POST', '/worker/reports', report(items[0], now, { candidates: found.flat() }));

  // With no reload: the page refreshes itself.
  await expectText(page.getByRole('region', { name: 'Funnel' }).getByRole('list')).toBe(
    [
      'Fetched 40 100.0%',
      'Duplicate or not a video −4 10.0%',
      'Canonicalized 36 90.0%',
      'Rejected by rules −10 25.0%',
      'Quality −10 25.0%',
      'Passed the rules 26 65.0%',
      'Download failed −2 5.0%',
      'Downloaded 24 60.0%',
      'Write failed 0 0.0%',
      'Written 24 60.0%',
      'Already in this package 0 0.0%',
      'Ingested 24 60.0%',
    ].join(' '),
  );

  const capabilities = page.getByRole('region', { name: 'The two capabilities' }).getByRole('link');
  await expectText(capabilities.first()).toMatch(/^Queries .* Fetched 40 Ingested 24$/);
  await expectText(capabilities.last()).toMatch(/^Accounts .* Fetched 0 Ingested 0$/);

  const openTab = (name) => page.getByRole('navigation', { name: 'Package pages' }).getByRole('link', { name }).click();
  await openTab('Daily');
  const firstRow = (name) => page.getByRole('table', { name }).locator('tbody tr').first();
  await expectText(firstRow('Days')).toContain(
    'Tue, Mar 10, 2026 Day in progress 1 40 36 26 24 24 24 60.0% 1 / 1 100.0%',
  );
  await expectText(firstRow('Changed periods')).toContain(
    '2026-03-10 12:00 篮球 扣篮集锦 YouTube 7 days 5 days High yield 26',
  );

  await openTab('Videos');
  const video = firstRow('Videos');
  await expectText(video).toContain(items[0].run_id);
  const url = await video.locator('a[target=_blank]').getAttribute('href');
  expect(found.at(-1).map((candidate) => candidate.url)).toContain(url);
  await video.getByRole('button', { name: 'Steps' }).click();
  await expectText(page.getByRole('table', { name: 'Steps' })).toMatch(/Business rules Passed .* Writing Passed/);
  for (const id of ['package_id', 'source_id', 'task_id']) {
    await expectText(page.getByRole('table', { name: 'Videos' })).toContain(items[0][id]);
  }
});
