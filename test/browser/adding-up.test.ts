// As a viewer: the rows of each page add up to the total above them, or the page says why not.
import { beforeAll, expect, test } from 'vitest';
import { DAY, HOUR } from '../../core/clock.ts';
import { createAdmin, expectText, settled, useBrowser } from '../support/browser.ts';
import { importFile, publishedPackage, QUERY_HEADER } from '../support/packages.ts';
import { PASSWORD } from '../support/people.ts';
import { candidates, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const browser = useBrowser(service);
const VIEWER = { username: 'boss', password: PASSWORD };
let mixed;

beforeAll(async () => {
  await createAdmin(service);
  await service.ok('POST', '/users', { ...VIEWER, role: 'viewer' });
  await publishedPackage(service, { name: 'Silent', queries: ['one', 'two', 'three'] });
  for (let attempt = 1; attempt <= 4; attempt++) {
    await service.ok('POST', '/worker/tasks:lease', { worker_id: 'crawler-1', limit: 3 });
    service.clock.advance(HOUR);
    await service.sync();
  }
  service.clock.advance(DAY);

  mixed = await publishedPackage(service, {
    name: 'Mixed',
    queries: ['dunks', 'retired', { text: 'stones', categories: ['冰雪', '冰上', '冰壶'] }],
  });
  const [dunks, retired, stones] = mixed.sources;
  const now = service.clock.now().getTime();
  await send(
    service,
    report(retired, now - DAY, { candidates: candidates(0, 4, 4, now - DAY) }),
    report(dunks, now, { candidates: [...candidates(2, 8, 4, now), ...candidates(50, 3, 1, now)] }),
    report(stones, now, { counts: { candidate_count: 30, asset_write_count: 23 } }),
  );
  await service.ok('DELETE', `/queries/${retired.source_id}?confirm=true`);
  await importFile(service, mixed, 'queries', `${QUERY_HEADER}\ndrafted,youtube,normal,7,体育,球类,篮球`);
  await service.sync();
});

async function visit(path) {
  const page = await browser.open({ as: VIEWER });
  await page.clock.setFixedTime(service.clock.now());
  await page.goto(path);
  await settled(page);
  return page;
}

const panel = (page, name) => page.getByRole('region', { name, exact: true });
const rowsOf = (page, name) => page.getByRole('table', { name, exact: true }).locator('tbody tr');
const follow = (page, name) => page.getByRole('link', { name, exact: true }).click();
const countOf = (rows) => expect.poll(() => rows.count(), { timeout: 30_000 });

test('a category lists the share of each package, and its library total names what it lacks', async () => {
  const page = await visit('/?category=冰雪');
  await expectText(panel(page, 'Core figures')).toContain('Library total 10 +23 counts only');
  await expectText(panel(page, 'By category')).toContain('Library total 0 +23 counts only Ingested, 7 days 23');
  await expectText(rowsOf(page, 'Strategy packages')).toMatch(/^Mixed .* Running 30 23 of 33 .*76.7% 0 1 0 /);
});

test('a draft has a row among the periods, and a deleted source one that leads to its videos', async () => {
  const page = await visit(`/packages/${mixed.id}`);
  await expectText(panel(page, 'Period distribution')).toMatch(/3 sources .* 7 days 2 66.7% .* Draft 1 33.3%$/);
  await page.goto(`/packages/${mixed.id}/sources`);
  await expectText(rowsOf(page, 'Deleted sources')).toMatch(/^retired .* 4 4 4 100.0% 2026-03-10 16:00$/);
  await follow(page, 'retired');
  await countOf(rowsOf(page, 'Videos')).toBe(4);
});

test("a run's links list as many videos as they say", async () => {
  const page = await visit(`/packages/${mixed.id}/videos?source=${mixed.sources[0].source_id}&view=runs`);
  await follow(page, 'View 6 ingested');
  await countOf(rowsOf(page, 'Videos')).toBe(6);
  await expectText(panel(page, 'Videos')).toContain('All fetched 11 = Ingested 6 + Duplicates 2 + Dropped 3');
  await page.goBack();
  await follow(page, 'and 2 duplicates');
  await countOf(rowsOf(page, 'Videos')).toBe(2);
});

test('a day says how many of its videos came as counts only', async () => {
  const note = '23 videos are in the figures but not listed: the runs reported only counts.';
  const page = await visit(`/packages/${mixed.id}/daily?day=2026-03-11`);
  await expectText(panel(page, 'Random videos of Mar 11')).toContain(note);
  await follow(page, 'All videos of this day');
  await countOf(rowsOf(page, 'Videos')).toBe(6);
  await expectText(page.getByRole('main')).toContain(note);
  await page.goto(`${page.url()}&source=${mixed.sources[2].source_id}`);
  await expectText(panel(page, 'Videos')).toContain('Videos not reported');
});

test("a source's days go on past a year", async () => {
  const source = mixed.sources[0].source_id;
  const page = await visit(`/packages/${mixed.id}/videos?source=${source}&view=days&from=2025-03-01`);
  await expectText(panel(page, 'By day')).toMatch(/2025-03-01 to 2026-03-01, .* which shows 366 days of it/);
  await panel(page, 'By day').getByRole('button', { name: 'Next' }).click();
  await countOf(rowsOf(page, 'By day')).toBe(10);
  await expectText(rowsOf(page, 'By day').first()).toContain('Mar 11, 2026 1 11 5 6');
});

test('a package whose last tasks failed shows them, also when no report came', async () => {
  const page = await visit('/?abnormal=true');
  await follow(page, 'Silent');
  await follow(page, 'See the runs');
  await countOf(rowsOf(page, 'By run').filter({ hasText: 'Lease expired' })).toBe(12);
});
