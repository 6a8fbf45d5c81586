import { beforeAll, expect, test } from 'vitest';
import { DAY } from '../../core/clock.ts';
import { expectText, overflowOf, settled, useBrowser } from '../support/browser.ts';
import { publishedPackage } from '../support/packages.ts';
import { PASSWORD } from '../support/people.ts';
import { ndjson, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const browser = useBrowser(service);
let basketball;
let football;

beforeAll(async () => {
  await service.ok('POST', '/users', { username: 'engineer', role: 'engineer', password: PASSWORD });
  basketball = await publishedPackage(service, { name: '篮球', queries: ['扣篮'] });
  football = await publishedPackage(service, { name: '足球', queries: ['任意球'] });
});

async function visit(path, options = {}) {
  const page = await browser.open({ as: { username: 'engineer', password: PASSWORD }, ...options });
  await page.goto(`/engineering/${path}`);
  await settled(page);
  return page;
}

const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const rowsOf = (page, name) => page.getByRole('table', { name, exact: true }).locator('tbody tr');
const fetched = async (pack) => (await service.sync(), await service.get(`${pack.path}/metrics`)).candidate_count;
const counted = (source, overrides) =>
  report(source, service.clock.now(), { counts: { candidate_count: 2, asset_write_count: 1 }, ...overrides });
const GROWING = { counts: { candidate_count: 1, asset_write_count: 3 } };

async function confirm(page, verb) {
  const dialog = page.getByRole('dialog');
  await button(dialog, verb).click();
  await dialog.waitFor({ state: 'detached' });
}

test('"Assign 3" assigns those three, whatever arrives meanwhile, and is taken back', async () => {
  const arrive = (count) =>
    send(service, ...Array.from({ length: count }, () => counted({ source_type: 'query', source_id: 'old' })));
  await arrive(3);
  const page = await visit('unassigned?source_id=old');
  await button(page, 'Select all 3').click();
  await arrive(1);
  await button(page, 'Select all 4').waitFor();
  await expect.poll(() => rowsOf(page, 'Unassigned queue').count(), { timeout: 30_000 }).toBe(4);
  expect(await rowsOf(page, 'Unassigned queue').getByRole('checkbox', { checked: true }).count()).toBe(3);
  await button(page, 'Assign').click();
  await page.getByRole('dialog', { name: 'Assign 3 reports' }).getByRole('radio', { name: /扣篮/ }).check();
  await arrive(1);
  await confirm(page, 'Assign');
  expect(await fetched(basketball)).toBe(6);
  expect(await service.list('/unassigned-queue')).toHaveLength(2);

  await page.getByRole('link', { name: 'Resolved' }).click();
  await expectText(rowsOf(page, 'Unassigned queue').first()).toMatch(/old 扣篮 篮球 .* Resolved/);
  await page.getByLabel('Select this page').check();
  await button(page, 'Unassign').click();
  await confirm(page, 'Unassign');
  expect(await fetched(basketball)).toBe(0);
  expect(await service.list('/unassigned-queue')).toHaveLength(5);
});

test('Assign is not offered for counts that grow, and a skipped report is explained', async () => {
  const future = new Date(service.clock.now().getTime() + DAY).toISOString();
  const [source] = basketball.sources;
  await send(
    service,
    counted(source, { run_id: '甲', ...GROWING }),
    counted(source, { run_id: '乙', started_at: future }),
  );
  const page = await visit('quality');
  await page.getByLabel('Select 甲').check();
  expect([await button(page, 'Assign').isEnabled(), await button(page, 'Retry').isEnabled()]).toEqual([false, true]);
  await page.getByLabel('Select 乙').check();
  await button(page, 'Assign').click();
  await page.getByRole('radio', { name: /任意球/ }).check();
  await button(page.getByRole('dialog'), 'Assign').click();
  const outcome = page.getByRole('dialog', { name: '0 handled, 2 skipped' });
  await expectText(outcome).toContain('1 skipped: A stage holds more than the one before it.');
  await expectText(outcome).toContain('1 skipped: It starts over 5 minutes after it was received.');
  await confirm(page, 'Close');
});

test('in Chinese, the queues give names with links in place of ids and English, and are searched by name', async () => {
  const [source] = football.sources;
  await send(
    service,
    counted(source, { run_id: '丙', package_id: basketball.id }),
    counted(source, { run_id: '丁', ...GROWING }),
  );
  await service.context.log.append([{ key: 'junk', value: Buffer.from('{'), headers: {} }]);
  await service.sync();
  const page = await visit('unassigned', { locale: 'zh-CN' });
  await page.getByRole('searchbox').fill('任意球');
  const rows = rowsOf(page, '待归属队列');
  await expect.poll(() => rows.count(), { timeout: 30_000 }).toBe(1);
  await expectText(rows).toMatch(/^抓取单元属于其他策略包 该抓取单元属于“足球”。 任意球 足球 丙 [^a-z]+$/i);
  expect(await rows.getByRole('link', { name: '足球' }).getAttribute('href')).toBe(`/packages/${football.id}`);
  expect(await rows.getByRole('link', { name: '任意球' }).getAttribute('href')).toContain(source.source_id);
  await page.getByRole('link', { name: '抓取单元属于其他策略包' }).click();
  await button(page, '移除筛选 任意球').waitFor();
  await button(page, '移除筛选 篮球').waitFor();

  await page.getByRole('link', { name: '数据质量队列' }).click();
  const held = rowsOf(page, '数据质量队列');
  await expectText(held.first()).toMatch(/^不是运行上报 .*JSON/);
  await button(held.filter({ hasText: '丁' }), '查看').click();
  const facts = page.getByRole('dialog').locator('dl');
  await expectText(facts).toMatch(/为 3，多于“平台抓回”的 1。.*上报的策略包 足球 上报的抓取单元 任意球/);
  expect((await facts.innerText()).replace('admin-token', '')).not.toMatch(/[a-z]/i);
  await page.setViewportSize({ width: 390, height: 800 });
  await confirm(page, '关闭');
  expect(await overflowOf(page)).toBe(0);
});

test('a file that was loaded before is recognised, and spaces are no reason', async () => {
  const buffer = Buffer.from(ndjson([counted(football.sources[0], { run_id: '戊', package_id: null })]));
  const page = await visit('backfills', { locale: 'zh-CN' });
  const drop = (name) => page.locator('[type=file]:enabled').setInputFiles({ name, mimeType: '', buffer });
  await drop('十月.ndjson');
  await page.getByText('缺少策略包：1 条，例如运行 戊。上报没有写明策略包。').waitFor();
  await page.getByLabel('原因').fill('   ');
  await button(page, '导入 1 条上报').click();
  expect(await page.getByLabel('原因').evaluate((input) => input.validationMessage)).toBe('不能只填空格。');
  await page.getByLabel('原因').fill('爬虫故障');
  await button(page, '导入 1 条上报').click();
  await expectText(rowsOf(page, '回补批次')).toContain('已导入 爬虫故障');

  await drop('副本.ndjson');
  await expectText(page.getByText('这个文件已经导入过')).toContain('十月.ndjson · 爬虫故障');
  await button(page, '仍然再次导入 1 条上报').waitFor();

  await button(page, '撤销').click();
  await page.getByRole('dialog').getByLabel('原因').fill('文件有误');
  await confirm(page, '撤销');
  await button(page, '详情').click();
  await page.getByRole('dialog').getByRole('link', { name: '待归属队列' }).click();
  await expectText(rowsOf(page, '待归属队列')).toMatch(/戊 .* 已撤销/);
  await page.getByRole('button', { name: /^移除筛选 十月\.ndjson/ }).waitFor();
});
