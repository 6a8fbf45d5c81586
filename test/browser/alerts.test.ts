import { beforeAll, expect, test } from 'vitest';
import { DAY } from '../../core/clock.ts';
import { expectText, settled, useBrowser } from '../support/browser.ts';
import { visitAll } from '../support/every-page.ts';
import { useMailServer } from '../support/mail.ts';
import { publishedPackage } from '../support/packages.ts';
import { PASSWORD, signedInUser } from '../support/people.ts';
import { candidates, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const mailbox = useMailServer();
const service = useService({ config: { mail: mailbox.settings } });
const browser = useBrowser(service);
const BOSS = { username: 'boss', password: PASSWORD };
let tennis;

beforeAll(async () => {
  await service.ok('POST', '/users', { ...BOSS, role: 'viewer' });
  tennis = await publishedPackage(service, { name: 'Tennis', queries: ['tennis'] });
  const runs = [1, 8, 15].map((daysAgo) => {
    const [at, first, ingested] = [service.clock.now() - daysAgo * DAY, daysAgo * 100, daysAgo === 1 ? 2 : 80];
    const listed = [...candidates(first, ingested, 4, at), ...candidates(first + ingested, 100 - ingested, 1, at)];
    return report(tennis.sources[0], at, { candidates: listed });
  });
  await send(service, ...runs);
});

const button = (scope, name) => scope.getByRole('button', { name, exact: true });

test('a viewer subscribes to a digest, previews and tests it, and follows its cause to Explain', async () => {
  mailbox.refusals.set('gone@example.test', 550);
  const page = await browser.open({ as: BOSS });
  const dialog = page.getByRole('dialog');
  await page.goto('/inbox');
  await page.getByRole('link', { name: 'Digests and alerts' }).click();
  await page.getByRole('link', { name: 'New digest' }).click();
  await dialog.getByLabel('Package to include').selectOption('Tennis');
  await dialog.getByLabel('E-mail addresses').fill('boss@elsewhere.test');
  await button(dialog, 'Preview').click();
  await expectText(dialog).toContain('Ingested videos fell by 78, from 80 to 2.');
  await button(dialog, 'Create').click();
  await expectText(dialog).toContain('No admin has allowed e-mail to boss@elsewhere.test.');
  await dialog.getByLabel('E-mail addresses').fill('boss@example.test, gone@example.test');
  await button(dialog, 'Create').click();

  const item = page.getByRole('listitem', { name: 'Weekly digest' });
  await expectText(item).toContain('Digest, every Monday at 09:00 · Package: Tennis');
  await button(item, 'Send a test now').click();
  await expectText(item).toContain('SMTP 550 Refused');
  await expectText(item).toContain('Delivered');
  expect(mailbox.received).toMatchObject([{ subject: '[crawlbook] Weekly digest (test)' }]);
  await button(item, 'Pause').click();
  await expectText(item).toContain('Paused');

  await page.goto('/inbox');
  await page.getByRole('link', { name: /^Tennis: The rule “Quality” passed 2%/ }).click();
  await page.waitForURL(`/explain?from=2026-03-03&to=2026-03-09&*&package_id=${tennis.id}`);
});

test('an alert takes its measure and filters from Explore, and all of it fits a phone in Chinese', async () => {
  const page = await browser.open({ as: BOSS, width: 390, locale: 'zh-CN' });
  const dialog = page.getByRole('dialog');
  const path = `/alerts?new=alert&measure=ingest_rate&package_id=${tennis.id}&platform=youtube`;
  await page.goto(`/explore?measure=ingest_rate&package_id=${tennis.id}&platform=youtube`);
  expect(await page.getByRole('link', { name: '设置告警' }).getAttribute('href')).toBe(path);
  expect(await visitAll(page, [path], [path])).toEqual([]);
  await dialog.getByLabel('触发条件').selectOption('below');
  await dialog.getByLabel('阈值（%）').fill('7');
  await button(dialog, '创建').click();
  const item = page.getByRole('listitem', { name: '单日入库率低于 7%' });
  await expectText(item).toContain('告警中');
  await expectText(item).toContain('策略包：Tennis · 平台：YouTube');
  expect(await visitAll(page, ['/alerts', '/inbox'], ['/alerts', '/inbox'])).toEqual([]);
  await expectText(page.getByRole('main')).toContain('2026-03-09 的入库率为 2%。');

  await page.goto('/alerts');
  await button(item, '编辑').click();
  await settled(page);
  expect(await dialog.getByLabel('阈值（%）').inputValue()).toBe('7');
  await button(dialog, '移除 平台 YouTube').click();
  await button(dialog, '保存').click();
  await dialog.waitFor({ state: 'detached' });
  expect((await service.list('/subscriptions')).at(-1).rule).toEqual({
    ...{ type: 'below', measure: 'ingest_rate', period: 'day', threshold: 0.07 },
    filters: { package_id: [tennis.id] },
  });
  await button(item, '删除').click();
  await button(page.getByRole('dialog'), '删除').click();
  await item.waitFor({ state: 'detached' });
});

test('an analyst goes from a saved query to an alert and a digest, and reads its rows as text', async () => {
  const ann = await signedInUser(service, 'ann', 'analyst');
  const query = `SELECT '<b>x</b>' AS label, sum(candidate_count) AS fetched FROM task_run
    WHERE business_day BETWEEN {from: Date} AND {to: Date}`;
  const { saved_query_id } = (await ann.call('POST', '/sql/saved-queries', { name: 'Fetched', query })).body;
  const page = await browser.open({ as: { username: 'ann', password: PASSWORD } });
  const dialog = page.getByRole('dialog');
  await page.goto(`/sql?saved=${saved_query_id}`);
  const digestPath = await page.getByRole('link', { name: 'Put in a new digest' }).getAttribute('href');
  await page.getByRole('link', { name: 'Alert me' }).click();
  await dialog.getByLabel('Fires when it').selectOption('query_above');
  await expect.poll(() => dialog.getByLabel('Column', { exact: true }).inputValue()).toBe('fetched');
  await dialog.getByLabel('Threshold').fill('99');
  await button(dialog, 'Preview').click();
  await expectText(dialog.getByRole('table')).toBe('label fetched <b>x</b> 100');
  await button(dialog, 'Create').click();
  const item = page.getByRole('listitem', { name: 'fetched of “Fetched” above 99' });
  await expectText(item).toContain('the highest fetched is 100');

  await page.goto(digestPath);
  await button(dialog, 'Preview').click();
  await expectText(dialog.getByRole('table', { name: 'Fetched' })).toContain('<b>x</b> 100');
  await button(dialog, 'Create').click();
  await expectText(page.getByRole('listitem', { name: 'Weekly digest' })).toContain('Saved queries: Fetched');
});
