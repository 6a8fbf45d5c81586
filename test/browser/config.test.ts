import { readFile } from 'node:fs/promises';
import * as XLSX from '@e965/xlsx';
import iconv from 'iconv-lite';
import { beforeAll, expect, test } from 'vitest';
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
import { ACCOUNT_HEADER, draftPackage, importFile, publishedPackage, QUERY_HEADER } from '../support/packages.ts';
import { candidate, report, send } from '../support/reports.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';
import { workbook } from '../support/workbooks.ts';

const service = useService();
const browser = useBrowser(service);
beforeAll(() => createAdmin(service));

const cells = (...lines) => lines.map((line) => line.split(','));
const queryRow = (text) => `${text},youtube,high,7,体育,球类,篮球`;
const button = (within, name) => within.getByRole('button', { name, exact: true });
const card = (page, name) => page.getByRole('region', { name, exact: true });
const field = (page, label) => page.getByLabel(label, { exact: true });
const status = (page) => page.locator('h1 + span');
const drop = (page, name, content) =>
  page.locator('input[type=file]:enabled').setInputFiles({ name, mimeType: '', buffer: Buffer.from(content) });

async function openConfig(pack, options = { as: ADMIN }) {
  const page = await browser.open(options);
  await page.goto(`/packages/${pack.id}/config`);
  await settled(page);
  return page;
}

async function confirm(page, verb, answer = verb) {
  await button(page, verb).click();
  await button(page.getByRole('dialog'), answer).click();
}

/** The question leaves out an estimate that takes too long, as one may on a busy machine, so it is asked again. */
const expectPublishQuestion = (page) =>
  expect.poll(async () => {
    const dialog = page.getByRole('dialog');
    if (await dialog.isVisible()) await button(dialog, 'Cancel').click();
    await button(card(page, 'Publish'), 'Publish').click();
    return dialog.innerText();
  });

async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name }).click()]);
  return readFile(await file.path());
}

test('a new package needs a name, an owner, a description and a source, and can be continued later', async () => {
  const page = await browser.open({ as: ADMIN });
  await page.goto('/packages/new');
  await field(page, 'Owner').fill('');
  await field(page, 'Description').fill('  ');
  await button(page, 'Save and continue').click();
  expect(await page.locator('form :invalid').count()).toBe(3);

  await field(page, 'Package name').fill('Tennis');
  await field(page, 'Owner').fill('Racket team');
  await field(page, 'Description').fill('Rallies');
  await button(page, 'Save and continue').click();
  await page.getByText('Import at least one Query or account to continue.').waitFor();
  expect(await button(page, 'Continue').isDisabled()).toBe(true);
  const path = `/strategy-packages/${new URL(page.url()).searchParams.get('package')}`;

  await page.getByRole('link', { name: 'Finish later' }).click();
  await page.goto('/packages/new');
  await page.getByRole('link', { name: 'Tennis' }).click();
  await card(page, 'Import Queries or accounts').getByRole('link', { name: 'Accounts' }).click();
  await page.getByText('Required columns: account_url').waitFor();
  const accounts = cells(ACCOUNT_HEADER, 'https://www.youtube.com/@atp,ATP,youtube,high,3,体育,球类,网球');
  await drop(page, 'accounts.xls', workbook({ List: accounts }, 'biff8'));
  await button(page, 'Import 1 row').click();
  await button(page, 'Continue').click();
  await confirm(page, 'Publish');
  await expectText(status(page)).toBe('Pending');

  await expectText(page.getByRole('main')).toMatch(/体育.*网球/);
  const pack = await service.ok('GET', path);
  expect(pack).toMatchObject({ owner: 'Racket team', owner_user_id: expect.any(String), account_count: 1 });
  expect(await service.list(`${path}/accounts`)).toMatchObject([{ package_id: pack.package_id, account_name: 'ATP' }]);
});

test('edits wait in the draft until published, and an old version can be restored', async () => {
  const pack = await publishedPackage(service, { name: 'Golf', queries: ['putts'] });
  const page = await openConfig(pack);
  const publishing = card(page, 'Publish');
  async function save(name) {
    await button(card(page, name), 'Save to draft').click();
    await settled(page);
  }

  await field(page, 'Package name').fill('Golf tours');
  await field(page, 'Lowest ingest rate (%)').fill('');
  await field(page, 'Lowest ingest rate (%)').pressSequentially('7.05');
  await field(page, 'Repeated searches').selectOption('By relevance');
  await save('Basics');
  await expectText(publishing).toContain('Golf → Golf tours');
  await save('Rules');
  await expectText(publishing).toContain('New videos → By relevance');
  await expectText(publishing).toContain('5% → 7.05%');
  await expectText(page.locator('h1')).toBe('Golf');

  for (const platform of ['YouTube', 'TikTok', 'Instagram']) await field(page, platform).uncheck();
  await save('Enabled platforms');
  await expectText(publishing).toContain('Not ready to publish: Enable a platform.');
  expect(await button(page, 'Publish').isDisabled()).toBe(true);
  await field(page, 'YouTube').check();
  await save('Enabled platforms');
  await confirm(page, 'Publish');
  await expectText(page.locator('h1')).toBe('Golf tours');
  expect(await service.ok('GET', `${pack.path}/versions/2`)).toMatchObject({
    rules: { min_ingest_rate: 0.0705, search_mode: 'relevance' },
    enabled_platforms: ['youtube'],
  });

  await page.getByRole('link', { name: 'Versions' }).click();
  await page.getByRole('link', { name: 'Version 1' }).click();
  await expectText(card(page, 'Queries and accounts of version 1')).toContain('putts');
  await confirm(page, 'Restore as draft');
  await expectText(publishing).toContain('Golf tours → Golf');
  await confirm(page, 'Discard draft');
  await expectText(publishing).toContain('Version 2 is in force');
});

test('a business rule is checked as it is typed, and shows in the diff, the version and the audit log', async () => {
  const pack = await publishedPackage(service, { queries: ['lobs'] });
  const page = await openConfig(pack);
  const rules = card(page, 'Business rules');
  const blacklist = rules.getByRole('group', { name: 'Blacklist' });

  await rules.getByRole('switch', { name: 'Blacklist' }).check();
  await field(blacklist, 'Words').pressSequentially('free bet\n\n博彩 ');
  await field(blacklist, 'Regular expressions').fill('(?=odds)');
  await expectText(blacklist).toContain('“(?=odds)” is not RE2 syntax');
  expect(await button(rules, 'Save to draft').isDisabled()).toBe(true);
  await field(blacklist, 'Regular expressions').fill('odds \\d+');
  await field(blacklist, 'When the platform does not say').selectOption('reject');
  await rules.getByRole('switch', { name: 'Popularity' }).check();
  await field(rules, 'Fewest views').fill('many');
  await expectText(rules).toContain('Give a whole number');
  await field(rules, 'Fewest views').fill('5,000');
  await button(rules, 'Save to draft').click();
  await expectText(card(page, 'Publish')).toMatch(/Off → On Words: free bet, 博彩 .* Fewest views: 1,000 → 5,000/);
  await confirm(page, 'Publish');
  await expectText(card(page, 'Publish')).toContain('Version 2 is in force');
  expect((await service.ok('GET', `${pack.path}/versions/2`)).rules.business_rules).toMatchObject({
    blacklist: { enabled: true, words: ['free bet', '博彩'], patterns: ['odds \\d+'], when_unknown: 'reject' },
    popularity: { enabled: true, min_views: 5000 },
  });

  await page.getByRole('link', { name: 'Versions' }).click();
  await page.getByRole('link', { name: 'Version 2' }).click();
  await expectText(card(page, 'Version 2')).toMatch(/Blacklist Words: free bet, 博彩 .* Game exclusion Off/);
  await page.goto(`/audit?package_id=${pack.id}`);
  await expectText(page.getByRole('main')).toContain('Blacklist · State Off → On');
});

test('a rule is tried on the recorded videos as it is typed, and publishing warns of half the intake', async () => {
  const pack = await publishedPackage(service, { queries: ['smashes'] });
  const now = service.clock.now();
  const candidates = [50, 500, 700, 5000, null].map((view_count, video) => ({
    ...candidate(video, 4, now),
    view_count,
  }));
  await send(service, report(pack.sources[0], now, { candidates }));
  const page = await openConfig(pack);
  const rules = card(page, 'Business rules');
  const popularity = rules.getByRole('group', { name: 'Popularity' });
  const outcome = rules.getByRole('group', { name: 'What these rules would have done' });
  await expectText(outcome).toContain('Did pass 5 Would pass 5');

  await rules.getByRole('switch', { name: 'Popularity' }).check();
  await field(rules, 'Fewest views').fill('500');
  await expectText(popularity).toContain('this one would reject 1 video (it did reject 0). It cannot settle 1.');
  await expectText(outcome).toMatch(/Would pass 3 Would reject 1 Undecided 1 .* 1 lost Video 0 Too few views · 50/);
  expect(await popularity.getByRole('img').getAttribute('aria-label')).toContain(
    'Up to 100: 1 (rejected); 100 to 500: 0 (rejected); 500 to 1000: 2;',
  );

  await field(rules, 'Fewest views').fill('701');
  await expectText(outcome).toContain('3 lost');
  await button(rules, 'Save to draft').click();
  await expectText(card(page, 'Publish')).toContain('701');
  await expectPublishQuestion(page).toMatch(/Intake would fall by half or more\. .* 5 pass .* about 2 would/);
});

test('rolling a bad rule back offers to take back its slowing, on publishing and afterwards', async () => {
  async function slowedAndRestored() {
    const pack = await publishedPackage(service, { queries: ['lobs', 'drop shots'] });
    await service.ok('PATCH', pack.path, { rules: { business_rules: { popularity: { enabled: true } } } });
    await service.ok('POST', `${pack.path}/publish`, { confirm: true });
    const now = service.clock.now();
    const candidates = [0, 1, 2, 3, 4].map((video) => candidate(video, 1, now));
    for (const { steps } of candidates) steps.at(-1).rule_id = 'popularity';
    const tasks = (await schedulingOf(service).lease()).filter((task) => task.package_id === pack.id);
    await send(service, ...tasks.map((task) => report(task, now, { candidates })));
    await service.ok('POST', `${pack.path}/versions/1/restore`, {});
    return pack;
  }
  const periodsOf = async (pack) => (await service.list(`${pack.path}/queries`)).map((row) => row.schedule_period);

  const ticked = await slowedAndRestored();
  const page = await openConfig(ticked);
  const offer = 'slowing of 2 sources that the earlier rules (Popularity) caused';
  await expectPublishQuestion(page).toContain(offer);
  await page.getByLabel(offer).check();
  await button(page.getByRole('dialog'), 'Publish').click();
  await expectToast(page, 'Took back the slowing of 2 sources');
  expect(await periodsOf(ticked)).toEqual([7, 7]);
  await card(page, 'Slowed by an earlier rule').waitFor({ state: 'hidden' });

  const unticked = await slowedAndRestored();
  await page.goto(`/packages/${unticked.id}/config`);
  await confirm(page, 'Publish');
  await expectText(card(page, 'Slowed by an earlier rule')).toMatch(/lobs .*14.* → .*7/);
  expect(await periodsOf(unticked)).toEqual([14, 14]);
  await confirm(page, 'Take back the slowing');
  await card(page, 'Slowed by an earlier rule').waitFor({ state: 'hidden' });
  expect(await periodsOf(unticked)).toEqual([7, 7]);
});

test("another editor's change is explained, keeps what was typed, and is never published unseen", async () => {
  const pack = await publishedPackage(service, { queries: ['serves'] });
  const page = await openConfig(pack);
  const basics = card(page, 'Basics');

  await field(page, 'Description').fill('Mine');
  await service.ok('PATCH', pack.path, { description: 'Theirs', owner: 'Their team' });
  await button(basics, 'Save to draft').click();
  await expectText(basics.getByRole('alert')).toMatch(/^Someone else changed this .* Description is now: Theirs$/);
  expect(await field(page, 'Description').inputValue()).toBe('Mine');
  await button(basics, 'Save mine anyway').click();
  await expectText(card(page, 'Publish')).toContain('A test → Mine');
  expect(await service.ok('GET', `${pack.path}/draft`)).toMatchObject({ description: 'Mine', owner: 'Their team' });

  await button(page, 'Publish').click();
  await service.ok('PATCH', pack.path, { name: 'Unseen' });
  await button(page.getByRole('dialog'), 'Publish').click();
  await expectToast(page, 'Someone else has just changed the draft');
  expect(await service.ok('GET', pack.path)).toMatchObject({ version_number: 1 });
});

test('unsaved input survives another tab, and leaving the package asks first', async () => {
  const pack = await publishedPackage(service, { queries: ['volleys'] });
  const page = await openConfig(pack);
  const tabs = page.getByRole('navigation', { name: 'Package pages' });
  await field(page, 'Description').fill('Typed');
  await field(page, 'TikTok').uncheck();
  await tabs.getByRole('link', { name: 'Sources' }).click();
  await page.getByText('volleys').waitFor();
  await page.getByRole('link', { name: 'Unsaved input' }).click();
  expect(await field(page, 'Description').inputValue()).toBe('Typed');
  expect(await field(page, 'TikTok').isChecked()).toBe(false);
  await card(page, 'Operation').getByText('Save or undo your typing first.').waitFor();
  await page.getByRole('button', { name: 'Clone', disabled: true }).waitFor();

  const question = page.getByRole('dialog', { name: 'Leave without saving?' });
  const leave = () => page.locator('a[href="/"]:visible').first().click();
  await leave();
  await button(question, 'Cancel').click();
  await button(card(page, 'Basics'), 'Save to draft').click();
  await expectText(card(page, 'Publish')).toContain('A test → Typed');
  await leave();
  await button(question, 'Leave').click();
  await page.waitForURL('/');
});

test('pause, resume and delete each ask again', async () => {
  const pack = await publishedPackage(service, { queries: ['sprints'] });
  const page = await openConfig(pack);
  expect(await button(page, 'Delete').isDisabled()).toBe(true);

  await confirm(page, 'Pause', 'Cancel');
  expect(await service.ok('GET', pack.path)).toMatchObject({ status: 'pending' });
  await confirm(page, 'Pause');
  await expectText(status(page)).toBe('Paused');

  await button(page, 'Resume').click();
  await page.getByLabel('Catch up').check();
  const [request] = await Promise.all([
    page.waitForRequest(/\/resume$/),
    button(page.getByRole('dialog'), 'Resume').click(),
  ]);
  expect(request.postDataJSON()).toMatchObject({ catch_up: true });
  await confirm(page, 'Pause');

  await confirm(page, 'Delete', 'Cancel');
  expect(await service.ok('GET', pack.path)).toMatchObject({ status: 'paused' });
  await confirm(page, 'Delete');
  await page.waitForURL('/');
  expect((await service.call('GET', pack.path)).status).toBe(404);
});

test('an import offers a template and a choice of sheet, and words its errors in Chinese', async () => {
  const pack = await draftPackage(service);
  const page = await openConfig(pack, { as: ADMIN, locale: 'zh-CN', width: 375 });
  expect(String(await download(page, '下载模板, CSV'))).toContain('Query 原文,平台');

  const bad = cells(`${QUERY_HEADER},package`, `${queryRow('扣篮')},别的包`, '三分,vimeo,high,7,体育,球类,篮球');
  await drop(page, 'two.xlsx', workbook({ 三月: bad, 四月: cells(QUERY_HEADER, queryRow('盖帽')) }));
  await button(page, '三月').click();
  await expectText(page.getByRole('table', { name: '错误行' }).locator('tbody')).toBe(
    '2 package 别的包 填写的不是当前策略包 3 platform vimeo 应为 youtube、tiktok 或 instagram',
  );
  expect(await overflowOf(page)).toBe(0);

  await button(page, '四月').click();
  await expectText(stat(page, '可导入')).toBe('1');
  await button(page, '导入 1 行').click();
  await expectText(card(page, '待发布的 Query 与账号')).toContain('新增 盖帽 YouTube');
  expect(await service.list(`${pack.path}/queries`)).toMatchObject([{ package_id: pack.id, query_text: '盖帽' }]);

  await page.getByRole('link', { name: '导入记录' }).click();
  await expectText(card(page, '导入记录')).toContain('四月 已导入 1 1 0 0 0 0');
  await expectText(card(page, '导入记录')).toContain('三月 有错误行 下载错误行（含完整列表） 2 0 0 0 0 2');
});

test('an import previews its rows, takes another encoding, and holds the wizard until it is finished', async () => {
  const pack = await draftPackage(service);
  await importFile(service, pack, 'queries', `${QUERY_HEADER}\n${queryRow('first')}`);
  const page = await browser.open({ as: ADMIN });
  await page.goto(`/packages/new?package=${pack.id}`);
  await drop(page, 'list.csv', iconv.encode(`${QUERY_HEADER}\n축구 골,youtube,,7,a,b,c`, 'euc-kr'));
  const preview = page.getByRole('table', { name: 'The first rows, as read' });
  await expectText(preview).toMatch(/^query_text [^축]*youtube/);
  expect(await button(page, 'Continue').isDisabled()).toBe(true);

  await field(page, 'Encoding').selectOption('euc-kr');
  await expectText(preview).toContain('축구 골');
  await button(page, 'Import 1 row').click();
  await button(page, 'Continue').click();
  expect((await service.list(`${pack.path}/queries`)).map((query) => query.query_text)).toEqual(['first', '축구 골']);
});

test('an import names what it deletes, warns of completing the package, and asks', async () => {
  const pack = await publishedPackage(service, { queries: ['每周', { text: '一次', period: 0 }] });
  const page = await openConfig(pack, { as: ADMIN, locale: 'zh-CN', width: 375 });
  await drop(page, 'list.csv', '搜索词,平台\n扣篮,youtube');
  await expectText(page.getByRole('alert')).toContain('第 1 行，调度周期、一级类目、二级类目、三级运动：表头缺少');

  const rows = [`,,,-1,,,,${pack.sources[0].source_id}`, '新的,youtube,,0,a,b,c,'];
  await drop(page, 'list.csv', [`${QUERY_HEADER},source_id`, ...rows].join('\n'));
  await expectText(page.getByRole('table', { name: '将立即删除 1 个' })).toContain('每周');
  expect(await overflowOf(page)).toBe(0);
  const verb = '新增 1 个，删除 1 个';
  await button(page, verb).click();
  await expectText(page.getByRole('dialog')).toMatch(/立即删除“每周”.*“新的”.*“已完成”并只读/);
  await button(page.getByRole('dialog'), '取消').click();
  expect(await service.list(`${pack.path}/queries`)).toMatchObject([{ query_text: '每周' }, { query_text: '一次' }]);

  await confirm(page, verb);
  await expectToast(page, '已新增 1 个，删除 1 个');
  expect(await service.list(`${pack.path}/queries`)).toMatchObject([{ query_text: '一次' }, { query_text: '新的' }]);
});

test('a viewer sees no controls, and an analyst only the exports', async () => {
  const pack = await publishedPackage(service, { queries: ['relays'] });
  await importFile(service, pack, 'queries', `${QUERY_HEADER}\n${queryRow('hurdles')}`);
  const openAs = async (role) => {
    const user = { username: role, password: ADMIN.password };
    await service.ok('POST', '/users', { ...user, role });
    const page = await openConfig(pack, { as: user });
    await expectText(card(page, 'Publish')).toContain('Added 1');
    expect(await page.getByRole('main').locator('button, input, select, textarea').count()).toBe(0);
    return page;
  };

  expect(await card(await openAs('viewer'), 'Export').count()).toBe(0);
  const page = await openAs('analyst');
  expect(String(await download(page, 'Queries, CSV'))).toContain('relays');
  const { Sheets } = XLSX.read(await download(page, 'Queries, Excel'));
  expect(XLSX.utils.sheet_to_csv(Object.values(Sheets)[0])).toContain('relays');
});

async function finishOneOff(pack) {
  const { items } = await service.ok('POST', '/worker/tasks:lease', { worker_id: 'crawler', limit: 50 });
  const task = items.find(({ source_id }) => source_id === pack.sources[0].source_id);
  await service.ok('POST', '/worker/reports', report(task, service.clock.now(), { candidates: [] }));
  await service.ok('POST', '/system/sync');
}

test('a completed package is read-only until it is reopened, and its draft can be discarded', async () => {
  const pack = await publishedPackage(service, { queries: [{ text: 'final', period: 0 }] });
  await service.ok('PATCH', pack.path, { name: 'Too late' });
  await finishOneOff(pack);

  const page = await openConfig(pack);
  await page.getByText('This package is completed, and read-only.').waitFor();
  expect(await button(page, 'Publish').isDisabled()).toBe(true);
  // The draft is found gone before the package says so. That is no failure of the version that takes its place.
  const releasePackage = await holdCalls(page, pack.path);
  const releaseVersion = await holdCalls(page, `${pack.path}/versions/1`);
  await confirm(page, 'Discard draft');
  await expectText(card(page, 'Basics')).toContain('Showing earlier data');
  releasePackage();
  await expectText(card(page, 'Publish')).toContain('Version 1 is in force');
  expect(await card(page, 'Basics').getByRole('alert').count()).toBe(0);
  releaseVersion();
  const controls = page.getByRole('main').locator('button, input, select, textarea');
  await expect.poll(() => controls.allInnerTexts()).toEqual(['Reopen', 'Clone', 'Delete']);

  await confirm(page, 'Reopen');
  await field(page, 'Package name').waitFor();
  await service.sync();
  expect(await service.get(pack.path)).toMatchObject({ status: 'running' });
});

test('restoring and publishing say when they would complete the package', async () => {
  const pack = await publishedPackage(service, { queries: [{ text: 'opener', period: 0 }] });
  await importFile(service, pack, 'queries', `${QUERY_HEADER}\n${queryRow('weekly')}`);
  await service.ok('POST', `${pack.path}/publish`, { confirm: true });
  await finishOneOff(pack);

  const page = await openConfig(pack);
  const dialog = page.getByRole('dialog');
  await page.getByRole('link', { name: 'Versions' }).click();
  await button(page, 'Restore as draft').click();
  await expectText(dialog).toMatch(/If you publish that draft: .* completed and read-only at once/);
  await button(dialog, 'Restore as draft').click();
  await button(page, 'Publish').click();
  await expectText(dialog).toMatch(/1 source is deleted\. .* completed and read-only at once/);
  await button(dialog, 'Publish').click();
  await expectText(status(page)).toBe('Completed');
});

test('a rule set is made, given packages, warned of and published once for all', async () => {
  const packs = [];
  for (const name of ['Shared one', 'Shared two'])
    packs.push(await publishedPackage(service, { name, queries: ['a'] }));
  const now = service.clock.now();
  const found = ['odds today', 'best odds', 'dunk'].map((title, video) => ({
    ...candidate(900 + video, 4, now),
    title,
  }));
  await send(service, report(packs[1].sources[0], now, { candidates: found }));

  const page = await browser.open({ as: ADMIN });
  await page.goto('/rule-sets');
  await button(page, 'New rule set').click();
  await field(page, 'Name').fill('Gambling');
  await button(page, 'Create').click();
  await page.getByRole('switch', { name: 'Blacklist' }).check();
  await field(page, 'Words').fill('odds');
  await button(page, 'Save to draft').click();
  await settled(page);
  await button(page, 'Choose packages').click();
  await field(page, 'Filter by name or owner').fill('shared');
  await page.getByRole('checkbox', { name: 'All 2 shown' }).check();
  await button(page.getByRole('dialog'), 'Save to draft').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  // An estimate that takes too long is given up, as one may be on a busy machine.
  async function firstRow() {
    if (await button(page, 'Estimate again').isVisible()) await button(page, 'Estimate again').click();
    return (await card(page, 'Packages').locator('tbody tr').first().innerText()).replace(/\s+/g, ' ').trim();
  }
  await expect.poll(firstRow).toMatch(/^Shared two 3 1 .*Falls by half/);

  await button(page, 'Publish').click();
  await expectText(page.getByRole('dialog')).toMatch(/2 packages get a new version.*in 1 package: Shared two/);
  await button(page.getByRole('dialog'), 'Publish').click();
  await expectToast(page, 'Published the set and 2 packages');

  await page.getByRole('link', { name: 'Shared one' }).click();
  const blacklist = page.getByRole('group', { name: 'Blacklist', exact: true });
  await expectText(blacklist).toContain('On, from the rule set Words: odds');
  await blacklist.getByRole('switch').check();
  await field(blacklist, 'Words').fill('mine');
  await button(card(page, 'Business rules'), 'Save to draft').click();
  await expectText(card(page, 'Publish')).toContain('Words: + mine');
  const draft = await service.get(`${packs[0].path}/draft`);
  expect(draft.rules.business_rules.blacklist.words).toEqual(['odds', 'mine']);
});

test('leaving a rule set with unsaved input asks first', async () => {
  const { rule_set_id } = await service.ok('POST', '/rule-sets', { name: 'Left' });
  const page = await browser.open({ as: ADMIN });
  await page.goto(`/rule-sets/${rule_set_id}`);
  await page.getByRole('switch', { name: 'Blacklist' }).check();
  await page.getByRole('main').getByRole('link', { name: 'Rule sets' }).click();
  await button(page.getByRole('dialog', { name: 'Leave without saving?' }), 'Leave').click();
  await page.waitForURL('/rule-sets');
});

test('a publish that fails after its page was left starts no polling', async () => {
  const { rule_set_id } = await service.ok('POST', '/rule-sets', { name: 'Gone' });
  const page = await browser.open({ as: ADMIN });
  await page.clock.install();
  await page.goto(`/rule-sets/${rule_set_id}`);
  await page.getByRole('switch', { name: 'Blacklist' }).check();
  await field(page, 'Words').fill('odds');
  await button(page, 'Save to draft').click();
  await page.route(/\/publish$/, async (route) => {
    await page.getByRole('main').getByRole('link', { name: 'Rule sets' }).click();
    await button(page, 'New rule set').waitFor();
    await route.abort();
  });
  const isPlan = (request) => request.url().endsWith(`${rule_set_id}/packages`);
  const failed = page.waitForEvent('requestfailed', (request) => request.url().endsWith('/publish'));
  await Promise.all([confirm(page, 'Publish'), failed.then(() => page.waitForEvent('requestfinished', isPlan))]);

  const asked = [];
  page.on('request', (request) => isPlan(request) && asked.push(request.url()));
  await page.clock.runFor(30_000);
  await page.waitForRequest(/api\/v1\/rule-sets(\?|$)/);
  expect(asked).toEqual([]);
});

test('a package is cloned, and both are published from the overview with one question', async () => {
  const pack = await publishedPackage(service, { name: 'Twin', queries: ['dunk'] });
  await draftPackage(service, 'Twin without sources');
  const page = await openConfig(pack);
  const dialog = page.getByRole('dialog');
  await button(page, 'Clone').click();
  await field(dialog, 'Package name').fill('twin');
  await dialog.getByText('Another package has this name (owned by ops).').waitFor();
  await dialog.getByRole('checkbox').check();
  await button(dialog, 'Clone').click();
  await page.getByRole('heading', { name: 'twin', exact: true }).waitFor();

  await service.ok('PATCH', pack.path, { description: 'Seen' });
  await page.goto('/?keyword=twin');
  await field(page, 'Select Twin').check();
  await button(page, 'Select all that match').click();
  await page.getByText('3 selected').waitFor();
  await button(page, 'Publish').click();
  await expectText(dialog).toMatch(
    /2 ready, 1 left out.* twin Draft Becomes version 1 · Added 1 Twin .* 1 setting changed Twin without sources Draft Left out/,
  );

  await service.ok('PATCH', pack.path, { description: 'Unseen' });
  await button(dialog, 'Publish 2 packages').click();
  await expectText(dialog).toMatch(/Published: 1 of 2 Twin Not done Someone else .* twin Published/);
  expect((await service.get(pack.path)).version_number).toBe(1);
});

test('a bulk action that is cancelled counts the call that was under way', async () => {
  await publishedPackage(service, { name: 'Halted', queries: ['stops'] });
  const page = await browser.open({ as: ADMIN });
  await page.goto('/?keyword=Halted');
  await field(page, 'Select Halted').check();
  const dialog = page.getByRole('dialog');
  await page.route(/:bulk-update$/, async (route) => {
    await button(dialog, 'Cancel').click();
    await dialog.waitFor({ state: 'detached' });
    await route.continue();
  });
  await confirm(page, 'Pause', 'Pause 1 package');
  await expectToast(page, 'Paused: 1 of 1');
});

test('after an import, Publish stays for a package that failed its checks', async () => {
  const packs = [];
  for (const name of ['Fit', 'Unfit', 'Early']) packs.push(await draftPackage(service, name));
  const [, unfit, early] = packs;
  const page = await browser.open({ as: ADMIN });
  await page.goto('/packages/import');
  const rows = cells(`package,${QUERY_HEADER}`, ...packs.map(({ name }) => `${name},${queryRow('drills')}`));
  await drop(page, 'packages.xlsx', workbook({ Queries: rows }));
  await button(page, 'Import 3 rows').click();
  await button(page, 'Publish 3 packages').waitFor();
  await service.ok('POST', `${early.path}/publish`, { confirm: true });
  const [only] = await service.list(`${unfit.path}/queries`);
  await service.ok('DELETE', `/queries/${only.source_id}?confirm=true`);
  await confirm(page, 'Publish 3 packages', 'Publish 1 package');
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  await importFile(service, unfit, 'queries', `${QUERY_HEADER}\n${queryRow('mended')}`);
  await confirm(page, 'Publish 1 package');
  await expect.poll(() => button(page, 'Publish 1 package').count(), { timeout: 30_000 }).toBe(0);
  expect(await service.get(unfit.path)).toMatchObject({ version_number: 1 });
});

test('a workbook updates one package and creates another, and both are published together', async () => {
  const pack = await publishedPackage(service, { name: 'Rugby', queries: ['tries'] });
  const page = await browser.open({ as: ADMIN });
  await page.goto('/packages/import');
  const rows = cells(
    `package,package_owner,package_description,${QUERY_HEADER}`,
    'Rugby,,,tries,youtube,high,7,体育,球类,橄榄球',
    `Curling,Ice team,Stones,${queryRow('sweeping')}`,
  );
  await drop(page, 'packages.xlsx', workbook({ Queries: rows }));
  await page.getByText('No package has this name or id').waitFor();
  await page.getByLabel('Create packages that do not exist').check();
  await page.getByRole('table', { name: '1 to update' }).getByText('篮球 → 橄榄球').waitFor();
  await confirm(page, 'Apply 2 changes');
  await button(page, 'Publish 2 packages').click();
  // The first answer is lost, and the second try must not take the published package for a failure.
  const loseAnswer = (route) => route.fetch().then(() => route.abort());
  await page.route(/:bulk-update$/, loseAnswer, { times: 1 });
  const publish = page.getByRole('dialog').getByRole('button', { name: /^Publish/ });
  await publish.click();
  await page.getByRole('dialog').getByRole('alert').waitFor();
  await publish.click();
  await page.getByRole('dialog').waitFor({ state: 'hidden' });
  expect(await service.list(`${pack.path}/queries`)).toMatchObject([{ priority: 'high', category_l3: '橄榄球' }]);
  expect(await service.list('/strategy-packages?keyword=Curling')).toMatchObject([
    { status: 'pending', query_count: 1 },
  ]);
});
