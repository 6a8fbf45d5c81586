import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { DAY, HOUR } from '../../core/clock.ts';
import { expectText, overflowOf, settled, useBrowser } from '../support/browser.ts';
import { publishedPackage } from '../support/packages.ts';
import { PASSWORD } from '../support/people.ts';
import { candidates, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const browser = useBrowser(service);
const VIEWER = { username: 'boss', password: PASSWORD };

let hoops;
let videos = 0;

/** A run, this long ago, that ingests `ingested` of the 20 videos that it fetches. */
function run(source, ago, ingested) {
  const at = service.clock.now().getTime() - ago;
  const first = (videos += 20);
  return report(source, at, {
    candidates: [...candidates(first, ingested, 4, at), ...candidates(first + ingested, 20 - ingested, 1, at)],
  });
}

// The browser's clock is left far from the server's, whose day is the one that counts.
async function visit(path, options) {
  const page = await browser.open({ as: VIEWER, ...options });
  await page.goto(path);
  await settled(page);
  return page;
}

const headline = (page, name) => page.getByRole('region', { name: 'Measures' }).getByRole('link', { name });
const table = (page, name) => page.getByRole('table', { name, exact: true });
const rowsOf = (page, name) => table(page, name).locator('tbody');

beforeAll(async () => {
  await service.ok('POST', '/users', { ...VIEWER, role: 'viewer' });
  hoops = await publishedPackage(service, {
    name: 'Hoops',
    queries: ['dunks', { text: 'layups', platform: 'tiktok' }],
  });
  const curling = await publishedPackage(service, {
    name: 'Curling',
    queries: Array.from({ length: 7 }, (_, index) => `stones ${index}`),
  });
  const [dunks, layups] = hoops.sources;
  const now = service.clock.now().getTime();
  await send(
    service,
    run(dunks, 8 * DAY, 10),
    run(dunks, 7 * DAY + HOUR, 10),
    // Later in its day than now is in today, so no comparison with today may count it.
    run(dunks, 7 * DAY - HOUR, 17),
    run(dunks, DAY, 4),
    run(layups, HOUR, 6),
    ...curling.sources.slice(1).map((source) => run(source, 2 * DAY, 1)),
    report(curling.sources[0], now - 2 * DAY, { counts: { candidate_count: 20, asset_write_count: 0 } }),
  );
});

test('a viewer narrows a fall down by clicking, and the address holds every step', async () => {
  const page = await visit('/');
  await page.getByRole('navigation', { name: 'Main navigation' }).getByRole('link', { name: 'Explore' }).click();
  await page.getByText('against Feb 25 – Mar 3. Today is not over, so Mar 3 also counts only until 12:00.').waitFor();
  await expectText(headline(page, /^Ingested/)).toBe('Ingested 16 −4 (−20.0%)');
  await expectText(headline(page, /^Passed the rules/)).toBe('Passed the rules Not reported –');
  await expectText(rowsOf(page, 'Package')).toBe('Hoops 10 −10 −50.0% 62.5% Curling 6 +6 from 0 37.5%');

  const chart = page.getByRole('slider', { name: 'Ingested' });
  await chart.focus();
  await expectText(page.getByRole('tooltip')).toBe(
    'Tue, Mar 10, 2026 · Not over yet 6 Tue, Mar 3, 2026 until 12:00 10 −4 (−40.0%)',
  );
  await page.getByRole('button', { name: '2 events, Tue, Mar 10' }).waitFor();

  await page.getByRole('button', { name: 'Hoops', exact: true }).click();
  await expectText(headline(page, /^Ingested/)).toBe('Ingested 10 −10 (−50.0%)');
  await expectText(rowsOf(page, 'Platform')).toBe('TikTok 6 +6 from 0 60.0% YouTube 4 −16 −80.0% 40.0%');
  await expectText(rowsOf(page, 'Package')).toContain('Curling 6');
  expect(await page.getByRole('link', { name: 'Why did ingested change?' }).getAttribute('href')).toBe(
    `/explain?from=2026-03-04&to=2026-03-10&package_id=${hoops.id}&compare_from=2026-02-25&compare_to=2026-03-03`,
  );

  await page.getByRole('link', { name: 'Pivot' }).click();
  await page.getByLabel('Columns').selectOption('Platform');
  const pivot = 'Package Total Change TikTok YouTube Hoops 10 −10 (−50.0%) 6 4 Total 10 −10 (−50.0%) 6 4';
  await expectText(table(page, 'Pivot')).toBe(pivot);
  await page.reload();
  await expectText(table(page, 'Pivot')).toBe(pivot);

  await page.getByRole('button', { name: 'Download' }).click();
  await page.getByLabel('Format').selectOption('CSV');
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('dialog').getByRole('button', { name: 'Download' }).click(),
  ]);
  const csv = readFileSync(await file.path(), 'utf8');
  expect(csv).toMatch(/Hoops.*TikTok/);
  expect(csv).not.toContain('Curling');

  await page.getByRole('button', { name: 'Remove the filter Package Hoops' }).click();
  await expectText(headline(page, /^Ingested/)).toContain('Ingested 16');
  await page.goBack();
  await expectText(headline(page, /^Ingested/)).toContain('Ingested 10');

  await chart.press('ArrowLeft');
  await chart.press('Enter');
  await page.getByText('Mar 9, against Mar 8.').waitFor();
  await expectText(headline(page, /^Ingested/)).toBe('Ingested 4 +4 (from 0)');
});

test('on a phone, a mangled address gives the usual page, which follows new reports and names a limit', async () => {
  const page = await visit('/explore?from=soon&to=2026-13-01&measure=x&platform=myspace&rows=', { width: 390 });
  await expectText(rowsOf(page, 'Source')).toContain('Other (2) 1 +1 6.3%');
  expect(await overflowOf(page)).toBe(0);

  await page.getByRole('link', { name: 'See all 9' }).click();
  await page.getByRole('searchbox').fill('layups');
  await expectText(rowsOf(page, 'Source')).toBe('layups TikTok · Hoops 6 +6 37.5%');
  service.clock.advance(1000);
  await send(service, run(hoops.sources[1], 0, 4));
  await expectText(rowsOf(page, 'Source')).toBe('layups TikTok · Hoops 10 +10 50.0%');

  await page.getByLabel('From', { exact: true }).fill('2000-01-01');
  await expectText(page.getByRole('alert')).toContain('a range has at most 3,660 days');
});

test('a chart with nothing to draw still marks its events', async () => {
  const idle = await publishedPackage(service, { name: 'Idle', queries: ['idle'] });
  for (const path of [`/explore?package_id=${idle.id}`, `/packages/${idle.id}/daily`]) {
    const page = await visit(path);
    await page.getByRole('button', { name: /^\d+ events?/ }).click();
    await page.getByText('Version 1 published').waitFor();
  }
});
