import { beforeAll, expect, test } from 'vitest';
import { DAY, HOUR } from '../../core/clock.ts';
import {
  ADMIN,
  createAdmin,
  expectText,
  expectToast,
  holdCalls,
  overflowOf,
  settled,
  stat,
  useBrowser,
} from '../support/browser.ts';
import { draftPackage, importFile, publishedPackage, QUERY_HEADER } from '../support/packages.ts';
import { PASSWORD } from '../support/people.ts';
import { candidate, candidates, report, send, videoUrl } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const browser = useBrowser(service);

const MARKUP = '<i>slam</i> & more';
const NOT_A_LINK = 'ftp://example.test/clip';
const CLUB = 'https://www.youtube.com/@club';
let pack;
let dunksRun;

beforeAll(async () => {
  await createAdmin(service);
  await service.ok('POST', '/users', { username: 'boss', role: 'viewer', password: PASSWORD });
  pack = await publishedPackage(service, {
    name: 'Basketball',
    queries: ['barren', 'counted', { text: 'dunks', priority: 'high' }, { text: MARKUP, platform: 'tiktok' }],
    accounts: [
      { url: CLUB, name: 'Club' },
      { url: 'https://www.youtube.com/@league', name: 'League' },
    ],
  });
  const { items } = await service.ok('POST', '/worker/tasks:lease', { worker_id: 'w', limit: 100 });
  const [barren, counted, dunks, marked, club] = pack.sources.map(({ source_id }) =>
    items.find((task) => task.source_id === source_id),
  );
  const now = service.clock.now().getTime();
  dunksRun = dunks.run_id;
  await send(
    service,
    report(pack.sources[2], now - DAY, { candidates: candidates(100, 5, 4, now - DAY) }),
    report(dunks, now, { candidates: [...candidates(0, 25, 4, now), ...candidates(50, 10, 1, now)] }),
    report(barren, now - 1000),
    report(counted, now - 2000, { counts: { candidate_count: 10, asset_write_count: 4 } }),
    report(marked, now - 3000, { candidates: [{ ...candidate(70, 0, now), title: MARKUP, url: NOT_A_LINK }] }),
    report(club, now, { candidates: candidates(50, 6, 4, now) }),
  );
});

async function visit(path, options) {
  const page = await browser.open({ as: ADMIN, ...options });
  await page.goto(path);
  await settled(page);
  return page;
}

const table = (page, name) => page.getByRole('table', { name, exact: true });
const rowOf = (page, text) =>
  page
    .getByRole('row')
    .filter({ has: page.getByText(text, { exact: true }) })
    .first();
const link = (within, name) => within.getByRole('link', { name, exact: true });
const button = (within, name) => within.getByRole('button', { name, exact: true });
const eventually = (read) => expect.poll(read, { timeout: 30_000 });
const names = (page) => eventually(() => page.locator('tbody strong').allInnerTexts());

async function choose(page, source, item) {
  await button(page, `Actions for ${source}`).click();
  await page.getByRole('menuitem', { name: item, exact: true }).click();
}

test('Queries come before accounts, latest run first, with their schedule and yield', async () => {
  const page = await visit(`/packages/${pack.id}/sources`);
  await names(page).toEqual(['dunks', 'barren', 'counted', MARKUP, 'Club', 'League']);
  await expectText(rowOf(page, 'dunks')).toContain(
    `YouTube · 体育 / 球类 / 篮球 · Direct ${pack.sources[2].source_id}`,
  );
  await expectText(rowOf(page, 'dunks')).toMatch(/5 days High 2026-03-15 \S+ Last 2026-03-10 \S+ 0 40 30 5 75.0%$/);
  await expectText(rowOf(page, 'barren')).toMatch(/14 days Normal 2026-03-24 .* 1 0 0 0 –$/);
  await expectText(rowOf(page, 'Club')).toMatch(/7 days Normal 2026-03-17 .* 0 6 6 0 100.0%$/);
  expect(await link(page, CLUB).getAttribute('href')).toBe(CLUB);

  const ingested = table(page, 'Queries')
    .getByRole('columnheader', { name: /^Ingested/ })
    .first();
  for (const order of [
    ['dunks', 'counted', 'barren', MARKUP],
    ['barren', MARKUP, 'counted', 'dunks'],
    ['dunks', 'barren', 'counted', MARKUP],
  ]) {
    await ingested.getByRole('link').click();
    await eventually(() => table(page, 'Queries').locator('tbody strong').allInnerTexts()).toEqual(order);
  }
  await page.getByLabel('Yield').selectOption('No video in 30 days');
  await names(page).toEqual([]);
  await page.getByLabel('Include those that have run for under 30 days').check();
  await names(page).toEqual(['barren', MARKUP, 'League']);
  await button(page, 'Change many').first().click();
  await page.getByLabel('All matching Queries and accounts').check();
  await button(page, 'Continue').click();
  const question = page.getByRole('dialog', { name: 'Change 3 sources?' });
  await expectText(question).toContain('Too new to tell: 3 of the matches have run for under 30 days.');
  await page.goto(`/packages/${pack.id}/sources`);

  await link(page, 'Accounts').click();
  await names(page).toEqual(['Club', 'League']);
  await link(page, 'Queries').click();
  await page.getByLabel('Search Query text or ID').fill('DUN');
  await page.waitForURL(/type=query&keyword=DUN$/);
  await names(page).toEqual(['dunks']);
  await button(page, 'Clear filters').click();
  await page.getByLabel('Platform').selectOption('TikTok');
  await names(page).toEqual([MARKUP]);
});

test('filter reasons start collapsed, name their rules, and are never estimated', async () => {
  const page = await visit(`/packages/${pack.id}/sources?type=query`, { locale: 'zh-CN', width: 375 });
  const reasons = table(page, '详细过滤原因');
  expect(await reasons.count()).toBe(0);
  await button(rowOf(page, 'dunks'), '详细过滤原因').click();
  await expectText(reasons).toMatch(
    /平台抓回 40 100.0% .* 业务过滤合计 −10 25.0% CHECK −10 25.0% 质量 quality 1 .* 最终入库 30 75.0%$/,
  );
  await button(rowOf(page, 'dunks'), '详细过滤原因').click();
  await button(rowOf(page, 'counted'), '详细过滤原因').click();
  await page.getByText('尚未接入明细').first().waitFor();
  await expectText(reasons).toContain('业务过滤合计 待接入');

  expect(await overflowOf(page)).toBe(0);
  const scroller = page.getByRole('group', { name: 'Query 爬取' });
  expect(await scroller.evaluate((box) => box.scrollWidth > box.clientWidth)).toBe(true);
});

test('one account is open at a time, with its days, runs and next task', async () => {
  const page = await visit(`/packages/${pack.id}/sources?type=account`);
  await button(rowOf(page, 'Club'), 'View details').click();
  await expectText(page.getByRole('region', { name: 'Club' })).toMatch(/Next planned task 2026-03-17 \S+ · 7 days/);
  await expectText(table(page, 'By day')).toContain('Mar 10, 2026 1 6 0 6 100.0%');
  await expectText(table(page, 'By run')).toContain('6 0 6 100.0% 6 7 days Kept at 7 days Succeeded');
  await page.getByRole('button', { name: /Mar 10/ }).hover();
  await expectText(page.getByRole('tooltip')).toContain('Fetched 6');

  await button(rowOf(page, 'League'), 'View details').click();
  await page.getByRole('region', { name: 'League' }).waitFor();
  expect(await page.getByRole('region', { name: 'Club' }).count()).toBe(0);
});

test('a Query leads to its videos, days and runs, and a run to its own videos and their steps', async () => {
  const page = await visit(`/packages/${pack.id}/sources`);
  const videoCount = () => eventually(() => table(page, 'Videos').locator('tbody strong').count());
  await link(page, 'dunks').click();
  await videoCount().toBe(30);
  await expectText(stat(page, 'Ingest rate, 7 days')).toBe('75.0%');
  await link(page, 'By day').click();
  await expectText(table(page, 'By day')).toContain(
    'Mar 10, 2026 1 35 10 25 71.4% Yes Mon, Mar 9, 2026 Revised 1 5 0 5 100.0% Yes',
  );
  await link(page, 'By run').click();
  await expectText(rowOf(page, dunksRun)).toContain('35 10 25 71.4% 25 7 days Sped up to 5 days Succeeded');
  await link(rowOf(page, dunksRun), 'View 25 ingested').click();
  await videoCount().toBe(25);
  expect(await link(page, videoUrl(3)).getAttribute('href')).toBe(videoUrl(3));
  await expectText(rowOf(page, 'Video 3')).toMatch(
    new RegExp(`Basketball · Version 1 task_id \\w\\S+ run_id ${dunksRun} candidate_id c3 asset_id \\w`),
  );

  await link(page, 'Dropped').click();
  await videoCount().toBe(10);
  expect(await page.getByRole('columnheader').allInnerTexts()).toEqual([
    'Video and original URL',
    'Source',
    'Trace chain',
  ]);
  await button(rowOf(page, 'Video 50'), 'Steps').click();
  await expectText(table(page, 'Steps')).toMatch(
    /Fetch Passed .* Canonicalizing Passed .* Business rules Rejected Quality quality 1 CHECK/,
  );
});

test('a range follows through the tabs, a source and a run, and every tab gives the age of its data', async () => {
  const page = await visit(`/packages/${pack.id}?from=2026-03-09&to=2026-03-09`);
  const tabs = page.getByRole('navigation').filter({ has: link(page, 'Daily') });
  for (const tab of ['Daily', 'Budget', 'Config', 'Videos', 'Sources']) {
    await link(tabs, tab).click();
    await page.waitForURL(`/packages/${pack.id}/${tab.toLowerCase()}?from=2026-03-09&to=2026-03-09`);
    await page.getByText('Data updated 2026-03-10 12:00').waitFor();
  }
  await expectText(table(page, 'By source, Mar 9').locator('tfoot')).toBe('Total 5 5 100.0% 100.0% 1 0');
  await button(table(page, 'Queries').getByRole('row', { name: /dunks/ }), 'Filter reasons').click();
  await page.getByText('Mar 9 – Mar 9').waitFor();
  await page.reload();
  await expectText(table(page, 'Filter reasons')).toMatch(/Fetched 5 100.0%/);

  await link(table(page, 'Queries'), 'dunks').click();
  await eventually(() => table(page, 'Videos').locator('tbody strong').count()).toBe(5);
  await link(page, 'By run').click();
  await table(page, 'By run')
    .getByRole('link', { name: /^View \d+ ingested$/ })
    .click();
  await page.waitForURL(/run=.*&from=2026-03-09&to=2026-03-09$/);
  await link(page, 'dunks').first().click();
  await page.waitForURL(/source=.*&from=2026-03-09&to=2026-03-09$/);

  // The range does not hide the videos of a run on another day.
  await page.goto(`/packages/${pack.id}/videos?run=${dunksRun}&from=2026-03-09&to=2026-03-09`);
  await eventually(() => table(page, 'Videos').locator('tbody strong').count()).toBe(25);
  await page.goto('/sources');
  await page.getByText('Data updated 2026-03-10 12:00').waitFor();
});

test('a day’s sources add up to it, deleted ones too, and the day follows to another tab', async () => {
  const own = await publishedPackage(service, { queries: Array.from({ length: 12 }, (_, index) => `spin ${index}`) });
  const at = service.clock.now().getTime() - 20 * DAY;
  await send(
    service,
    ...own.sources.map((source, index) => report(source, at, { candidates: candidates(index * 20, index + 1, 4, at) })),
  );
  await service.ok('DELETE', `/queries/${own.sources[11].source_id}?confirm=true`);
  const page = await visit(`/packages/${own.id}/daily?from=2026-02-17&to=2026-02-19`);
  const day = table(page, 'Days').getByRole('row', { name: /Feb 18/ });
  await expectText(day).toMatch(/2026 Revised 12 78 /);
  await day.getByRole('link').click();
  const bySource = table(page, 'By source, Feb 18');
  const ingested = () => eventually(async () => (await bySource.locator('b').allInnerTexts()).map(Number));
  await ingested().toEqual([12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 3, 78]);
  await expectText(bySource.locator('tbody')).toMatch(/^spin 11 Deleted .* Other \(2\) 3 3 3.8% 100.0% 2 0$/);
  await button(page, 'Show more').click();
  await ingested().toEqual([12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 78]);

  await link(page, 'Videos').click();
  await page.waitForURL(/videos\?from=2026-02-18&to=2026-02-18$/);
  await link(page, 'Daily').click();
  await link(bySource, 'spin 11').click();
  await eventually(() => table(page, 'Videos').locator('tbody strong').count()).toBe(12);

  // The address of a day still opens it when the default range has moved past it.
  await page.goto(`/packages/${own.id}/daily?day=2026-02-18`);
  await expectText(bySource.locator('tfoot')).toBe('Total 78 78 100.0% 100.0% 12 0');
});

test('an opened video survives Back and a copied address, even once it has left the page', async () => {
  const own = await publishedPackage(service, { queries: ['drive'] });
  const now = service.clock.now().getTime();
  const first = { ...candidate(900, 4, now - HOUR), candidate_id: 'a/b c' };
  await send(service, report({ ...own.sources[0], run_id: 'run/%2F' }, now - HOUR, { candidates: [first] }));
  const page = await visit(`/packages/${own.id}/videos`);
  await button(page, 'Steps').click();
  await table(page, 'Steps').waitFor();
  const copied = page.url();
  await link(page, 'Trace every fetch of this video').click();
  await page.waitForURL(/trace/);
  await page.goBack();
  await table(page, 'Steps').waitFor();

  await send(service, report(own.sources[0], now, { candidates: candidates(1000, 50, 4, now) }));
  const other = await visit(copied);
  const opened = other.getByRole('region', { name: 'Video 900' });
  await table(opened, 'Steps').waitFor();
  await button(opened, 'Close').click();
  await other.waitForURL(`/packages/${own.id}/videos`);
});

test('titles, Queries and URLs stay text, and only http(s) is a link', async () => {
  const page = await visit(`/packages/${pack.id}/videos?status=all&platform=tiktok`);
  await names(page).toEqual([MARKUP]);
  await button(page, 'Steps').click();
  await table(page, 'Steps').waitFor();
  expect(await page.getByText(NOT_A_LINK).count()).toBe(2);
  expect(await page.locator('main i, main a[href^="ftp"]').count()).toBe(0);
});

test('a pasted URL shows every run that fetched it, and where it was dropped or counted', async () => {
  const page = await visit('/trace');
  await page.getByLabel('Video URL').fill(CLUB);
  await button(page, 'Trace').click();
  await page.getByText('This address names no single video.').waitFor();
  await page.getByLabel('Video URL').fill('https://youtu.be/v0000000050');
  await button(page, 'Trace').click();
  await expectText(rowOf(page, 'dunks')).toContain('Dropped at: Business rules Quality quality @ 1 CHECK');
  await expectText(rowOf(page, 'Club')).toContain('Counted in this package');
  await page.getByLabel('Video URL').fill(videoUrl(999));
  await button(page, 'Trace').click();
  await page.getByText('No run has fetched this video').waitFor();
});

test('a viewer searches every package, and is offered no change', async () => {
  const page = await visit('/sources?keyword=dunks', { as: { username: 'boss', password: PASSWORD } });
  await expectText(rowOf(page, 'dunks')).toContain('Basketball');
  expect(await page.getByRole('checkbox').count()).toBe(0);
  expect(await page.getByRole('button', { name: /Actions for|Change many|Add a/ }).count()).toBe(0);
});

test('an operator adds a Query by hand, and a refusal keeps what was typed', async () => {
  const own = await publishedPackage(service, { queries: ['serve'] });
  const page = await visit(`/packages/${own.id}/sources?type=query`);
  await button(page, 'Add a Query').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Query', { exact: true }).fill('serve');
  for (const level of [1, 2, 3]) await dialog.getByLabel(`Category, level ${level}`).fill(`level ${level}`);
  await button(dialog, 'Add to the draft').click();
  await dialog.getByRole('alert').waitFor();
  await dialog.getByLabel('Query', { exact: true }).fill('volley');
  await button(dialog, 'Add to the draft').click();
  await expectText(rowOf(page, 'volley')).toMatch(/level 1 \/ level 2 \/ level 3 .* Draft/);
});

test('an operator edits, locks, pauses, resumes, runs, copies and deletes a source', async () => {
  const own = await publishedPackage(service, { queries: ['lob', 'slice'] });
  const target = await draftPackage(service, 'Tennis');
  const page = await visit(`/packages/${own.id}/sources?type=query`);
  const dialog = page.getByRole('dialog');
  const row = rowOf(page, 'lob');

  await choose(page, 'lob', 'Edit');
  await dialog.getByLabel('Query', { exact: true }).fill('high lob');
  await dialog.getByLabel('Period').selectOption('3 days');
  await dialog.getByLabel('Priority').selectOption('Low');
  await button(dialog, 'Save').click();
  await expectText(row).toContain('Edit awaits publishing 3 days Low');
  await choose(page, 'lob', 'Lock the period');
  await expectText(row).toContain('3 days Locked');
  await choose(page, 'lob', 'Pause');
  await button(dialog, 'Pause').click();
  await expectText(row).toContain('Paused');
  await settled(page);

  // The row shows a change while another part of the page is still reloading.
  const release = await holdCalls(page, own.path);
  await choose(page, 'lob', 'Resume');
  await expectText(row).not.toContain('Paused');
  await button(page, 'Actions for lob').click();
  const runNow = page.getByRole('menuitem', { name: 'Run now' });
  expect(await runNow.isDisabled()).toBe(true);
  release();
  await runNow.click();
  await expectToast(page, 'Due now, for the next crawler');

  await choose(page, 'lob', 'Copy to another package');
  await dialog.getByLabel('Tennis').check();
  await button(dialog, 'Copy').click();
  await dialog.waitFor({ state: 'detached' });
  expect(await service.list(`${target.path}/queries`)).toMatchObject([
    { copied_from_source_id: own.sources[0].source_id },
  ]);
  await choose(page, 'lob', 'Delete');
  await button(dialog, 'Delete').click();
  await names(page).toEqual(['slice']);
});

test('a bulk change names its count first, over the ticked rows or over every page of the filter', async () => {
  const queries = [...Array.from({ length: 55 }, (_, index) => `goal ${index}`), 'save'];
  const own = await publishedPackage(service, { queries });
  const page = await visit(`/packages/${own.id}/sources?type=query&keyword=goal`);
  const count = async (filter) => (await service.list(`${own.path}/queries?${filter}`)).length;

  await page.getByRole('checkbox').nth(1).check();
  await page.getByRole('checkbox').nth(2).check();
  await button(page, 'Change many (2 ticked)').click();
  await button(page, 'Continue').click();
  const question = page.getByRole('dialog', { name: 'Change 2 sources?' });
  await question.waitFor();
  expect(await count('status=paused')).toBe(0);
  await button(question, 'Apply').click();
  await button(page, 'Change many').click();
  expect(await count('status=paused')).toBe(2);

  await page.getByRole('dialog').getByLabel('Change', { exact: true }).selectOption('Set the priority: High');
  await button(page, 'Continue').click();
  const apply = button(page.getByRole('dialog', { name: 'Change 55 sources?' }), 'Apply');
  await apply.waitFor();
  await importFile(service, own, 'queries', `${QUERY_HEADER}\ngoal late,youtube,low,7,a,b,c`);
  await apply.click();
  await expectToast(page, 'Changed 55 sources');
  expect([await count('priority=high'), await count('priority=low')]).toEqual([55, 1]);
});

test('a change that leaves no recurring source says that the package will be completed', async () => {
  const own = await publishedPackage(service, { name: 'Finals', queries: [{ text: 'once', period: 0 }, 'weekly'] });
  const page = await visit(`/packages/${own.id}/sources?type=query`);
  async function expectWarning(title, text) {
    const question = page.getByRole('dialog', { name: title });
    await expectText(question).toMatch(text);
    await button(question, 'Cancel').click();
    await question.waitFor({ state: 'detached' });
  }
  const warning = /Only one-off sources will be left.* becomes completed and read-only/;

  await choose(page, 'weekly', 'Delete');
  await expectWarning('Delete “weekly”?', warning);

  await choose(page, 'weekly', 'Change period or priority');
  await page.getByRole('dialog').getByLabel('Period').selectOption('One-off');
  await button(page, 'Save').click();
  await expectWarning('Make “weekly” a one-off?', warning);
  await button(page, 'Cancel').click();

  await button(page, 'Change many').click();
  await page.getByRole('dialog').getByLabel('Change', { exact: true }).selectOption('Set the period: One-off');
  await button(page, 'Continue').click();
  await expectWarning('Change 1 source?', /1 package: “Finals”.* completed and read-only/);
  expect(await service.list(`${own.path}/queries?schedule_period=7`)).toHaveLength(1);
});

test('a viewer is told which sources no worker serves, and what to do about it', async () => {
  const lonely = await publishedPackage(service, {
    queries: ['served', { text: 'unserved', platform: 'tiktok' }],
    accounts: [{ url: 'https://www.tiktok.com/@lonely', platform: 'tiktok' }],
  });
  service.clock.advance(HOUR);
  await service.ok('POST', '/worker/tasks:lease', { worker_id: 'w', platforms: ['youtube'] });
  const page = await visit(`/packages/${lonely.id}`, { as: { username: 'boss', password: PASSWORD } });
  await eventually(() => page.getByRole('status').filter({ hasText: 'No worker' }).allInnerTexts()).toEqual([
    expect.stringMatching(/TikTok Queries, so 1 Query will not run.*configure a lister/),
    expect.stringMatching(/TikTok accounts, so 1 account will not run.*start one: crawlbook worker/),
  ]);
  await page.goto(`/packages/${lonely.id}/sources`);
  await rowOf(page, 'unserved').getByText('No worker').waitFor();
  expect(await rowOf(page, 'served').innerText()).not.toContain('No worker');
});

test('an engineer finds a failing source by its state, and may only run or pause it', async () => {
  await service.ok('POST', '/users', { username: 'fixer', role: 'engineer', password: PASSWORD });
  const queries = ['broken', 'underway', 'dropped', 'queued'].map((text) => ({
    text,
    platform: 'instagram',
    priority: text === 'queued' ? 'low' : 'normal',
  }));
  const own = await publishedPackage(service, {
    queries,
    rules: { max_retries: 0 },
  });
  const [broken, , dropped] = own.sources;
  await service.ok('DELETE', `/queries/${dropped.source_id}?confirm=true`);
  await service.ok('PATCH', '/platforms/instagram', { daily_task_budget: 2 });
  const { items } = await service.ok('POST', '/worker/tasks:lease', {
    worker_id: 'w',
    platforms: ['instagram'],
    limit: 9,
  });
  const task = items.find(({ source_id }) => source_id === broken.source_id);
  await send(service, report(task, service.clock.now(), { status: 'failed', error_code: 'TIMEOUT' }));

  const page = await visit(`/packages/${own.id}/sources`, { as: { username: 'fixer', password: PASSWORD } });
  const tabs = page.getByRole('navigation', { name: 'Status' }).getByRole('link');
  await eventually(() => tabs.allInnerTexts()).toEqual([
    'All states 3',
    'Active 0',
    'Waiting 1',
    'Running 1',
    'Error 1',
    'Paused 0',
    'Completed 0',
    'Draft 0',
  ]);
  await expectText(rowOf(page, 'queued')).toContain('No budget left for it today');
  await tabs.filter({ hasText: 'Error' }).click();
  await rowOf(page, 'queued').waitFor({ state: 'detached' });
  await button(page, 'Actions for broken').click();
  await eventually(() => page.getByRole('menuitem').allInnerTexts()).toEqual(['Run now', 'Pause']);
  await page.getByRole('menuitem', { name: 'Pause' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Pause' }).click();
  await tabs.filter({ hasText: 'Paused 1' }).waitFor();
  await page.getByRole('link', { name: 'Deleted 1' }).click();
  await page.getByRole('link', { name: 'dropped' }).waitFor();
});
