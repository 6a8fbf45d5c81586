import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { DAY } from '../../core/clock.ts';
import { wordSubscriptionEvent } from '../../core/subscription-wording.ts';
import { claimDue, deliver } from '../../people/notifications/outbox.ts';
import { checkDue } from '../../warehouse/subscriptions/check-due.ts';
import { useMailServer } from '../support/mail.ts';
import { signedInUser } from '../support/people.ts';
import { useService } from '../support/service.ts';

const mailbox = useMailServer();
// The service's own delivery is off, so that each test decides when the outbox is worked.
const service = useService({ config: { webhooks: 'off', mail: mailbox.settings } });
const { clock } = service;
const settings = { mail: mailbox.settings, publicUrl: 'https://crawlbook.test' };
const addresses = ['team@example.test'];

const posted = {};
const receiver = createServer(async (request, response) => {
  posted[request.url] = await json(request);
  response.end('{"code":0}');
});

/** A user who calls through a personal token, which outlasts the days that pass here. */
async function userOf(name, role) {
  const session = await signedInUser(service, name, role);
  const { token } = (await session.call('POST', '/session/tokens', { name })).body;
  const call = (method, path, body) => service.as().call(method, path, body, { authorization: `Bearer ${token}` });
  async function ok(method, path, body) {
    const reply = await call(method, path, body);
    expect(reply.status, JSON.stringify(reply.body)).toBeLessThan(300);
    return reply.body;
  }
  return {
    call,
    ok,
    path: `/users/${session.user_id}`,
    save: async (query, fields) =>
      (await ok('POST', '/sql/saved-queries', { name: 'Q', query, ...fields })).saved_query_id,
    change: (id, change) => ok('PATCH', `/sql/saved-queries/${id}`, change),
    subscribe: (rule, fields) =>
      ok('POST', '/subscriptions', { name: 'Mine', language: 'en', rule: { period: 'day', ...rule }, ...fields }),
    preview: (rule) => ok('POST', '/subscriptions:preview', { name: 'n', rule: { period: 'day', ...rule } }),
    /** What has come since the last call, oldest first. */
    async news() {
      const { items } = await ok('GET', '/inbox?unread=true');
      await ok('POST', '/inbox/read', { all: true });
      return items.map(({ data }) => data).reverse();
    },
  };
}

async function work() {
  const { context } = service;
  await checkDue(context, new AbortController().signal);
  for (let claims; (claims = await claimDue(context.db, clock.now(), [])).length > 0;)
    await Promise.all(claims.map((claim) => deliver(context.db, clock, settings, claim)));
}
async function passDay() {
  clock.advance(DAY);
  await service.sync();
  await work();
}

let ann;
let bob;
beforeAll(async () => {
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  [ann, bob] = [await userOf('ann', 'engineer'), await userOf('bob', 'analyst')];
  await service.sync();
});
afterEach(async () => {
  for (const { subscription_id } of await service.list('/subscriptions'))
    await service.ok('DELETE', `/subscriptions/${subscription_id}`);
  await ann.news();
  mailbox.received.length = 0;
});
afterAll(() => receiver.close().closeAllConnections());

test('an alert on any rows gets its period and saved values, fires once and recovers once', async () => {
  const query =
    "SELECT {from: Date} AS first, {to: Date} AS last, {who: String} AS who WHERE last IN ('2026-03-10', '2026-03-11')";
  const saved_query_id = await ann.save(query, { parameters: { from: '2020-01-01', who: "O'Neil" } });
  const { subscription_id } = await ann.subscribe(
    { type: 'query_rows', period: 'week', saved_query_id },
    { addresses },
  );
  await work();
  expect(await ann.news()).toEqual([]);
  for (let day = 0; day < 4; day++) await passDay();

  expect(await ann.news()).toMatchObject([
    { state: 'firing', value: 1, query: { table: { rows: [['2026-03-04', '2026-03-10', "O'Neil"]] } } },
    { state: 'recovered', value: 0, to: '2026-03-12', since: '2026-03-10' },
  ]);
  expect(mailbox.received.map(({ subject }) => subject)).toEqual([
    '[crawlbook] Alert: Mine',
    '[crawlbook] Recovered: Mine',
  ]);
  expect(mailbox.received[0].text).toContain(`/sql?saved=${saved_query_id}&param.from=2026-03-04&param.to=2026-03-10`);
  expect((await service.list('/audit-log?action=sql.query'))[0]).toMatchObject({
    actor: 'ann',
    after_value: { saved_query_id, subscription_id, outcome: 'succeeded' },
  });
});

test('a threshold looks at every row, and shows those that pass with their column', async () => {
  const saved_query_id = await ann.save(`
    SELECT 'a' AS a, 2 AS b, 3 AS c, 4 AS d, 5 AS e, 6 AS f, toDecimal64(number - 5, 2) / 2 AS n, nullIf(1, 1) AS nothing
    FROM numbers(30)`);
  const said = async (type, column, threshold) => (await ann.preview({ type, saved_query_id, column, threshold })).data;
  expect(await said('query_above', 'n', 11.5)).toMatchObject({
    state: 'firing',
    value: 12,
    query: { table: { rows: [['a', '2', '3', '4', '5', '12']], row_count: 1, column_count: 8 } },
  });
  expect(await said('query_above', 'n', 12)).toMatchObject({ state: 'quiet', value: 12 });
  expect(await said('query_below', 'n', -2)).toMatchObject({ state: 'firing', value: -2.5 });
  expect(await said('query_below', 'nothing', 1)).toMatchObject({ state: 'quiet', value: null });
  expect((await said('query_above', 'a', 1)).queries[0].failure).toEqual({ reason: 'not_a_number' });
  expect((await said('query_above', 'z', 1)).queries[0].failure).toEqual({ reason: 'no_column' });

  await ann.change(saved_query_id, { query: 'SELECT number AS n FROM numbers(100002)' });
  expect((await said('query_above', 'n', 100000)).queries[0].failure).toEqual({ reason: 'too_many_rows' });
});

test('each cause of a failure is told once, to the owner alone, and stops nothing else', async () => {
  const shared = await bob.save('SELECT 1', { name: 'Of Bob', is_shared: true });
  const own = await ann.save('SELECT 42 AS answer');
  const alert = await ann.subscribe({ type: 'query_rows', saved_query_id: shared }, { name: 'Alert', addresses });
  await work();
  expect(await ann.news()).toMatchObject([{ state: 'firing' }]);
  await ann.subscribe({ type: 'digest', saved_query_ids: [shared, own] }, { name: 'Digest', addresses });
  async function causesOfTwoDays() {
    mailbox.received.length = 0;
    await passDay();
    await passDay();
    expect(mailbox.received.map(({ subject }) => subject)).toEqual(Array(2).fill('[crawlbook] Daily digest: Digest'));
    const notices = (await ann.news()).filter(({ state }) => state);
    return notices
      .map((data) => [
        data.name,
        ...wordSubscriptionEvent({ kind: 'alert', data }, 'en').queries.flatMap(({ title, notes }) => [
          title,
          ...notes,
        ]),
      ])
      .sort();
  }
  const toldOfBoth = (cause) => ['Alert', 'Digest'].map((name) => [name, 'Of Bob', cause]);

  await bob.change(shared, { query: 'SELECT private_word' });
  expect(await causesOfTwoDays()).toEqual(toldOfBoth(expect.stringMatching(/^The query failed\..*private_word/s)));
  expect(mailbox.received[1].text).toContain('Of Bob:\nThe query failed.\nQ:\nanswer\n• 42');
  const test = await ann.call('POST', `/subscriptions/${alert.subscription_id}/test`);
  expect(test.body.error.code).toBe('SAVED_QUERY_FAILED');

  await bob.change(shared, { name: 'Secret now', is_shared: false });
  expect(await causesOfTwoDays()).toEqual(toldOfBoth('The query is no longer shared.'));
  await bob.ok('DELETE', `/sql/saved-queries/${shared}`);
  expect(await causesOfTwoDays()).toEqual(toldOfBoth('The query was deleted.'));
  expect(await ann.ok('PATCH', `/subscriptions/${alert.subscription_id}`, { hour: 10 })).toMatchObject({
    episode: expect.anything(),
    saved_queries: [{ name: 'Of Bob', failure: { reason: 'deleted' } }],
  });
});

test("a query runs with its owner's present rights, and waits while the server is busy", async () => {
  const saved_query_id = await ann.save('SELECT 1');
  const rule = { type: 'query_rows', saved_query_id, period: 'day' };
  const codeFor = async (user) => (await user.call('POST', '/subscriptions', { name: 'n', rule })).body.error.code;
  expect(await codeFor(bob)).toBe('SAVED_QUERY_NOT_FOUND');
  expect((await bob.preview(rule)).data.queries).toEqual([
    { saved_query_id, name: saved_query_id, failure: { reason: 'not_shared' } },
  ]);

  const limits = vi.spyOn(service.context.clickhouse.restrictedLimits, 'queries', 'get').mockReturnValue(0);
  await ann.subscribe(rule);
  await work();
  expect(await service.list('/subscriptions')).toMatchObject([
    { is_waiting: true, saved_queries: [{ failure: null }] },
  ]);
  limits.mockRestore();
  await work();
  expect(await ann.news()).toMatchObject([{ state: 'firing' }]);

  await service.ok('PATCH', ann.path, { role: 'viewer' });
  await passDay();
  expect(await ann.news()).toMatchObject([{ state: 'failed', queries: [{ failure: { reason: 'not_allowed' } }] }]);
  expect(await codeFor(ann)).toBe('FORBIDDEN');
  await service.ok('PATCH', ann.path, { role: 'engineer' });
  await passDay();
  expect(await ann.news()).toEqual([]);
  expect(await service.list('/subscriptions')).toMatchObject([{ saved_queries: [{ failure: null }] }]);
});

test("somebody else's query does not carry the audit log out of the inbox", async () => {
  const query = 'SELECT actor FROM operation_audit';
  const [shared, own] = [await bob.save(query, { is_shared: true }), await ann.save(query)];
  await ann.subscribe({ type: 'query_rows', saved_query_id: shared }, { name: 'kept' });
  await ann.subscribe({ type: 'query_rows', saved_query_id: shared }, { name: 'mailed', addresses });
  await ann.subscribe({ type: 'query_rows', saved_query_id: own }, { name: 'own', addresses });
  await work();
  const news = await ann.news();
  const states = Object.fromEntries(news.map(({ name, state }) => [name, state]));
  expect(states).toEqual({ kept: 'firing', mailed: 'failed', own: 'firing' });
  expect(news.find(({ name }) => name === 'mailed').queries[0].failure).toEqual({ reason: 'not_own' });
});

test('the largest digest says what it cuts, fits a chat, and keeps cells as text', async () => {
  const webhook_ids = [];
  for (const format of ['slack', 'feishu']) {
    const url = `http://127.0.0.1:${receiver.address().port}/${format}`;
    const webhook = await service.ok('POST', '/webhooks', {
      name: format,
      format,
      url,
      kinds: ['digest'],
      language: 'en',
    });
    webhook_ids.push(webhook.webhook_id);
  }
  const marked = "SELECT number, '<!channel>\\n<b>&' AS `<i>`, NULL AS nothing FROM numbers(25)";
  const wide = `SELECT ${[...'abcdefg'].map((name) => `repeat('篮', 500) AS ${name}`)} FROM numbers(25)`;
  const saved_query_ids = [await ann.save(wide)];
  while (saved_query_ids.length < 5) saved_query_ids.push(await ann.save(marked));
  const tooMany = { type: 'digest', period: 'day', saved_query_ids: [...saved_query_ids, 'more'] };
  expect((await ann.call('POST', '/subscriptions', { name: 'n', rule: tooMany })).status).toBe(400);
  await ann.subscribe({ type: 'digest', saved_query_ids }, { webhook_ids, addresses });
  await passDay();

  const [{ text, html }] = mailbox.received;
  expect(text).toContain(`${'篮'.repeat(79)}…\nThe first 1 of 25 rows.\n6 of 7 columns.`);
  expect(text).toContain('• 9 | <!channel> <b>& | NULL\nThe first 10 of 25 rows.');
  expect(html).toContain('>&#60;!channel&#62; &#60;b&#62;&#38;</td>');
  expect(html).not.toMatch(/<i>|<!channel/);
  const sections = posted['/slack'].blocks.slice(1, -1).map((block) => block.text);
  expect(sections.length).toBeLessThanOrEqual(48);
  expect(sections.filter(({ type, text }) => type !== 'plain_text' || text.length > 3000)).toEqual([]);
  expect(sections.flatMap(({ text }) => text.match(/^• \d \| &lt;!channel&gt; &lt;b&gt;&amp; /gm) ?? [])).toHaveLength(
    40,
  );
  expect(posted['/feishu'].content.post.en_us.content).toContainEqual([
    { tag: 'text', text: '• 0 | <!channel> <b>& | NULL' },
  ]);
});
