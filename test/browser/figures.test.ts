import { beforeAll, describe, expect, test } from 'vitest';
import { DAY, HOUR } from '../../core/clock.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { ADMIN, createAdmin, expectText, overflowOf, settled, useBrowser } from '../support/browser.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidates, ndjson, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const browser = useBrowser(service);

async function visit(path, options = { as: ADMIN }) {
  const page = await browser.open(options);
  await page.clock.setFixedTime(service.clock.now());
  await page.goto(path);
  await settled(page);
  return page;
}

const panel = (page, name) => page.getByRole('region', { name, exact: true });
const choose = (within, name) => within.getByRole('link', { name, exact: true }).click();
const rowsOf = (page, name) => page.getByRole('table', { name, exact: true }).locator('tbody tr');
const valuesOf = (within) => expect.poll(() => within.locator('dd strong').allInnerTexts(), { timeout: 30_000 });

beforeAll(() => createAdmin(service));

test('an empty installation says what to do first, and that no worker is connected', async () => {
  const page = await visit('/');
  await page.getByText('Start with a strategy package').waitFor();
  await expectText(page.getByText(/^No worker is connected/)).toContain('Start a crawler');
});

describe('with figures', () => {
  let hoops;
  let curling;

  /** A run that ingests `ingested` of the videos that it fetches; the rules reject the rest. */
  const run = (source, at, firstVideo, fetched, ingested) =>
    report(source, at, {
      candidates: [
        ...candidates(firstVideo, ingested, 4, at),
        ...candidates(firstVideo + ingested, fetched - ingested, 1, at),
      ],
    });

  beforeAll(async () => {
    hoops = await publishedPackage(service, {
      name: 'Hoops',
      queries: ['dunks', 'nothing'],
      accounts: [{ url: 'https://www.tiktok.com/@sample_club', platform: 'tiktok', period: 3 }],
    });
    curling = await publishedPackage(service, {
      name: 'Curling',
      queries: [{ text: 'stones', categories: ['冰雪', '冰上', '冰壶'] }],
    });
    const [dunks, nothing, club] = hoops.sources;
    const now = service.clock.now().getTime();
    await service.sync();
    await service.ok('POST', '/backfills?reason=Old crawler', ndjson([run(dunks, now - 2 * DAY, 0, 10, 8)]));

    const { items: tasks } = await service.ok('POST', '/worker/tasks:lease', { worker_id: 'crawler-1', limit: 10 });
    const taskOf = ({ source_id }) => tasks.find((task) => task.source_id === source_id);
    await send(
      service,
      run(dunks, now - DAY, 100, 20, 12),
      run(dunks, now - 2 * HOUR, 200, 10, 5),
      run(taskOf(nothing), now, 0, 0, 0),
      run(club, now, 300, 20, 15),
      run(curling.sources[0], now - 3 * DAY, 400, 50, 1),
      report(curling.sources[0], now, { status: 'failed', error_code: 'NETWORK_ERROR' }),
    );
    await service.sync();
  });

  test('the overview keeps the reviewed order, and its figures add up', async () => {
    const page = await visit('/');
    const panels = await page.locator('main section').evaluateAll((all) => all.map((one) => one.ariaLabel));
    expect(panels).toEqual([
      'Core figures',
      'The last 7 days',
      'By category',
      'Strategy packages',
      'Content distribution',
      'Monitoring',
    ]);
    await valuesOf(panel(page, 'Core figures')).toEqual(['110', '41', '37.3%', '12', '20', '2', '3', '1', '1', '41']);
    await expectText(rowsOf(page, 'Strategy packages').filter({ hasText: 'Hoops' })).toBe(
      'Hoops ops · 体育 Running 60 40 +40 (from 0) Why “Hoops” changed 66.7% 12 2 1 2026-03-10 12:00',
    );
    await expectText(page.getByRole('list', { name: 'Platform' })).toBe('YouTube 26 63.4% TikTok 15 36.6%');
    await expectText(rowsOf(page, 'Workers')).toMatch(/^crawler-1 .* 2026-03-10 12:00/);
    await expectText(page.getByRole('list', { name: 'Failures by code' })).toBe('Network error NETWORK_ERROR 1 100.0%');
    expect(await page.getByText(/^No worker is connected/).count()).toBe(0);

    await page.clock.setFixedTime(service.clock.now().getTime() + HOUR);
    await expectText(page.getByText(/^No worker is connected/)).toContain('last was seen at 2026-03-10 12:00');
  });

  test('legend, stacks and breakdown follow the chosen stacking and span', async () => {
    const page = await visit('/');
    const tooltip = page.getByRole('tooltip');
    await choose(page, 'By platform');
    await expectText(page.getByRole('figure').getByRole('list')).toBe('TikTok YouTube Day in progress * Revised');
    await page.getByRole('button', { name: /Mar 10/ }).hover();
    await expectText(tooltip).toBe('Tue, Mar 10, 2026 · Day in progress TikTok 20 66.7% YouTube 10 33.3% Total 30');

    await choose(page, 'By category');
    await expectText(page.getByRole('figure').getByRole('list')).toBe('体育 冰雪 Day in progress * Revised');
    await choose(page, 'Today');
    await page.getByRole('button', { name: /^2026-03-10 11:00/ }).focus();
    await page.keyboard.press('ArrowLeft');
    await expectText(tooltip).toBe('2026-03-10 10:00 体育 10 100.0% Total 10');
  });

  test('a package keeps its colour in another chart after a page load', async () => {
    const page = await visit('/');
    const colorOf = (name) =>
      page.getByRole('figure').getByRole('listitem').filter({ hasText: name }).locator('.swatch').getAttribute('style');
    const colors = [await colorOf('Hoops'), await colorOf('Curling')];
    expect(colors[0]).not.toBe(colors[1]);
    // Today's chart has no Curling, so only memory can colour its sparkline.
    await page.goto('/?interval=hour');
    expect(await colorOf('Hoops')).toBe(colors[0]);
    const sparkline = rowsOf(page, 'Strategy packages').filter({ hasText: 'Curling' }).locator('polyline');
    expect(colors[1]).toContain(await sparkline.getAttribute('stroke'));
  });

  test('a category shows its eight figures, and the list and the distribution follow it', async () => {
    const page = await visit('/');
    await page.getByRole('link', { name: /^体育/ }).click();
    await valuesOf(panel(page, 'By category')).toEqual(['40', '40', '20', '12', '1', '2', '1', '66.7%']);
    await expectText(page.getByRole('table', { name: 'Strategy packages' }).locator('tbody')).not.toContain('Curling');
    await expectText(page.getByRole('list', { name: 'Sport, level 3' })).toBe('篮球 球类 40 100.0%');
  });

  test('packages are searched, or narrowed to the abnormal ones, which say why', async () => {
    const page = await visit('/');
    const list = panel(page, 'Strategy packages');
    await list.getByRole('searchbox').fill('no such package');
    await list.getByText('No package matches').waitFor();
    await list.getByRole('searchbox').fill('');
    await page.waitForURL('/');
    await list.getByLabel('Only abnormal').click();
    await page.waitForURL('/?abnormal=true');
    await expectText(list.locator('tbody')).toMatch(
      /^Curling .* Needs attention Ingest rate under its threshold 50 1 .* 2.0% [^A-Z]*$/,
    );
    await choose(list, 'Curling');
    await expectText(page.getByText(/^Needs attention:/)).toContain('the 7-day ingest rate is 2.0%');
  });

  test('a viewer on a phone taps a bar, scrolls the wide list in place, and sees no monitoring', async () => {
    const { token } = await service.ok('POST', '/tokens', { name: 'a viewer', role: 'viewer' });
    const page = await visit('/', {
      width: 375,
      hasTouch: true,
      extraHTTPHeaders: { authorization: `Bearer ${token}` },
    });
    await page.getByRole('button', { name: /Mar 9/ }).tap();
    await expectText(page.getByRole('tooltip')).toContain('Hoops 20 100.0%');
    const list = page.getByRole('group', { name: 'Strategy packages' });
    expect(await list.evaluate((box) => box.scrollWidth > box.clientWidth)).toBe(true);
    expect(await overflowOf(page)).toBe(0);
    expect(await panel(page, 'Monitoring').count()).toBe(0);
  });

  test('a package shows its funnel, its periods, and both capabilities on one scale', async () => {
    const page = await visit(`/packages/${hoops.id}`);
    await valuesOf(panel(page, 'Package figures')).toEqual(['2', '1', '60', '20', '40', '12']);
    await expectText(panel(page, 'About')).toContain(
      'Categories 体育 Sports 篮球 Description A test Last run 2026-03-10 12:00',
    );
    await expectText(page.locator('[data-loss=rejected_by_rules]')).toBe('Rejected by rules −20 33.3%');
    await expectText(page.getByRole('list', { name: 'Period distribution' })).toBe(
      '1 day 0 0.0% 3 days 1 33.3% 5 days 0 0.0% 7 days 1 33.3% 14 days 1 33.3% 30 days 0 0.0% One-off 0 0.0% Paused 0 0.0%',
    );

    const capabilities = panel(page, 'The two capabilities');
    await expectText(capabilities).toMatch(
      /Fetched 40 Ingested 25 .* Fetched 20 Ingested 15 Together 60 fetched, 40 ingested$/,
    );
    const widthOf = async (bar) => (await page.locator(`[data-bar="${bar}"]`).boundingBox()).width;
    expect((await widthOf('account ingested_count')) / (await widthOf('query candidate_count'))).toBeCloseTo(15 / 40);
    expect(await capabilities.getByRole('link', { name: /^Queries/ }).getAttribute('href')).toMatch(
      /sources\?type=query$/,
    );
    await capabilities.getByRole('link', { name: /^Accounts/ }).click();
    await page.waitForURL(`/packages/${hoops.id}/sources?type=account`);
  });

  test('Daily stacks platforms, marks today, and a click shows that day’s videos', async () => {
    const page = await visit(`/packages/${hoops.id}/daily`);
    await valuesOf(panel(page, 'Daily figures')).toEqual(['40', '12', '20', '+50.0%', '1 / 2']);
    await expectText(rowsOf(page, 'Days').first()).toMatch(/Day in progress 3 30 30 20 20 20 20 66.7% 1 \/ 2 50.0%$/);
    await expectText(rowsOf(page, 'Changed periods')).toMatch(
      /^2026-03-10 12:00 nothing YouTube 7 days 14 days Low yield 0 \S+ No$/,
    );
    expect(await page.locator('figure [fill*=hatch]').count()).toBeGreaterThan(0);
    await page.getByRole('button', { name: /Mar 10/ }).hover();
    await expectText(page.getByRole('tooltip')).toContain(
      'as of 12:00 TikTok 15 75.0% YouTube 5 25.0% Instagram 0 0.0% Total 20',
    );

    await page.getByRole('button', { name: /Mar 9/ }).click();
    const videos = panel(page, 'Random videos of Mar 9');
    await expectText(videos.getByRole('list')).toMatch(/^(Video 1[01]\d YouTube · dunks ?){9}$/);
    expect(await videos.getByRole('link', { name: 'All videos of this day' }).getAttribute('href')).toBe(
      `/packages/${hoops.id}/videos?from=2026-03-09&to=2026-03-09`,
    );
  });

  test('a revised day tells before, after, cause and actor, and a long range turns by 50 days', async () => {
    const page = await visit(`/packages/${hoops.id}/daily?from=2026-01-10`);
    const [{ actor }] = await service.list(`${hoops.path}/revisions?from=2026-03-08&to=2026-03-08`);
    await rowsOf(page, 'Days').filter({ hasText: 'Mar 8' }).getByRole('button', { name: 'Revised' }).click();
    await expectText(page.getByRole('dialog')).toContain(
      `Backfill ${actor} · 2026-03-10 12:00 Old crawler Figure Before After Fetched 0 10`,
    );
    await page.keyboard.press('Escape');
    await page.waitForURL(/from=2026-01-10$/);

    expect(await rowsOf(page, 'Days').count()).toBe(50);
    await panel(page, 'Days').getByRole('button', { name: 'Next' }).click();
    await expectText(rowsOf(page, 'Days').first()).toContain('Jan 19');
    expect(await rowsOf(page, 'Days').count()).toBe(10);
  });

  test("a chart's markers open their events by hover and by keyboard, and lead to a revision", async () => {
    const page = await visit('/');
    const chart = page.getByRole('figure');
    await chart.getByRole('button', { name: /events, 2026-03-10/ }).hover();
    await expectText(chart).toContain('Version 1 published 12:00 Hoops · admin-token Queries and accounts Added 3');
    await page.mouse.move(0, 0);
    await chart.getByRole('link').first().waitFor({ state: 'detached' });

    await chart.getByRole('button', { name: '1 event, 2026-03-08' }).press('Enter');
    await expectText(chart).toContain('Backfilled 2026-03-10 12:00 Hoops Fetched +10, ingested +8');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Escape');
    await chart.getByRole('link').waitFor({ state: 'detached' });
    await page.keyboard.press('Enter');
    await chart.getByRole('link').press('Enter');
    await expectText(page.getByRole('dialog')).toContain('Old crawler');

    await page.goto(`/packages/${hoops.id}`);
    await expectText(page.getByText(/Revised days of the package/)).toContain('Mar 8');
  });

  test('the tip lists every package, those summed as Other too', async () => {
    const page = await visit('/');
    const trend = await service.get('/overview/trend');
    const series = Array.from({ length: 40 }, (_, index) => ({
      ...trend.series[0],
      key: `p${index}`,
      label: `P${index}`,
      candidate_count: trend.periods.map(() => index + 1),
    }));
    await page.route('**/api/v1/overview/trend*', (route) => route.fulfill({ json: { ...trend, series } }));
    await page.getByRole('button', { name: /Mar 9.*820/ }).focus();
    const tip = page.getByRole('tooltip');
    await expectText(tip).toMatch(/P33 34 4.1% Other \(33\) 561 68.4% P32 33 4.0% .* P0 1 0.1% Total 820$/);
    await page.keyboard.press('ArrowDown');
    await expect.poll(() => tip.evaluate((element) => element.scrollTop)).toBeGreaterThan(0);

    const other = { series_count: 900, candidate_count: trend.periods.map(() => 180), ingested_count: [] };
    await page.route('**/api/v1/overview/trend*', (route) => route.fulfill({ json: { ...trend, series, other } }));
    await expectText(tip).toMatch(/Other \(933\) 741 74.1% P32 33 3.3% .* P0 1 0.1% 900 more 180 18.0% Total 1,000$/);
  });

  test('sample data is marked on the page, in the legend and in the list', async () => {
    await service.context.db.query(sql`UPDATE strategy_package SET is_sample = true WHERE package_id = ${curling.id}`);
    const page = await visit('/');
    await page.getByText('Includes sample data').waitFor();
    await expectText(page.getByRole('figure').getByRole('list')).toContain('Hoops Curling (sample)');
    await expectText(rowsOf(page, 'Strategy packages').filter({ hasText: 'Curling' })).toContain('Curling Sample');
  });

  test('the overview warns while a rebuild is under way', async () => {
    const page = await visit('/');
    // A rebuild of so few runs ends between two refreshes, so the answer is amended instead.
    const overview = await service.ok('GET', '/overview');
    await page.route('**/api/v1/overview', (route) => route.fulfill({ json: { ...overview, is_rebuilding: true } }));
    await expectText(page.getByText(/being rebuilt/)).toContain('incomplete until that ends');
  });
});
