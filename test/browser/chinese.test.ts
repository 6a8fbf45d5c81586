// A Chinese user never has to read English or an id. All names here are Chinese, so any English is the page's own.
import { beforeAll, expect, test } from 'vitest';
import { ADMIN, createAdmin, expectText, settled, stat, useBrowser } from '../support/browser.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidates, ndjson, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const browser = useBrowser(service);

// Names of products and formats, the requirements' own word Query, addresses, hashes, and what an analyst typed.
const AS_IN_CHINESE =
  /Query|YouTube|TikTok|Instagram|URL|SQL|Webhook|SHA-256|\bID\b|json|arrow|https?:\S+|\w{64}|(SELECT|DELETE).*/gi;
const englishIn = (text) => text.replace(AS_IN_CHINESE, '').match(/\w*[a-z]{2}\w*/gi) ?? [];
const button = (scope, name) => scope.getByRole('button', { name, exact: true });
let pack;

async function visit(path) {
  const page = await browser.open({ as: ADMIN, locale: 'zh-CN' });
  await page.goto(path);
  await settled(page);
  return page;
}

beforeAll(async () => {
  await createAdmin(service);
  pack = await publishedPackage(service, { name: '篮球集锦', queries: ['扣篮', '绝杀', '三分球'] });
});

test('入库 is the same number for a day and its only run, whose writes are 写库', async () => {
  const [dunks, winners] = pack.sources;
  const now = service.clock.now().getTime();
  await send(
    service,
    report(dunks, now - 2000, { candidates: candidates(1, 3, 4, now - 2000) }),
    report(winners, now - 1000, { run_id: 'second', candidates: candidates(1, 5, 4, now - 1000) }),
  );
  const page = await visit(`/packages/${pack.id}/videos?run=second`);
  for (const [label, value] of Object.entries({ 写库: '5', 写库率: '100.0%', 入库: '2' })) {
    await expectText(stat(page, label)).toBe(value);
  }

  await page.goto(`/packages/${pack.id}/videos?source=${winners.source_id}&source_type=query&view=days`);
  const day = page.getByRole('table', { name: '按天' });
  await day.waitFor();
  const column = (await day.getByRole('columnheader').allInnerTexts()).indexOf('入库');
  await expectText(day.locator('tbody tr').first().locator('td, th').nth(column)).toBe('2');
});

test("a form's refusal names the field by its label", async () => {
  const page = await visit('/admin/webhooks');
  await page.getByRole('button', { name: /Webhook/ }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('名称', { exact: true }).fill('值班群');
  await dialog.getByLabel('地址', { exact: true }).fill('ftp://127.0.0.1/');
  await dialog.getByLabel('地址', { exact: true }).press('Enter');
  await expectText(dialog.getByRole('alert')).toBe('地址：应为 http 或 https 地址，且不含用户名。');
});

test("a backfill's bad line is named with its field", async () => {
  const good = report(pack.sources[0], service.clock.now());
  const buffer = Buffer.from(ndjson([good, { ...good, revision: 0 }]));
  const page = await visit('/engineering/backfills');
  await page.locator('input[type=file]:enabled').setInputFiles({ name: '上报.ndjson', mimeType: 'text/plain', buffer });
  await expectText(page.getByRole('alert')).toBe('第 2 行，revision：不能小于 1。');
});

test("SQL takes Chinese names, and is refused in Chinese with the engine's text folded away", async () => {
  const page = await visit('/sql');
  async function run(query) {
    await page.getByRole('textbox', { name: 'SQL 查询' }).fill(query);
    await button(page, '运行').click();
  }
  await run('SELECT count() AS 累计 FROM numbers(7)');
  await expectText(page.getByRole('table', { name: '结果' })).toMatch(/累计.* 7$/);
  await run('DELETE FROM task_run');
  await expectText(page.getByRole('alert')).toBe(
    '查询被拒绝 DELETE 是写操作，而这里的数据是只读的，只能运行一条 SELECT。',
  );
  await run('SELECT 累计 FROM task_run');
  await expectText(page.getByRole('alert')).toBe('查询有误 没有名为 累计 的字段。 ClickHouse 的原始报错');
  await page.getByText('ClickHouse 的原始报错').click();
  await expectText(page.getByRole('alert')).toContain('Unknown expression identifier');
});

test('the audit log is searched by the name of a source, and leads to it', async () => {
  const [{ source_id }] = pack.sources;
  await service.ok('PATCH', `/queries/${source_id}`, { schedule_period: 3 });
  const page = await visit('/audit?action=source.change_period');
  await page.getByLabel('关键词').fill('扣篮');
  await page.getByLabel('操作人').fill('管理员令牌');
  await button(page, '查询').click();
  await page.waitForURL(/actor=admin-token/);
  await expectText(page.locator('tbody')).toMatch(
    /^\S+ \S+ 人工调整周期 管理员令牌 篮球集锦 扣篮 调度周期 7 天 → 3 天 /,
  );

  await button(page, '详情').click();
  await page.getByRole('link', { name: '此抓取单元的记录' }).click();
  await expectText(page.getByRole('search')).toContain('此抓取单元的记录 扣篮');
  await page.getByRole('link', { name: '扣篮' }).first().click();
  await page.waitForURL(`/packages/${pack.id}/videos?source=${source_id}&source_type=query`);
  expect(await service.list('/audit-log?action=source.change_period&keyword=绝杀')).toEqual([]);
});

test('the details of audit records have no English and no id', { timeout: 240_000 }, async () => {
  const [dunks, winners, threes] = pack.sources.map(({ source_id }) => `/queries/${source_id}`);
  const confirm = true;
  const { user_id } = await service.ok('POST', '/users', { username: '小李', password: 'password', role: 'operator' });
  const other = await publishedPackage(service, { name: '足球', queries: ['任意球'] });
  await service.ok('PATCH', pack.path, {
    owner_user_id: user_id,
    rules: { business_rules: { year: { enabled: true } } },
  });
  await service.ok('POST', `${dunks}/copy`, { package_id: other.id });
  await service.ok('PATCH', winners, { query_text: '压哨绝杀' });
  await service.ok('POST', `${pack.path}/publish`, { confirm });
  await service.ok('PATCH', dunks, { status: 'paused' });
  await service.ok('DELETE', `${threes}?confirm=true`);
  await service.ok('POST', `${pack.path}/versions/1/restore`, { confirm });
  await service.ok('POST', `${pack.path}/draft/discard`, { confirm });
  await service.ok('POST', `${other.path}/pause`, { confirm });
  await service.ok('DELETE', `${other.path}?confirm=true`);
  await service.ok('PATCH', '/platforms/youtube', { daily_task_budget: 100 });
  await service.ok('POST', '/tokens', { name: '爬虫甲', role: 'worker' });
  await service.ok('POST', '/sql/saved-queries', { name: '周报', query: 'SELECT 1' });
  await service.call('POST', '/sql', { query: 'SELECT 累计' });
  const lines = ndjson([report({ ...pack.sources[0], source_id: '不存在', run_id: '某次' }, service.clock.now())]);
  await service.ok('POST', '/backfills?dry_run=true', lines);
  const { batch_id } = await service.ok('POST', '/backfills?reason=补齐', lines);
  await service.sync();
  const held_ids = (await service.list('/unassigned-queue')).map(({ held_id }) => held_id);
  await service.ok('POST', '/unassigned-queue:assign', { held_ids, source_id: pack.sources[0].source_id });
  await service.ok('POST', `/backfills/${batch_id}/undo`, { confirm, reason: '弄错了' });

  const page = await visit('/audit');
  const texts = [await page.locator('tbody').innerText()];
  for (const details of await button(page, '详情').all()) {
    await details.click();
    texts.push(await page.getByRole('dialog').innerText());
    await button(page.getByRole('dialog'), '关闭').click();
  }
  expect(texts.length).toBeGreaterThan(30);
  expect(texts.join()).toMatch(/关联用户\s+–\s+小李/);
  expect(texts.join()).toMatch(/复制自\s+扣篮/);
  expect(texts.join()).toContain('没有名为 累计 的字段。');
  // The test packages' owner and description, and the admin's name.
  expect([...new Set(texts.flatMap(englishIn))].sort()).toEqual(['admin', 'ops', 'test']);
});
