import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { claimDue, deliver } from '../../people/notifications/outbox.ts';
import { checkDue } from '../../warehouse/subscriptions/check-due.ts';
import { useMailServer } from '../support/mail.ts';
import { publishedPackage } from '../support/packages.ts';
import { PASSWORD, sessionOf, signedInUser } from '../support/people.ts';
import { candidates, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const mailbox = useMailServer();
// The service's own delivery is off, so that each test decides when the outbox is worked. It starts on a Tuesday.
const config = { webhooks: 'off', mail: mailbox.settings };
const service = useService({ config });
const { clock } = service;
const settings = { mail: mailbox.settings, publicUrl: 'https://crawlbook.test' };

const posted = [];
const receiver = createServer(async (request, response) => {
  const body = await json(request);
  // The review of packages runs on a real timer, and may find these collapsed at any moment.
  if (body.type !== 'package_needs_attention') posted.push({ path: request.url, body });
  response.end('{"code":0}');
});
const addWebhook = (path, fields) =>
  service.ok('POST', '/webhooks', {
    name: path,
    format: 'generic',
    url: `http://127.0.0.1:${receiver.address().port}${path}`,
    ...fields,
  });

let boss;
let tennis;
let nextVideo = 1;

/** A run of yesterday, or of `daysAgo`, that fetched 100 videos. A rule rejected all but `ingested`. */
function run(pack, ingested, daysAgo = 1) {
  const at = clock.now().getTime() - daysAgo * DAY;
  const first = (nextVideo += 100);
  const listed = [...candidates(first, ingested, 4, at), ...candidates(first + ingested, 100 - ingested, 1, at)];
  return report(pack.sources[0], at, { candidates: listed });
}

async function asBoss(method, path, body) {
  const reply = await boss.call(method, path, body);
  expect(reply.status, JSON.stringify(reply.body)).toBeLessThan(300);
  return reply.body;
}
async function subscribe(rule, fields) {
  const { subscription_id } = await asBoss('POST', '/subscriptions', { name: 'Mine', rule, ...fields });
  const read = async () =>
    (await service.list('/subscriptions')).find((item) => item.subscription_id === subscription_id);
  return { path: `/subscriptions/${subscription_id}`, read };
}
const told = async () => (await boss.get('/inbox?unread=true')).items.map(({ data }) => data).reverse();

/** Two servers look at once for what is due, and then for what to send. */
async function work(signal = new AbortController().signal) {
  const { context } = service;
  await Promise.all([checkDue(context, signal), checkDue(context, signal)]);
  async function drain() {
    for (let claims; (claims = await claimDue(context.db, clock.now(), [])).length > 0;)
      await Promise.all(claims.map((claim) => deliver(context.db, clock, settings, claim)));
  }
  await Promise.all([drain(), drain()]);
}
const signIn = async () =>
  (boss = sessionOf(service, await service.as().call('POST', '/session', { username: 'boss', password: PASSWORD })));

/** Today's runs arrive, and then it is noon tomorrow. */
async function passDay(...reports) {
  if (reports.length > 0) await send(service, ...reports);
  clock.advance(DAY);
  await service.sync();
  await work();
}

beforeAll(async () => {
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  boss = await signedInUser(service, 'boss', 'viewer');
  tennis = await publishedPackage(service, { name: 'Tennis <b>&', queries: ['tennis'] });
});
afterEach(async () => {
  await signIn();
  for (const { subscription_id } of await service.list('/subscriptions'))
    await service.ok('DELETE', `/subscriptions/${subscription_id}`);
  await asBoss('POST', '/inbox/read', { all: true });
  for (const list of [posted, mailbox.received, mailbox.refused]) list.length = 0;
});
afterAll(() => receiver.close().closeAllConnections());

test("a viewer's digest goes once to the inbox, the chosen webhooks and each address, in each one's language", async () => {
  const released = await addWebhook('/released');
  expect(released.kinds).not.toContain('digest');
  await addWebhook('/not-chosen', { kinds: ['digest'] });
  const chosen = await addWebhook('/chosen', { kinds: ['digest'], language: 'zh' });
  const rule = { type: 'digest', period: 'day' };
  const addresses = ['Boss@partner.test', 'team@example.test'];
  const digest = await subscribe(rule, {
    name: '<i>Ours</i>',
    language: 'en',
    addresses,
    webhook_ids: [chosen.webhook_id],
  });
  await subscribe(rule, { name: '早报', addresses: ['wang@example.test'] });
  expect(await digest.read()).toMatchObject({ next_at: '2026-03-11T09:00:00.000+08:00', last_message: null });

  // The unfinished day's run counts in neither period.
  await send(service, run(tennis, 80), run(tennis, 2, 0));
  clock.set('2026-03-11T08:59:00+08:00');
  await send(service, run(tennis, 50, 0));
  await work();
  expect(await told()).toEqual([]);
  clock.set('2026-03-11T12:00:00+08:00');
  await work();
  await work();

  const [data, ...others] = await told();
  expect(others).toHaveLength(1);
  expect(data).toMatchObject({
    ...{ from: '2026-03-10', to: '2026-03-10', skipped_count: 0, has_sample_data: false },
    figures: { ingested_count: 2, candidate_count: 100, ingest_rate: 0.02 },
    previous: { ingested_count: 80 },
    causes: [{ cause: 'rule', rule_id: 'quality', change: -78 }],
    packages: [{ package_id: tennis.id, has_fallen: true }],
  });
  expect(await service.list('/inbox?kind=digest')).toEqual([]);
  expect(posted).toMatchObject([
    { path: '/chosen', body: { type: 'digest', text: expect.stringContaining('入库量减少 78 条') } },
  ]);

  const mails = Object.fromEntries(mailbox.received.map((mail) => [mail.recipients.join(), mail]));
  expect(mailbox.received).toHaveLength(3);
  const { subject, text, html, messageId } = mails['boss@partner.test'];
  expect(subject).toBe('[crawlbook] Daily digest: <i>Ours</i>');
  expect(text).toContain('Ingested: 2 (before 80, −97.5%)');
  expect(text).toContain(
    '• Tennis <b>&: The rule “Quality” passed 2% of the videos that reached it, against 80% before: −78',
  );
  expect(text).toContain('https://crawlbook.test/explain?from=2026-03-10&to=2026-03-10&compare_from=2026-03-09');
  expect(html).toContain('Tennis &#60;b&#62;&#38;');
  expect(html).not.toMatch(/<i>|Tennis <b>/);
  expect(mails['wang@example.test']).toMatchObject({
    subject: '[crawlbook] 每日简报：早报',
    html: expect.stringContaining('主要原因'),
  });

  const { last_message, next_at } = await digest.read();
  expect(next_at).toBe('2026-03-12T09:00:00.000+08:00');
  expect(last_message.deliveries.map(({ status }) => status)).toEqual(Array(3).fill('delivered'));
  expect(messageId).toBe(
    `<${last_message.deliveries.find(({ address }) => address === 'boss@partner.test').delivery_id}@example.test>`,
  );
  // A later hour does not bring the same day again, and a deleted webhook just drops out.
  await service.ok('DELETE', `/webhooks/${chosen.webhook_id}`);
  expect(await asBoss('PATCH', digest.path, { hour: 20 })).toMatchObject({
    next_at: '2026-03-12T20:00:00.000+08:00',
    webhook_ids: [],
  });
  expect((await service.list('/audit-log?action=subscription.update'))[0]).toMatchObject({
    actor: 'boss',
    before_value: { hour: 9 },
    after_value: { hour: 20 },
  });
});

test('a refusal for now is retried under the same Message-ID, and one for good is not', async () => {
  mailbox.refusals.set('full@example.test', 452).set('gone@example.test', 550);
  const rule = { type: 'above', measure: 'run_count', period: 'week', threshold: 0 };
  const alert = await subscribe(rule, { addresses: ['full@example.test', 'gone@example.test'] });
  const deliveries = async () => (await alert.read()).last_message.deliveries;
  await vi.waitFor(async () => {
    await work();
    expect(await deliveries()).toMatchObject([
      { address: 'full@example.test', status: 'pending', error: 'SMTP 452 Refused' },
      { address: 'gone@example.test', status: 'failed', error: 'SMTP 550 Refused', next_attempt_at: null },
    ]);
  }, 60_000);
  mailbox.refusals.clear();
  const { password } = mailbox;
  mailbox.password = 'changed';
  clock.advance(MINUTE);
  await work();
  expect((await deliveries())[0]).toMatchObject({ status: 'pending', error: 'The mail server refused the sign-in' });
  mailbox.password = password;
  clock.advance(HOUR);
  await work();
  expect(await deliveries()).toMatchObject([{ status: 'delivered', attempts: 3 }, { attempts: 1 }]);
  const first = mailbox.refused.find(({ recipients }) => recipients[0] === 'full@example.test');
  expect(mailbox.received.map(({ messageId }) => messageId)).toEqual([first.messageId]);
});

test('a fall fires once, stays through days that cannot be judged, and says when it recovers', async () => {
  const golf = await publishedPackage(service, { name: 'Golf', queries: ['golf'] });
  await send(service, run(golf, 60, 7), run(golf, 80, 14), run(golf, 70, 21));
  const filters = { package_id: [golf.id] };
  const fall = await subscribe({ type: 'fall', measure: 'ingested_count', period: 'day', filters }, { name: 'fall' });
  const passed = await subscribe(
    { type: 'fall', measure: 'business_pass_count', period: 'day', filters },
    { name: 'passed' },
  );
  await work();
  expect((await fall.read()).reading.verdict).toBe('no_history');
  const news = async () => (await told()).map(({ name, state, value }) => [name, state, value]).sort();

  await passDay(run(golf, 5, 0));
  const fired = [
    ['fall', 'firing', 5],
    ['passed', 'firing', 5],
  ];
  expect(await news()).toEqual(fired);
  expect((await told()).find(({ name }) => name === 'fall')).toMatchObject({
    usual: 70,
    causes: [{ rule_id: 'quality', change: -55 }],
  });
  await passDay(report(golf.sources[0], clock.now(), { counts: { candidate_count: 100, asset_write_count: 3 } }));
  expect(await news()).toEqual(fired);
  expect(await passed.read()).toMatchObject({
    reading: { verdict: 'not_reported' },
    episode: { since: '2026-03-11', usual: 70 },
  });
  await passDay(run(golf, 36, 0));
  expect((await news()).filter(([, state]) => state === 'recovered')).toEqual([
    ['fall', 'recovered', 36],
    ['passed', 'recovered', 36],
  ]);

  await service.ok('POST', `${golf.path}/pause`, { confirm: true });
  await service.ok('DELETE', `${golf.path}?confirm=true`);
  await passDay();
  expect(await fall.read()).toMatchObject({ status: 'packages_deleted', next_at: null });
  expect(await told()).toHaveLength(4);
});

test('nothing is judged during a rebuild or while the warehouse is behind, and downtime brings one digest', async () => {
  const rule = { type: 'below', measure: 'ingested_count', period: 'day', threshold: 10 };
  await subscribe({ type: 'digest', period: 'day' });

  // With no reader for the warehouse, yesterday is sealed at zero while its report waits in the log.
  config.roles = ['api'];
  await service.restart();
  const receive = () => service.ok('POST', '/worker/reports', JSON.stringify(run(tennis, 40)));
  await receive();
  const alert = await subscribe({ ...rule, filters: { package_id: [tennis.id] } });
  await expect(work(AbortSignal.timeout(300))).rejects.toThrow();
  expect(await alert.read()).toMatchObject({ is_waiting: true, checked_at: null });

  await service.ok('POST', '/system/rebuild', { confirm: true });
  const preview = await boss.call('POST', '/subscriptions:preview', { name: 'n', rule });
  const fruitless = { filter: { max_ingested_count: 0 }, changes: { status: 'paused' }, dry_run: true };
  const byYield = [
    await service.call('POST', '/sources:bulk-update', fruitless),
    await service.call('GET', '/strategy-packages?max_ingested_count=0'),
  ];
  for (const { body } of [preview, ...byYield]) expect(body.error.code).toBe('FIGURES_REBUILDING');
  await checkDue({ ...service.context, log: { waitForReader: async () => {} } }, new AbortController().signal);
  expect(await alert.read()).toMatchObject({ is_waiting: true, checked_at: null });

  clock.advance(3 * DAY);
  await receive();
  delete config.roles;
  await service.restart();
  await signIn();
  await service.sync();
  await work();
  expect(await told()).toMatchObject([{ to: '2026-03-17', figures: { ingested_count: 40 }, skipped_count: 2 }]);
  expect(await alert.read()).toMatchObject({ reading: { verdict: 'not_met', value: 40 }, is_waiting: false });
});

test('users reach only their own subscriptions, allowed addresses and opened webhooks', async () => {
  const rule = { type: 'digest', period: 'week', weekday: 7 };
  const codeOf = async (fields) =>
    (await boss.call('POST', '/subscriptions', { name: 'n', rule, ...fields })).body.error.code;
  const other = await signedInUser(service, 'other', 'operator');
  expect(await codeOf({ addresses: ['someone@partner.test'] })).toBe('ADDRESS_NOT_ALLOWED');
  expect(await codeOf({ addresses: ['a@example.test\r\nBcc: b@example.test'] })).toBe('INVALID_REQUEST');
  expect(await codeOf({ webhook_ids: [(await addWebhook('/alerts', { kinds: ['alert'] })).webhook_id] })).toBe(
    'WEBHOOK_NOT_OFFERED',
  );
  expect(await codeOf({ rule: { ...rule, filters: { package_id: ['none'] } } })).toBe('PACKAGE_NOT_FOUND');
  expect(await codeOf({ owner_user_id: other.user_id })).toBe('FORBIDDEN');
  expect(JSON.stringify(await boss.get('/subscriptions/destinations'))).not.toMatch(/smtp|partner|127/);

  const digest = await subscribe(rule);
  expect((await other.get('/subscriptions')).items).toEqual([]);
  expect((await other.call('DELETE', digest.path)).status).toBe(404);

  for (let count = 0; count < 10; count++) await asBoss('POST', `${digest.path}/test`);
  expect((await boss.call('POST', `${digest.path}/test`)).body.error.code).toBe('TOO_MANY_TESTS');
  const next_at = '2026-03-22T09:00:00.000+08:00';
  expect(await digest.read()).toMatchObject({ last_message: { is_test: true }, checked_at: null, next_at });
  expect(await asBoss('PATCH', digest.path, { is_paused: true })).toMatchObject({ status: 'paused', next_at: null });
  expect(await asBoss('PATCH', digest.path, { is_paused: false })).toMatchObject({ status: 'active', next_at });

  await service.ok('PATCH', `/users/${boss.user_id}`, { is_disabled: true });
  clock.advance(4 * DAY);
  await passDay();
  expect(await digest.read()).toMatchObject({ status: 'owner_disabled', checked_at: null });
  await service.ok('PATCH', `/users/${boss.user_id}`, { is_disabled: false });
  await work();
  expect(await digest.read()).toMatchObject({ checked_through: '2026-03-21' });
});

test("a digest in a chat keeps users' text as text and marks samples, and leaves with the demo", async () => {
  const name = '<!channel> *a* <at user_id="all">';
  const sample = await publishedPackage(service, { name: `Sample ${name}`, queries: ['sample'] });
  await send(service, run(sample, 5, 0));
  await service.context.db.query(sql`UPDATE strategy_package SET is_sample = true WHERE package_id = ${sample.id}`);
  const webhook_ids = [];
  for (const format of ['slack', 'feishu'])
    webhook_ids.push((await addWebhook(`/${format}`, { format, kinds: ['digest'], language: 'en' })).webhook_id);
  const rule = { type: 'digest', period: 'day' };
  await subscribe(rule, { name, webhook_ids });
  await subscribe({ ...rule, filters: { package_id: [tennis.id] } }, { name: 'Real' });
  await passDay();

  const title = '[crawlbook] Daily digest (with sample data)';
  const { '/slack': slack, '/feishu': feishu } = Object.fromEntries(posted.map(({ path, body }) => [path, body]));
  const escaped = '&lt;!channel&gt; *a* &lt;at user_id="all"&gt;';
  const plain = slack.blocks.slice(0, -1).map(({ text }) => text);
  expect(slack.text).toBe(title);
  expect(plain.filter(({ type }) => type !== 'plain_text')).toEqual([]);
  expect(plain.map(({ text }) => text)).toEqual(
    expect.arrayContaining([title, escaped, expect.stringContaining(`Sample ${escaped} (sample)`)]),
  );
  expect(slack.blocks.at(-1).text.text).toMatch(/^<https:\/\/crawlbook\.test\/explain[^<>|]+\|See why it changed>$/);
  const { en_us } = feishu.content.post;
  const nodes = en_us.content.flat();
  expect(en_us.title).toBe(title);
  expect(nodes.filter(({ tag }) => tag !== 'text')).toMatchObject([{ tag: 'a', text: 'See why it changed' }]);
  expect(nodes.map(({ text }) => text)).toEqual(
    expect.arrayContaining([name, expect.stringContaining(`Sample ${name} (sample)`)]),
  );

  // The next day's deliveries are still waiting when the demo goes.
  clock.advance(DAY);
  await service.sync();
  await checkDue(service.context, new AbortController().signal);
  expect(await told()).toHaveLength(4);
  posted.length = 0;
  await service.context.db.query(
    sql`INSERT INTO demo (status, seed, total_days, requested_at) VALUES ('removing', 1, 1, ${clock.now()})`,
  );
  await service.ok('DELETE', '/demo');
  await work();
  expect(await told()).toMatchObject([{ name: 'Real' }, { name: 'Real' }]);
  expect(posted).toEqual([]);
});

test('the service sends a test by itself, and says so when it has no mail server', async () => {
  config.webhooks = 'on';
  await service.restart();
  await signIn();
  const digest = await subscribe({ type: 'digest', period: 'week' }, { addresses: ['wang@example.test'] });
  await asBoss('POST', `${digest.path}/test`);
  await expect.poll(() => mailbox.received).toMatchObject([{ subject: '[crawlbook] 每周简报（测试）：Mine' }]);

  service.app.settings.mail = undefined;
  expect((await boss.call('POST', `${digest.path}/test`)).body.error.code).toBe('MAIL_NOT_CONFIGURED');
});
