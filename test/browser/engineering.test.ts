import { readFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { tableFromIPC } from 'apache-arrow';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { DAY, HOUR } from '../../core/clock.ts';
import { expectText, expectToast, settled, stat, useBrowser } from '../support/browser.ts';
import { publishedPackage } from '../support/packages.ts';
import { PASSWORD } from '../support/people.ts';
import { candidates, ndjson, report, send } from '../support/reports.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

const service = useService();
const browser = useBrowser(service);
let pack;

beforeAll(async () => {
  for (const role of ['viewer', 'analyst', 'engineer']) {
    await service.ok('POST', '/users', { username: role, role, password: PASSWORD });
  }
  pack = await publishedPackage(service, { name: 'Basketball', queries: ['dunks', 'layups'] });
});

async function visit(path, username = 'engineer', options = {}) {
  const page = await browser.open({ as: { username, password: PASSWORD }, ...options });
  await page.goto(path);
  if (username !== 'viewer') await settled(page);
  return page;
}

const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const table = (page, name) => page.getByRole('table', { name, exact: true });
const rowsOf = (page, name) => table(page, name).locator('tbody tr');
const editorOf = (page) => page.getByRole('textbox', { name: 'SQL query' });
const linkTo = (q) => `/sql?${new URLSearchParams({ q })}`;

async function run(page, query) {
  await editorOf(page).fill(query);
  await editorOf(page).press('Control+Enter');
}

async function answer(page, verb, reason) {
  const dialog = page.getByRole('dialog');
  if (reason) await dialog.getByLabel(/^Reason/).fill(reason);
  await button(dialog, verb).click();
  await dialog.waitFor({ state: 'detached' });
}

describe('the SQL console', () => {
  test('a link runs nothing; a run shows exact values, Singapore times and NULL', async () => {
    const query = `SELECT 18446744073709551615 AS large, 0 AS zero, toNullable(nullIf(1, 1)) AS missing, '<b>x</b>' AS text,
      toDateTime(1773158400) AS at, toDate('2026-03-11') AS day, [1, NULL] AS list`;
    const page = await visit(linkTo(query), 'analyst');
    await expectText(editorOf(page)).toContain('AS large');
    expect((await service.list('/audit-log')).map(({ action }) => action)).not.toContain('sql.query');

    await button(page, 'Run').click();
    await expectText(table(page, 'Result').getByRole('row').last()).toBe(
      '1 18446744073709551615 0 NULL <b>x</b> 2026-03-11 00:00:00 2026-03-11 [1, NULL]',
    );

    await run(page, 'DROP TABLE task_run');
    await expectText(page.getByRole('alert')).toContain('The query was refused');
    expect(await table(page, 'Result').count()).toBe(0);
    await page.waitForURL(linkTo('DROP TABLE task_run'));
  });

  test('100,000 rows scroll to their end with few in the page, and truncation is said', async () => {
    const page = await visit('/sql', 'analyst');
    await run(page, "SELECT concat('row ', toString(number)) AS name FROM numbers(100001)");
    await page.getByText('only its first 100,000 rows').waitFor();
    await page.getByRole('group', { name: 'Result' }).press('End');

    const last = page.getByRole('cell', { name: 'row 99999' });
    await last.waitFor();
    const [cell, frame] = [await last.boundingBox(), await page.getByRole('group', { name: 'Result' }).boundingBox()];
    expect(cell.y).toBeGreaterThan(frame.y);
    expect(await rowsOf(page, 'Result').count()).toBeLessThan(50);

    const [file] = await Promise.all([page.waitForEvent('download'), button(page, 'Download all rows as CSV').click()]);
    expect(String(await readFile(await file.path()))).toContain('row 100000');
  });

  test('a download of all rows goes on through other queries, until it is cancelled', async () => {
    const page = await visit('/sql', 'analyst');
    const held = [];
    await page.route(/sql:export$/, (route) => void held.push(route));
    await run(page, 'SELECT number FROM numbers(100001)');
    await button(page, 'Download all rows as Parquet').click();
    await button(page, 'Cancel').click();
    await button(page, 'Download all rows as CSV').click();

    await run(page, 'DROP TABLE task_run');
    await expectText(page.getByRole('alert')).toContain('The query was refused');
    await page.getByText('Making the CSV file').waitFor();
    const route = await vi.waitUntil(() => held.find((one) => one.request().postDataJSON().format === 'csv'), 30_000);
    const [file] = await Promise.all([page.waitForEvent('download'), route.continue()]);
    expect(String(await readFile(await file.path()))).toContain('100000');
  });

  test('a result is drawn by chosen columns, and downloaded in each format', async () => {
    const page = await visit('/sql', 'analyst');
    await run(page, "SELECT toDate('2026-03-01') + number AS day, number + 1 AS a, number * 2 AS b FROM numbers(3)");
    const toBars = page.getByRole('link', { name: 'Bars' });
    expect(await toBars.getAttribute('href')).toContain('q=SELECT');
    await toBars.click();
    const bars = page.getByRole('img', { name: 'a by day' }).locator('[aria-label=bar] rect');
    await expect.poll(() => bars.count()).toBe(3);
    await page.getByRole('link', { name: 'Line', exact: true }).click();
    await page.waitForURL(/view=line/);
    await page.getByLabel('Y axis').selectOption('b');
    const chart = page.getByRole('img', { name: 'b by day' });
    await chart.locator('[aria-label=line] path').waitFor();
    expect(await chart.textContent()).toContain('2026-03-01');

    async function download(format) {
      const [file] = await Promise.all([page.waitForEvent('download'), button(page, `Download ${format}`).click()]);
      return readFile(await file.path());
    }
    expect(String(await download('CSV'))).toContain('2026-03-03,3,4');
    expect((await download('xlsx')).subarray(0, 2).toString()).toBe('PK');
    expect((await download('Parquet')).subarray(-4).toString()).toBe('PAR1');
    expect([...tableFromIPC(await download('Arrow')).getChild('b')]).toEqual([0n, 2n, 4n]);
  });

  test('values and a chart are saved, and come back without the last result', async () => {
    const page = await visit('/sql', 'analyst');
    await run(
      page,
      `SELECT concat('a long category ', toString(number)) AS name, toDecimal64(number + 0.5, 2) AS share
       FROM numbers({bars: UInt8}) WHERE {from: Date} < '2026-03-02' AND 'b, c' IN {tags: Array(String)}`,
    );
    await page.getByText('Must not be empty.').waitFor();
    await page.getByLabel('bars', { exact: true }).fill('300');
    await page.getByText('Must not be over 255.').waitFor();
    await page.getByLabel('from', { exact: true }).fill('2026-03-01');
    await page.getByLabel('tags').fill('a\nb, c');
    await page.getByLabel('bars', { exact: true }).fill('12');
    await button(page, 'Run').click();
    await page.waitForURL(/param\.bars=12/);
    await page.getByRole('link', { name: 'Bars' }).click();
    const labels = page.getByRole('img', { name: 'share by name' }).locator('[aria-label="x-axis tick label"] text');
    await expect.poll(() => labels.count()).toBe(12);
    await button(page, 'Save').click();
    await page.getByLabel('Name', { exact: true }).fill('周报');
    await answer(page, 'Save');
    await button(page, 'Rename or share').waitFor();
    const [file] = await Promise.all([page.waitForEvent('download'), button(page, 'Download CSV').click()]);
    expect(file.suggestedFilename()).toMatch(/^周报-[\d-]{10}\.csv$/);

    await page.getByRole('link', { name: 'Table' }).click();
    await page.getByLabel('bars', { exact: true }).fill('3');
    await page.waitForURL(/param\.bars=3/);
    await page.reload();
    await button(page, 'Run').click();
    await page.getByText(/^3 rows/).waitFor();
    await page.getByText('Unsaved').waitFor();

    await page.getByRole('button', { name: /^周报/ }).click();
    await page.getByText('Run a query to see its result').waitFor();
    await page.getByText('Unsaved').waitFor({ state: 'detached' });
    await button(page, 'Run').click();
    await expect.poll(() => labels.count()).toBe(12);
    await button(page, 'Delete').click();
    await answer(page, 'Delete');
  });

  test('a saved query that was edited elsewhere counts as saved once it is opened again', async () => {
    const saved = { name: 'Before', query: 'SELECT 1', is_shared: true };
    const { saved_query_id } = await service.ok('POST', '/sql/saved-queries', saved);
    const path = `/sql/saved-queries/${saved_query_id}`;
    onTestFinished(() => service.ok('DELETE', path));
    const page = await visit(`/sql?side=saved&saved=${saved_query_id}`, 'analyst');
    await expectText(editorOf(page)).toBe('SELECT 1');

    await service.ok('PATCH', path, { name: 'After', query: 'SELECT 2' });
    await page.getByRole('button', { name: /^After/ }).click();
    await expectText(editorOf(page)).toBe('SELECT 2');
    await page.getByRole('button', { name: /^Pin/, disabled: false }).waitFor();
  });

  test('views and columns are completed, and described in the reader’s language', async () => {
    const page = await visit('/sql', 'analyst');
    await editorOf(page).pressSequentially('SELECT 1 FROM package_dai');
    await page.getByRole('option', { name: 'package_daily' }).click();
    await editorOf(page).pressSequentially(' WHERE ingest_r');
    await page.getByRole('option', { name: /^ingest_rate/ }).click();
    await expectText(editorOf(page)).toBe('SELECT 1 FROM package_daily WHERE ingest_rate');

    const [view] = (await service.ok('GET', '/sql/schema')).views;
    await page.getByText(view.description.en).waitFor();
    await button(page, '中文').click();
    await page.getByText(view.description.zh).waitFor();
  });

  test('an example is saved, renamed, shared, opened by another and deleted', async () => {
    const [example] = await service.list('/sql/examples');
    const page = await visit('/sql?side=examples', 'analyst');
    await button(page, example.name.en).click();
    await button(page, 'Save').click();
    await page.getByLabel('Name', { exact: true }).fill('Mine');
    await answer(page, 'Save');
    await button(page, 'Rename or share').click();
    await page.getByLabel('Name', { exact: true }).fill('Ours');
    await page.getByLabel('Share with everyone').check();
    await answer(page, 'Save');

    const other = await visit(`/sql?saved=${new URL(page.url()).searchParams.get('saved')}`);
    await expectText(editorOf(other)).toBe(example.query.replace(/\s+/g, ' ').trim());
    await other.getByText('Ours').waitFor();
    expect(await button(other, 'Delete').count()).toBe(0);

    await button(page, 'Delete').click();
    await answer(page, 'Delete');
    await page.getByText('No saved queries yet').waitFor();
  });
});

describe('Engineering', () => {
  const counted = (source, count, overrides) =>
    report(source, service.clock.now(), { counts: { candidate_count: count, asset_write_count: 1 }, ...overrides });

  test('a report that cannot be true is inspected, retried, dismissed and reopened', async () => {
    await send(service, counted(pack.sources[0], 0, { run_id: '<b>grows</b>' }));
    const page = await visit('/engineering');
    await expectText(rowsOf(page, 'Quality queue')).toMatch(/Counts grow along the funnel.*<b>grows<\/b>/);

    await button(page, 'Inspect').click();
    expect(JSON.parse(await page.getByLabel('The whole message').inputValue()).run_id).toBe('<b>grows</b>');
    await button(page.getByRole('dialog'), 'Retry').click();
    await answer(page, 'Retry', 'Once more');
    await service.sync();

    await page.getByLabel('Select <b>grows</b>').check();
    await button(page, 'Dismiss').click();
    await answer(page, 'Dismiss', 'A bug of the crawler');
    await page.getByText('No report is waiting').waitFor();

    await page.getByRole('link', { name: 'Dismissed' }).click();
    await page.getByLabel('Select this page').check();
    await button(page, 'Reopen').click();
    await answer(page, 'Reopen');
    expect(await service.list('/quality-queue')).toMatchObject([{ status: 'open', handled_by: 'engineer' }]);
  });

  test('all that a filter matches is assigned, beyond the page; then a package can be required', async () => {
    const claim = (source_id) => counted({ ...pack.sources[0], source_id }, 2);
    await send(service, ...Array.from({ length: 55 }, () => claim('old-1')), claim('old-2'));
    const page = await visit('/engineering/maintenance');
    expect(await button(page, 'Require a package').isDisabled()).toBe(true);

    await page.getByRole('link', { name: 'Unassigned queue' }).first().click();
    await rowsOf(page, 'By reason and source').filter({ hasText: 'old-1' }).getByRole('link').first().click();
    await button(page, 'Select all 55').click();
    expect(await rowsOf(page, 'Unassigned queue').count()).toBe(50);
    await button(page, 'Assign').click();
    await page.getByLabel('Find a Query or account').fill('layups');
    await page.getByRole('radio', { name: /dunks/ }).waitFor({ state: 'detached' });
    await page.getByRole('radio', { name: /layups/ }).check();
    await answer(page, 'Assign', 'Renamed');
    await service.sync();
    const resolved = await service.list('/unassigned-queue?status=resolved');
    expect(resolved.map((item) => item.assigned_source_id)).toEqual(Array(55).fill(pack.sources[1].source_id));
    expect(await service.list('/unassigned-queue')).toMatchObject([{ source_id: 'old-2' }]);

    await service.ok('POST', '/unassigned-queue:dismiss', { filter: {} });
    await page.getByRole('link', { name: 'Maintenance' }).click();
    await expectText(stat(page, 'Completion rate')).toBe('100.0%');
    await button(page, 'Require a package').click();
    await answer(page, 'Require a package');
    await page.getByText('Reports without a package_id are refused.').waitFor();
    await button(page, 'Accept them again').click();
    await button(page, 'Require a package').waitFor();
  });

  test('a backfill is previewed, loaded, seen among the revisions and undone', async () => {
    const at = service.clock.now() - 3 * DAY;
    const buffer = Buffer.from(ndjson([report(pack.sources[0], at, { candidates: candidates(0, 7, 4, at) })]));
    const page = await visit('/engineering/backfills');
    const drop = (name, bytes) =>
      page.locator('[type=file]:enabled').setInputFiles({ name, mimeType: '', buffer: bytes });

    await drop('outage.ndjson.gz', gzipSync(buffer));
    await expectText(page.getByRole('alert')).toContain('Load it with crawlbook backfill');
    await drop('broken.ndjson', Buffer.from(`${buffer}\n{`));
    await expectText(page.getByRole('alert')).toMatch(/line 2/i);

    await drop('outage.ndjson', buffer);
    await expectText(rowsOf(page, 'Days that would change')).toMatch(/^2026-03-07 Sealed Basketball 0 → 1 0 → 7/);
    expect(await service.list('/backfills')).toEqual([]);
    await page.getByLabel('Reason').fill('Crawler outage');
    await button(page, 'Load 1 report').click();
    await expectText(rowsOf(page, 'Batches')).toContain('Loaded Crawler outage outage.ndjson engineer 1');
    await service.sync();

    await button(page, 'Undo').click();
    await answer(page, 'Undo', 'Wrong file');
    await service.sync();
    await button(page, 'Details').click();
    await page.getByRole('dialog').getByRole('link', { name: 'Revisions' }).click();
    await expectText(rowsOf(page, 'Revisions').first()).toMatch(/Backfill undone Wrong file.* 7 → 0/);
    await page.getByLabel('Cause').selectOption('backfill');
    await page.getByText('Wrong file').waitFor({ state: 'detached' });
    await expectText(rowsOf(page, 'Revisions')).toMatch(/Basketball Backfill Crawler outage.* 0 → 7/);
  });

  test('verifying names a damaged figure, and a rebuild mends it', async () => {
    await send(service, counted(pack.sources[0], 5));
    await service.context.clickhouse.command('TRUNCATE TABLE rollup_source');
    const page = await visit('/engineering/maintenance');
    await button(page, 'Verify').click();
    await expectText(page.getByRole('alert')).toContain('1 check fails');
    await expectText(page.getByRole('table', { name: /lifetime/ })).toContain(pack.sources[0].source_id);

    await button(page, 'Rebuild').click();
    await answer(page, 'Rebuild');
    await expectToast(page, 'The rebuild has started');
    await service.sync();
    await page.getByText('No rebuild is under way.').waitFor();
    await button(page, 'Verify').click();
    await page.getByText(/All \d+ checks hold/).waitFor();
  });

  test('a failing rebuild says why, here and on the overview, until it recovers', async () => {
    const { clickhouse, logger } = service.context;
    const quiet = vi.spyOn(logger, 'error').mockReturnValue();
    onTestFinished(() => quiet.mockRestore());
    await clickhouse.command('RENAME TABLE fetch_fact TO mislaid');
    await service.ok('POST', '/system/rebuild', { confirm: true });
    const [page, overview] = [await visit('/engineering/maintenance'), await visit('/')];
    try {
      await expectText(page.getByRole('alert')).toMatch(/The rebuild has failed .* retried by itself.*fetch_fact/);
      await overview.getByText('The rebuild of the figures has failed').waitFor();
      await overview.getByRole('alert').filter({ hasText: 'fetch_fact' }).waitFor();
    } finally {
      await clickhouse.command('RENAME TABLE mislaid TO fetch_fact');
    }
    await service.sync();
    await page.getByText('No rebuild is under way.').waitFor();
  });
});

describe('the Runs page', () => {
  const { lease, deliver, failure, yielding } = schedulingOf(service);
  const take = (limit = 100) => lease({ worker_id: 'crawler-7', platforms: ['tiktok'], limit });
  const link = (scope, name) => scope.getByRole('link', { name, exact: true });
  const countOf = (rows) => expect.poll(() => rows.count(), { timeout: 30_000 });
  const MESSAGE = 'The listing broke off\nERROR: <b>page 2</b> was empty';

  beforeAll(async () => {
    const queries = ['lobs', 'serves', 'volleys', 'smashes'].map((text) => ({ text, platform: 'tiktok' }));
    const tennis = await publishedPackage(service, { name: 'Tennis', queries });
    await service.ok('PATCH', tennis.path, { rules: { max_retries: 0 } });
    await service.ok('POST', `${tennis.path}/publish`, { confirm: true });
    const broken = { error_code: 'INCOMPLETE_LISTING', error_message: MESSAGE, log_url: 'https://logs.example/7' };
    const errors = { lobs: broken, serves: {}, volleys: {}, smashes: { error_code: 'PROXY_DOWN' } };
    await deliver(...(await take()).map((task) => failure(task, errors[task.query_text])));
    await service.sync();
    service.clock.advance(HOUR);
  });

  test('an engineer goes from a failure alert to the message, retries, and sees it succeed', async () => {
    const page = await visit('/inbox');
    const alert = page.getByRole('listitem').filter({ hasText: '1 task used up its retries: Listing broke off' });
    await link(alert, 'Tasks failed · Tennis').click();
    await expectText(rowsOf(page, 'Runs')).toMatch(/^lobs Tennis · TikTok .* Failed Listing broke off .* crawler-7/);
    expect(await link(page, 'Log').getAttribute('href')).toBe('https://logs.example/7');
    await link(page, 'Details').click();
    expect(await page.getByRole('region', { name: 'Error message' }).locator('pre').innerText()).toBe(MESSAGE);

    await button(page, 'Retry').click();
    await answer(page, 'Retry');
    await page.getByText(/^Its task is waiting/).waitFor();
    const tasks = await take();
    expect(tasks).toMatchObject([{ query_text: 'lobs' }]);
    await expectText(rowsOf(page, 'Latest runs of this source').first()).toMatch(/^Running/);
    await deliver(yielding(tasks[0], 9));
    await page.getByText(/^This source has succeeded since/).waitFor();
    await expectText(rowsOf(page, 'Latest runs of this source').first()).toMatch(/^Succeeded/);
    expect(await button(page, 'Retry').count()).toBe(0);
  });

  test('a cause and a day narrow the list, and all that match are retried once', async () => {
    const page = await visit('/runs?platform=tiktok');
    await link(page.getByRole('list', { name: 'Causes' }), 'PROXY_DOWN').click();
    await expectText(page.getByRole('navigation', { name: 'Status' })).toContain('Failed 1');
    await countOf(rowsOf(page, 'Runs').filter({ hasText: 'smashes' })).toBe(1);
    await page.getByRole('button', { name: /^Remove the filter Cause/ }).click();
    await page.getByRole('figure').getByRole('button', { name: /: 4$/ }).click();
    await page.getByText(/^By hour/).waitFor();
    await countOf(rowsOf(page, 'Runs')).toBe(4);

    await button(page, 'Retry all that match').click();
    await expectText(page.getByRole('dialog')).toMatch(/^Retry 3 sources\? 4 failed runs .* 1 succeeded since/);
    await answer(page, 'Retry');
    await expectToast(page, '3 sources are queued again');
    await button(page, 'Retry all that match').click();
    await expectToast(page, /^Nothing to retry.* 3 already queued/);
  });

  test('each count in Monitoring leads to as many rows, and a held run can be cancelled', async () => {
    const [held] = await take(1);
    const page = await visit('/');
    for (const [label, list] of [
      ['Failed runs, 7 days', 'Runs'],
      ['Due tasks', 'Waiting tasks'],
      ['Running tasks', 'Runs'],
    ]) {
      await page.goto('/');
      const count = Number(await stat(page, label).innerText());
      expect(count, label).toBeGreaterThan(0);
      await stat(page, label).getByRole('link').click();
      await countOf(rowsOf(page, list)).toBe(count);
    }
    await link(page, 'Workers').click();
    const worker = rowsOf(page, 'Workers').filter({ hasText: 'crawler-7' });
    await expectText(worker).toMatch(/Online .* 1 1 4 80.0% Timed out 2 .* TikTok/);
    await link(worker, '1').first().click();
    await button(page, 'Cancel run').click();
    await answer(page, 'Cancel run');
    await page.getByText('No run matches').waitFor();
    expect((await service.call('POST', `/worker/runs/${held.run_id}/renew`)).status).toBe(409);
  });
});

test('a viewer is kept out of both', async () => {
  const page = await visit('/sql', 'viewer');
  await expectText(page.getByRole('main')).toContain('This page is not for your role');
  await page.goto('/engineering/backfills');
  await expectText(page.getByRole('main')).toContain('This page is not for your role');
  expect(await page.getByRole('link', { name: /SQL|Engineering/ }).count()).toBe(0);
});
