import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { notify } from '../../people/notifications/inbox.ts';
import { ADMIN, createAdmin, expectText, expectToast, settled, useBrowser } from '../support/browser.ts';
import { startProvider } from '../support/company.ts';
import { keyOf, reportVideos } from '../support/media.ts';
import { draftPackage, publishedPackage } from '../support/packages.ts';
import { PASSWORD } from '../support/people.ts';
import { IMAGE_BYTES } from '../support/platforms/index.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

const company = await startProvider();
const companySettings = company.settingsFor('http://127.0.0.1');
const service = useService({ config: { company: companySettings } });
const browser = useBrowser(service);

beforeAll(() => createAdmin(service));
afterAll(() => company.stop());

async function visit(path, options) {
  const page = await browser.open({ as: ADMIN, ...options });
  await page.goto(path);
  await settled(page);
  return page;
}

const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const dialog = (page) => page.getByRole('dialog');
const rowOf = (page, text) => page.getByRole('row').filter({ hasText: text });
const signInStatus = async (username, password) =>
  (await service.as().call('POST', '/session', { username, password })).status;

async function submit(page, verb) {
  await button(dialog(page), verb).click();
  await dialog(page).waitFor({ state: 'detached' });
}

async function addUser(username, role) {
  const { user_id } = await service.ok('POST', '/users', { username, role, password: PASSWORD });
  return { user_id, as: { username, password: PASSWORD } };
}

test.each([
  ['viewer', 'Overview Explore Boards Library Sources Trace Platforms', '/sql'],
  ['analyst', 'Overview Explore Boards Library Sources Trace SQL Platforms', '/audit'],
  ['operator', 'Overview Explore Boards Library Sources Runs Trace Platforms Audit', '/admin/tokens'],
  ['engineer', 'Overview Explore Boards Library Sources Runs Trace SQL Platforms Engineering Audit', '/packages/new'],
  ['worker', '', '/inbox'],
])('the %s role is offered only its own pages', async (role, links, forbidden) => {
  const { token } = await service.ok('POST', '/tokens', { name: `a ${role}`, role });
  const page = await visit(forbidden, { as: undefined, extraHTTPHeaders: { authorization: `Bearer ${token}` } });
  await expectText(page.getByRole('heading', { level: 1 })).toBe('This page is not for your role');
  expect((await page.getByLabel('Main navigation').getByRole('link').allInnerTexts()).join(' ')).toBe(links);
});

test('an admin creates a user, changes the role, resets the password and disables them', async () => {
  const page = await visit('/admin');
  await expectText(page.getByLabel('Main navigation')).toBe(
    'Overview Explore Boards Library Sources Runs Trace SQL Platforms Engineering Audit Administration',
  );
  await button(page, 'New user').click();
  await page.getByLabel('Username').fill('ADMIN');
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('radio', { name: /^Analyst Reads, runs read-only SQL/ }).check();
  await button(page, 'Create').click();
  await expectText(dialog(page).getByRole('alert')).toBe('There is already a user of this name.');
  await page.getByLabel('Username').fill('mei');
  await submit(page, 'Create');
  const mei = rowOf(page, 'mei');
  await expectText(mei).toContain('mei Analyst Enabled Password Never');

  await button(mei, 'Change role').click();
  await page.getByRole('radio', { name: /^Operator/ }).check();
  await submit(page, 'Save');
  await expectText(mei).toContain('Operator');

  await button(mei, 'Reset password').click();
  await page.getByLabel('New password').fill('another password');
  await submit(page, 'Reset password');
  expect(await signInStatus('mei', 'another password')).toBe(200);

  await button(mei, 'Disable').click();
  await submit(page, 'Disable');
  await expectText(mei).toContain('Disabled');

  await button(rowOf(page, 'You'), 'Disable').click();
  await submit(page, 'Disable');
  await expectToast(page, 'This is the last enabled admin.');
});

test('a user changes their own password from the menu, and makes and revokes a token there', async () => {
  const page = await visit('/inbox', { as: (await addUser('lin', 'viewer')).as });
  await button(page, 'User menu').click();
  expect(await page.getByRole('menuitem', { name: 'API reference' }).getAttribute('href')).toBe('/api/docs');
  await page.getByRole('menuitem', { name: 'Change password' }).click();
  await page.getByLabel('Current password').fill('not my password');
  await page.getByLabel('New password').fill('a newer password');
  await page.getByLabel('Repeat the password').fill('a newer password');
  await button(page, 'Change password').click();
  await page.getByText('The current password is wrong.').waitFor();
  await page.getByLabel('Current password').fill(PASSWORD);
  await button(page, 'Change password').click();
  await expectToast(page, 'Your password is changed');
  expect(await signInStatus('lin', 'a newer password')).toBe(200);

  await button(page, 'New token').click();
  await page.getByLabel('Name', { exact: true }).fill('Superset');
  await button(page, 'Create').click();
  const authorization = `Bearer ${await dialog(page).getByLabel('Token', { exact: true }).inputValue()}`;
  await submit(page, 'Done');
  const use = () => service.as().call('GET', '/session', undefined, { authorization });
  expect((await use()).body).toMatchObject({ name: 'lin', role: 'viewer' });
  await button(rowOf(page, 'Superset'), 'Revoke').click();
  await submit(page, 'Revoke');
  await page.getByText('No tokens yet.').waitFor();
  expect((await use()).status).toBe(401);
});

test('a token is shown once, copied, seen in use and revoked', async () => {
  const page = await visit('/admin/tokens', { permissions: ['clipboard-read', 'clipboard-write'] });
  await button(page, 'New token').click();
  await page.getByLabel('Name', { exact: true }).fill('crawler-1');
  await button(page, 'Create').click();
  await button(page, 'Copy').click();
  await page.getByText('Copied').waitFor();
  const token = await page.evaluate(() => navigator.clipboard.readText());
  await submit(page, 'Done');
  expect(await page.content()).not.toContain(token);

  const use = () => service.as().call('GET', '/session', undefined, { authorization: `Bearer ${token}` });
  expect((await use()).body).toMatchObject({ name: 'crawler-1', role: 'worker' });
  await expectText(rowOf(page, 'crawler-1')).toMatch(/^crawler-1 Worker 2026-03-10/);
  await button(rowOf(page, 'crawler-1'), 'Revoke').click();
  await submit(page, 'Revoke');
  await rowOf(page, 'crawler-1').waitFor({ state: 'detached' });
  expect((await use()).status).toBe(401);
  await page.getByRole('link', { name: 'Revoked' }).click();
  await rowOf(page, 'crawler-1').waitFor();
});

test('a webhook is added, tested, edited and deleted', async () => {
  const statuses = [200, 500];
  const paths = [];
  const receiver = createServer((request, response) => {
    paths.push(request.url);
    response.writeHead(statuses.shift()).end();
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void receiver.close());
  await once(receiver, 'listening');

  const page = await visit('/admin/webhooks');
  await button(page, 'New webhook').click();
  await page.getByLabel('Name', { exact: true }).fill('On call');
  await page.getByLabel('URL').fill(`http://127.0.0.1:${receiver.address().port}/private-path`);
  await button(page, 'Create').click();
  await button(page, 'Done').waitFor();
  expect(await page.getByLabel('Signing secret').inputValue()).toMatch(/^whsec_/);
  await submit(page, 'Done');
  await button(page, 'Send a test').click();
  await expectToast(page, 'The test message was delivered');

  await button(page, 'Edit').click();
  await page.getByLabel('Account paused').uncheck();
  await submit(page, 'Save');
  await expectText(rowOf(page, 'On call')).toContain('Package needs attention · Data quality alert');
  await button(page, 'Send a test').click();
  await expectToast(page, 'The test message was not delivered');
  expect(paths).toEqual(['/private-path', '/private-path']);

  await button(page, 'Deliveries').click();
  await expectText(page.getByRole('table', { name: 'Deliveries to On call' })).toMatch(
    /Failed 1 HTTP 500.*Delivered 1 HTTP 200/,
  );
  await button(page, 'Delete').click();
  await submit(page, 'Delete');
  await page.getByText('No webhooks yet.').waitFor();
});

test('an operator sets a budget, ends a cool-down, freezes a ladder and reverts a span of Singapore time', async () => {
  const { lease, deliver, yielding, failure } = schedulingOf(service);
  const pack = await publishedPackage(service, { queries: ['slowed down', 'rate limited'] });
  const tasks = await lease();
  const [slowed, limited] = pack.sources.map(({ source_id }) => tasks.find((task) => task.source_id === source_id));
  await deliver(yielding(slowed, 0), failure(limited, { error_code: 'RATE_LIMITED' }));

  const page = await visit('/platforms', { as: (await addUser('ops', 'operator')).as });
  const youtube = page.getByRole('region', { name: 'YouTube' });
  await button(youtube, 'Set budget').click();
  await page.getByLabel('Tasks a day').fill('5');
  await submit(page, 'Save');
  await expectText(youtube).toContain('2 of a daily budget of 5 Budget left 3');
  await button(youtube, 'Freeze ladder').click();
  await submit(page, 'Freeze ladder');
  await expectText(youtube).toContain('Frozen since 2026-03-10 12:00');
  await button(youtube, 'End cool-down').click();
  await submit(page, 'End cool-down');
  await expectText(youtube).toContain('Cool-down None');

  const period = async () => (await service.list(`${pack.path}/queries?keyword=slowed`))[0].schedule_period;
  await page.getByLabel('From (Singapore time)').fill('2026-03-10T11:00');
  await page.getByLabel('To (Singapore time)').fill('2026-03-10T11:59');
  await button(page, 'Dry run').click();
  await page.getByText('No automatic change in this span').waitFor();
  await page.getByLabel('To (Singapore time)').fill('2026-03-10T12:00');
  expect(await button(page, 'Revert').count()).toBe(0);
  await button(page, 'Dry run').click();
  await expectText(rowOf(page, 'slowed down')).toContain('YouTube 14 days 7 days');
  expect(await period()).toBe(14);
  await button(page, 'Revert').click();
  await submit(page, 'Revert');
  await expectToast(page, 'Reverted 1 source');
  expect(await period()).toBe(7);

  const reader = await visit('/platforms', { as: (await addUser('reader', 'viewer')).as });
  await expectText(reader.getByRole('region', { name: 'YouTube' })).toContain('Budget left 3');
  // A chart's bars are buttons too, without text.
  expect(await reader.getByRole('main').getByRole('button').filter({ hasText: /\S/ }).count()).toBe(0);
});

test('the inbox words its notifications, counts the unread and leads to the package', async () => {
  const { user_id, as } = await addUser('owner', 'admin');
  const owned = { name: 'Curling', owner: 'owner', owner_user_id: user_id, description: 'A test' };
  const { package_id } = await service.ok('POST', '/strategy-packages', owned);
  const other = await draftPackage(service, 'Tennis');
  const raise = (kind, package_id, data) =>
    notify(service.context.db, { kind, package_id, data, at: service.clock.now() });
  await raise('account_paused', other.id, { source_id: 'a', account_name: '<b>Court</b>', error_code: 'NOT_FOUND' });
  await raise('quality_alert', null, { count: 3, reason_code: 'COUNTS_GROW', run_id: 'r-1' });
  await raise('package_needs_attention', package_id, { reasons: ['TASKS_FAILING'] });

  const page = await visit('/inbox', { as });
  const item = (text) => page.getByRole('main').getByRole('listitem').filter({ hasText: text });
  await page.getByRole('link', { name: 'Inbox, 3 unread' }).waitFor();
  await expectText(item('Account paused')).toContain('<b>Court</b> failed 3 tasks in a row (Not found)');
  await expectText(item('Data quality alert')).toContain('3 reports were held back: Counts grow');
  await button(item('Account paused'), 'Mark as read').click();
  await page.getByRole('link', { name: 'Inbox, 2 unread' }).waitFor();

  await page.getByRole('link', { name: 'Mine', exact: true }).click();
  await item('Account paused').waitFor({ state: 'detached' });
  await button(page, '中文').click();
  await page.getByRole('link', { name: '策略包需关注 · Curling' }).click();
  await page.waitForURL(`/packages/${package_id}`);
  await page.getByRole('link', { name: '收件箱，1 条未读' }).click();
  await button(page, '全部标为已读').click();
  await page.getByRole('link', { name: '收件箱', exact: true }).waitFor();
});

test('reports lost from Kafka show on the monitoring panel, which leads to the inbox', async () => {
  await draftPackage(service, 'Rowing');
  const page = await visit('/');
  const notice = page.getByRole('region', { name: 'Monitoring' }).getByRole('status').filter({ hasText: 'Kafka' });
  expect(await notice.count()).toBe(0);

  const at = service.clock.now();
  await service.context.db.query({
    text: `INSERT INTO log_gap (topic, reader, partition, cause, first_offset, last_offset, found_at)
     VALUES ('reports', 'warehouse', 2, 'EXPIRED', 40, 57, $1), ('reports', 'scheduler', 2, 'REPLACED', 58, NULL, $1)`,
    values: [at],
  });
  const gap = {
    partition: 2,
    cause: 'EXPIRED',
    first_offset: 40,
    last_offset: 57,
    last_message_at: '2026-03-09T02:00:00.000Z',
  };
  const data = { topic: 'reports', reader: 'warehouse', count: 18, gaps: [gap] };
  await notify(service.context.db, { kind: 'reports_lost', package_id: null, data, at });

  await page.reload();
  await expectText(notice).toMatch(/2 gaps .* missed 18 reports/);
  await notice.getByRole('link').click();
  await expectText(page.getByRole('listitem').filter({ hasText: 'Reports lost from Kafka' })).toMatch(
    /deleted 18 reports before the warehouse read them.* 2: 40–57 .* sent at 2026-03-09 10:00/,
  );
});

test('the audit log is filtered in the URL, shows before and after, and marks a deleted package', async () => {
  const pack = await publishedPackage(service, { name: 'Short-lived', queries: ['gone'] });
  await service.ok('POST', `${pack.path}/pause`, { confirm: true });
  await service.ok('DELETE', `${pack.path}?confirm=true`);

  const page = await visit('/audit');
  await page.getByLabel('Keyword').fill('short-LIVED');
  await page.getByLabel('Action', { exact: true }).selectOption('package.pause');
  await page.waitForURL('/audit?keyword=short-LIVED&action=package.pause');
  await page.reload();
  await expectText(page.locator('tbody')).toMatch(
    /^\S+ \S+ Paused a package admin-token Short-lived Deleted Status Pending → Paused Details$/,
  );

  await button(page, '中文').click();
  await button(page, '详情').click();
  await expectText(dialog(page).getByRole('table')).toBe('字段 变更前 变更后 状态 待启动 已暂停');
  await page.getByRole('link', { name: '此策略包的记录' }).click();
  await page.waitForURL(`/audit?package_id=${pack.id}`);
  await button(rowOf(page, '新增抓取单元'), '详情').click();
  await expectText(dialog(page)).toMatch(/文件 SHA-256 [0-9a-f]{64} 行号 2 /);
});

test('an outside thumbnail is asked for, and gets past the policy, only while an admin allows it', async () => {
  // Another host to the browser, though on loopback.
  const thumbnail_url = `https://localhost:${new URL(service.url).port}/1.png`;
  await reportVideos(service, 1, [{ thumbnail_url, media_ref: '/elsewhere/1.mp4' }]);
  const admin = await visit('/admin/media');
  // A tab that may ask another host, for which the test answers.
  const reader = await admin.context().newPage();
  const asked = [];
  await reader.route(thumbnail_url, (route) => {
    asked.push([route.request().url(), route.request().headers().referer]);
    return route.fulfill({ body: IMAGE_BYTES, contentType: 'image/png' });
  });
  async function expectThumbnail({ shown, loads }) {
    await reader.goto(`/library/${keyOf(1)}`);
    await reader.getByText('The server has no media store').waitFor();
    const load = (src) =>
      Object.assign(new Image(), { src, referrerPolicy: 'no-referrer' })
        .decode()
        .then(
          () => true,
          () => false,
        );
    await expect.poll(() => reader.locator('main img').count()).toBe(shown);
    expect(await reader.evaluate(load, thumbnail_url)).toBe(loads);
  }
  const untilReloaded = (act) => Promise.all([admin.waitForEvent('load'), act()]);

  await expectThumbnail({ shown: 0, loads: false });
  expect(asked).toEqual([]);
  await button(admin, 'Allow').click();
  await untilReloaded(() => submit(admin, 'Allow'));
  await button(admin, 'Forbid').waitFor();
  await expectThumbnail({ shown: 1, loads: true });
  expect(asked[0]).toEqual([thumbnail_url, undefined]);

  await untilReloaded(() => button(admin, 'Forbid').click());
  await button(admin, 'Allow').waitFor();
  await expectThumbnail({ shown: 0, loads: false });
});

test('somebody signs in through the company, and is told why when they cannot', async () => {
  // The service's port is known only now.
  companySettings.publicUrl = service.url;
  company.serve(service.url);
  const page = await browser.open({ otherOrigin: company.issuer });
  const signIn = page.getByRole('link', { name: 'Sign in with your company account' });

  company.person = { sub: 'wenjing', preferred_username: 'Wenjing', groups: ['sales'] };
  await page.goto('/admin');
  await signIn.click();
  await page.getByText('Your company account has no role here.').waitFor();

  company.person.groups = ['CN=Crawl Admins,DC=test'];
  await signIn.click();
  await expectText(rowOf(page, 'Wenjing')).toMatch(
    /^Wenjing You Admin Enabled Company account Personal tokens until .* Disable$/,
  );
  expect(await button(rowOf(page, 'Wenjing'), 'Change role').count()).toBe(0);
});
