import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { QUALITY_REASON_NAMES } from '../../core/reason-names.ts';
import { locale } from '../../dashboard/src/lib/i18n/locale.ts';
import { deliveryErrorText } from '../../dashboard/src/lib/messages/webhooks.ts';
import { notify } from '../../people/notifications/inbox.ts';
import { claimDue, deliver, sendTestMessage, trimOutbox } from '../../people/notifications/outbox.ts';
import { send } from '../../people/notifications/send.ts';
import { draftPackage } from '../support/packages.ts';
import { signedInUser } from '../support/people.ts';
import { useService } from '../support/service.ts';

// Delivery starts turned off, so that each test decides when the outbox is worked.
const config = { webhooks: 'off' };
const service = useService({ config });
const settings = { publicUrl: 'https://crawlbook.test' };

const raise = (event, package_id = null) =>
  service.context.db.transaction((tx) => notify(tx, { at: service.clock.now(), package_id, ...event }));
const paused = (account_name = 'NBA') => ({
  kind: 'account_paused',
  data: { source_id: 's', account_name, error_code: 'NOT_FOUND' },
});
const alert = { kind: 'quality_alert', data: { count: 2, reason_code: 'COUNTS_GROW', run_id: 'r' } };

describe('the inbox', () => {
  test('shows each user what their role acts on and what they own, with a read state of their own', async () => {
    const owner = await signedInUser(service, 'owner', 'viewer');
    const operator = await signedInUser(service, 'operator', 'operator');
    const engineer = await signedInUser(service, 'engineer', 'engineer');
    const { package_id } = await service.ok('POST', '/strategy-packages', {
      name: 'Mine',
      owner: '小王',
      description: 'A test',
      owner_user_id: owner.user_id,
    });
    await raise(paused(), package_id);
    await raise(
      { kind: 'package_needs_attention', data: { reasons: ['TASKS_FAILING'] } },
      (await draftPackage(service)).id,
    );
    await raise(alert);

    const kindsFor = async (user, query = '') => (await user.get(`/inbox${query}`)).items.map(({ kind }) => kind);
    expect(await kindsFor(operator)).toEqual(['package_needs_attention', 'account_paused']);
    expect(await kindsFor(operator, '?mine=true')).toEqual([]);
    expect(await kindsFor(engineer)).toEqual(['quality_alert']);
    expect(await service.list('/inbox?page_size=1')).toHaveLength(3);
    const { items } = await owner.get('/inbox?mine=true');
    expect(items).toMatchObject([{ ...paused(), package_name: 'Mine', owner: '小王', is_mine: true, is_read: false }]);

    await operator.call('POST', '/inbox/read', { notification_ids: [items[0].notification_id, 'unknown'] });
    expect(await kindsFor(operator, '?unread=true')).toEqual(['package_needs_attention']);
    expect(await owner.get('/inbox/unread-count')).toEqual({ unread_count: 1, mine_unread_count: 1 });
    const [newest, earlier] = (await operator.get('/inbox')).items;
    await operator.call('POST', '/inbox/read', { all: true, up_to: earlier.notification_id });
    expect((await operator.get('/inbox?unread=true')).items).toEqual([newest]);
    expect((await owner.call('POST', '/inbox/read', { all: true })).body.unread_count).toBe(0);
    expect((await owner.call('POST', '/inbox/read', {})).status).toBe(400);
    expect((await service.call('POST', '/inbox/read', { all: true })).body.error.code).toBe('NOT_A_USER');
  });

  test('turns a flood of alerts into a few that lose no count', async () => {
    service.clock.advance(HOUR);
    for (let index = 0; index < 120; index++) await raise(alert, `pkg_${index % 40}`);
    const counts = (await service.list('/inbox?kind=quality_alert')).map(({ data }) => data.count);
    expect(counts).toEqual([180, ...Array(10).fill(6), 2]);
  });

  test('shows an alert that was read as unread once more reports are held', async () => {
    service.clock.advance(HOUR);
    const engineer = await signedInUser(service, 'second-engineer', 'engineer');
    await raise(alert);
    await engineer.call('POST', '/inbox/read', { all: true });
    await raise({ ...alert, data: { ...alert.data, count: 40 } });
    expect((await engineer.get('/inbox?unread=true')).items).toMatchObject([{ data: { count: 42 }, is_read: false }]);
    expect((await engineer.call('POST', '/inbox/read', { all: true })).body.unread_count).toBe(0);
  });
});

describe('a webhook', () => {
  const received = [];
  const answers = [];
  let url;
  const receiver = createServer(async (request, response) => {
    const raw = await text(request);
    received.push({ headers: request.headers, raw, body: JSON.parse(raw) });
    const { status = 200, headers, body = '{"code":0}', hangs } = answers.shift() ?? {};
    if (!hangs) response.writeHead(status, headers).end(body);
  });
  beforeAll(async () => {
    await once(receiver.listen(0, '127.0.0.1'), 'listening');
    url = `http://127.0.0.1:${receiver.address().port}/hidden-path`;
  });
  beforeEach(async () => {
    received.length = 0;
    for (const { webhook_id } of await service.list('/webhooks')) await service.ok('DELETE', `/webhooks/${webhook_id}`);
  });
  afterAll(() => receiver.close().closeAllConnections());

  async function addWebhook(format, fields) {
    const webhook = await service.ok('POST', '/webhooks', { name: 'Chat', format, url, ...fields });
    const path = `/webhooks/${webhook.webhook_id}`;
    return { ...webhook, path, latest: async () => (await service.list(`${path}/deliveries`))[0] };
  }
  const claim = () => claimDue(service.context.db, service.clock.now(), []);
  async function work(afterMs = 0) {
    service.clock.advance(afterMs);
    for (const due of await claim()) await deliver(service.context.db, service.clock, settings, due);
  }

  test('of the generic kind is signed with a secret that is shown once', async () => {
    const { secret, path } = await addWebhook('generic', { language: 'en', kinds: ['quality_alert'] });
    service.clock.advance(HOUR);
    for (const event of [paused(), alert, alert]) await raise(event);
    await work();
    expect(received).toEqual([]);
    await work(MINUTE);
    const [{ headers, raw, body }] = received;
    expect(body).toMatchObject({
      type: 'quality_alert',
      data: { count: 4 },
      text: expect.stringContaining('held back: 4'),
    });
    const signed = `${headers['webhook-id']}.${service.clock.now() / 1000}.${raw}`;
    const signature = createHmac('sha256', Buffer.from(secret.slice(6), 'base64'))
      .update(signed)
      .digest('base64');
    expect(headers['webhook-signature']).toBe(`v1,${signature}`);

    const renamed = await service.ok('PATCH', path, { name: 'Other' });
    const rotated = await service.ok('PATCH', path, { secret: null });
    expect(rotated.secret).not.toBe(secret);
    const records = await service.list('/audit-log?action=webhook');
    expect(records.map(({ after_value }) => after_value.is_secret_changed)).toEqual([true, false, undefined]);
    expect(JSON.stringify([renamed, records, await service.list('/webhooks')])).not.toMatch(/whsec_|hidden-path/);
  });

  test('to Feishu is signed, keeps a name as text, and reads failures that come as 200', async () => {
    const webhook = await addWebhook('feishu', { secret: 'demo' });
    answers.push({ body: '{"code":11232,"msg":"limited"}' }, { body: '{"code":19021,"msg":"sign match fail"}' });
    await raise(paused('<at user_id="all">\n</at>'));
    await work();
    expect(await webhook.latest()).toMatchObject({
      status: 'pending',
      http_status: 200,
      error: 'Feishu 11232: limited',
    });
    await work(MINUTE);
    expect(await webhook.latest()).toMatchObject({ status: 'failed', attempts: 2 });
    expect(received[0].body.content.post.zh_cn.content[0]).toEqual([
      { tag: 'text', text: '账号：<at user_id="all"> </at>' },
    ]);

    const target = { format: 'feishu', language: 'zh', url, secret: 'demo' };
    await send(target, { kind: 'test', data: {} }, { now: new Date(100_000) });
    expect(received[2].body).toMatchObject({ timestamp: '100', sign: 'jquNHnVOwmDRfw+vqTIrY5dooJAgi5EcRtLsQE4wfXg=' });
  });

  test('to Feishu is sent again after throttling, which has the code of a malformed message', async () => {
    const webhook = await addWebhook('feishu');
    answers.push({ status: 400, body: '{"code":9499,"msg":"too many request","data":{}}' });
    await raise(paused());
    await work();
    await work(MINUTE);
    expect(await webhook.latest()).toMatchObject({ status: 'delivered', attempts: 2 });

    answers.push({ status: 400, body: '{"code":9499,"msg":"Bad Request","data":{}}' });
    await raise(paused());
    await work();
    expect(await webhook.latest()).toMatchObject({ status: 'failed', attempts: 1 });
  });

  test('in Chinese has no English, code or id', async () => {
    const { package_id } = await service.ok('POST', '/strategy-packages', {
      name: '篮球',
      owner: '小王',
      description: '测试',
    });
    const { webhook_id } = await addWebhook('feishu');
    const events = [
      paused('湖人'),
      { kind: 'account_paused', data: { ...paused('湖人').data, error_code: 'ACCESS_DENIED' } },
      { kind: 'package_needs_attention', data: { reasons: ['LOW_INGEST_RATE', 'TASKS_FAILING'] } },
      ...Object.keys(QUALITY_REASON_NAMES).map((reason_code) => ({ ...alert, data: { ...alert.data, reason_code } })),
      { kind: 'reports_lost', data: { topic: '上报', reader: 'warehouse', count: null, gaps: [] } },
    ];
    for (const event of events) {
      service.clock.advance(HOUR);
      await raise(event, package_id);
      await work(MINUTE);
    }
    await sendTestMessage(service.context.db, service.clock, settings, webhook_id);
    const texts = received.map(({ body: { content } }) =>
      [content.post.zh_cn.title, ...content.post.zh_cn.content.map(([{ text }]) => text)].join('\n'),
    );
    expect(texts).toHaveLength(events.length + 1);
    expect(texts[0]).toContain('策略包：篮球\n负责人：小王\n账号：湖人\n原因：不存在');
    expect(texts.join('\n').replace(/crawlbook|Kafka/g, '')).not.toMatch(/[a-z]/i);
  });

  test('has its errors worded in Chinese on the page', async () => {
    const { webhook_id } = await addWebhook('feishu');
    const before = locale.current;
    onTestFinished(() => void (locale.current = before));
    locale.current = 'zh';
    for (const [answer, words] of [
      [{ status: 307, body: '' }, 'HTTP 307：不跟随重定向'],
      [{ body: 'ok' }, '响应不是飞书的格式'],
      [{ body: '{"code":19024,"msg":"缺少关键词"}' }, '飞书返回 19024: 缺少关键词'],
    ]) {
      answers.push(answer);
      const { error } = await sendTestMessage(service.context.db, service.clock, settings, webhook_id);
      expect(deliveryErrorText(error)).toBe(words);
    }
  });

  test('to Slack mentions nobody, waits as told, and stops at a final error', async () => {
    const webhook = await addWebhook('slack', { language: 'en' });
    answers.push({ status: 429, headers: { 'retry-after': '600' } }, { status: 404, body: 'no_service' });
    await raise(paused('<!channel> *a*'));
    await work();
    await work(10 * MINUTE - 1);
    expect(received).toHaveLength(1);
    await work(1);
    expect(await webhook.latest()).toMatchObject({ status: 'failed', error: 'HTTP 404: no_service' });
    expect(received[0].body.blocks[1].text).toMatchObject({
      type: 'plain_text',
      text: 'Account: &lt;!channel&gt; *a*',
    });
    expect(received[0].raw).not.toContain('<!');
  });

  test('is tried six times with growing waits, under one id', async () => {
    const webhook = await addWebhook('generic');
    answers.push(...Array(6).fill({ status: 503 }));
    await raise(paused());
    await work();
    for (const [index, minutes] of [1, 5, 30, 120, 360].entries()) {
      await work(minutes * MINUTE - 1);
      expect(received).toHaveLength(index + 1);
      await work(1);
    }
    expect(await webhook.latest()).toMatchObject({ status: 'failed', attempts: 6, next_attempt_at: null });
    expect(new Set(received.map(({ headers }) => headers['webhook-id'])).size).toBe(1);
  });

  test('follows no redirect, and does not wait for ever', async () => {
    const { webhook_id } = await addWebhook('generic');
    answers.push({ status: 307, headers: { location: url } }, { hangs: true });
    const result = await sendTestMessage(service.context.db, service.clock, settings, webhook_id);
    expect([result.error, received.length]).toEqual(['HTTP 307: redirects are not followed', 1]);
    const { failure } = await send(
      { format: 'slack', language: 'en', url },
      { kind: 'test' },
      { now: new Date(0), timeLimitMs: 500 },
    );
    expect(failure).toEqual({ error: 'No answer within 0.5 s', isFinal: false });
    answers.length = 0;
  });

  test('is refused with a URL or a secret that cannot work', async () => {
    for (const fields of [{ url: 'not a URL' }, { url: url.replace('//', '//user:pass@') }, { secret: 'short' }]) {
      expect((await service.call('POST', '/webhooks', { name: 'x', format: 'generic', url, ...fields })).status).toBe(
        400,
      );
    }
  });

  test('gives up after 3 days without a try', async () => {
    const webhook = await addWebhook('slack');
    await raise(paused());
    service.clock.advance(3 * DAY + 1);
    await trimOutbox(service.context.db, service.clock.now());
    expect(await webhook.latest()).toMatchObject({ status: 'failed', attempts: 0, error: 'Too old to send' });
  });

  test('is claimed by one server, and sent after a restart if that one died', async () => {
    const webhook = await addWebhook('generic');
    expect((await service.call('POST', `${webhook.path}/test`)).body.error.code).toBe('WEBHOOKS_OFF');
    await raise(paused());
    expect((await Promise.all([claim(), claim(), claim()])).flat()).toHaveLength(1);

    config.webhooks = 'on';
    await service.restart(() => service.clock.advance(2 * MINUTE));
    await expect.poll(webhook.latest, { timeout: 30_000 }).toMatchObject({ status: 'delivered', attempts: 2 });
    expect(await service.ok('POST', `${webhook.path}/test`)).toMatchObject({ kind: 'test', status: 'delivered' });
    expect(received.map(({ body }) => body.type)).toEqual(['account_paused', 'test']);
  });
});
