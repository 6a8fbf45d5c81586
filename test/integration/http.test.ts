import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { AppError } from '../../core/errors.ts';
import { buildApp } from '../../server/api/app.ts';
import { shareAnswers } from '../../server/api/shared-answers.ts';
import { draftPackage } from '../support/packages.ts';
import { signedInUser } from '../support/people.ts';
import { ndjson, report } from '../support/reports.ts';
import { ADMIN_TOKEN, useService } from '../support/service.ts';
import { inChinese } from '../support/wording.ts';

const service = useService();
const asAdmin = { authorization: `Bearer ${ADMIN_TOKEN}` };
const get = (url, headers = {}) => fetch(url, { headers, redirect: 'manual' });

async function otherApp(context = {}, settings = {}) {
  const app = await buildApp({ ...service.context, ...context }, { adminToken: ADMIN_TOKEN, ...settings });
  onTestFinished(() => app.close());
  return app;
}

test('health needs no credential, and readiness names what fails or hangs', async () => {
  for (const path of ['/healthz', '/readyz']) expect((await get(service.url + path)).status).toBe(200);
  const app = await otherApp({
    log: { ping: () => new Promise(() => {}) },
    clickhouse: { query: () => Promise.reject(new Error('refused')) },
    logger: pino({ level: 'silent' }),
  });
  const reply = await app.inject('/readyz');
  expect([reply.statusCode, reply.json().error.details]).toEqual([503, { down: ['log', 'clickhouse'] }]);
});

test('a route that declares no access stops start-up', async () => {
  const app = await otherApp();
  app.post('/forgotten', () => 'open');
  await expect(app.ready()).rejects.toThrow('POST /forgotten');
});

test('an id of 128 characters routes, and the admin token may be any text', async () => {
  const app = await otherApp({}, { adminToken: '口令 a' });
  app.get('/api/v1/echo/:id', { config: { access: 'read' } }, ({ params }) => params);
  const id = '😀/'.repeat(64);
  const url = await app.listen({ host: '127.0.0.1', port: 0 });
  const authorization = Buffer.from('bearer 口令 a').toString('latin1');
  expect(await (await get(`${url}/api/v1/echo/${encodeURIComponent(id)}`, { authorization })).json()).toEqual({ id });
});

test.each([
  ['GET', '/nothing', undefined, 404],
  ['POST', '/nothing', 'text', 404],
  ['GET', '/strategy-packages/%zz', undefined, 400],
  ['POST', '/tokens', 'text', 415],
  ['POST', '/tokens', { name: 'x'.repeat(2 ** 20) }, 413],
])('%s %s fails in the shape of every error', async (method, path, body, status) => {
  const error = { code: expect.any(String), message: expect.any(String) };
  expect(await service.call(method, path, body)).toMatchObject({ status, body: { error } });
});

describe('equal reads', () => {
  const POLL = { 'cache-control': 'max-age=60' };

  test('share an answer only where the caller allows an older one, and never from before a change or a sync', async () => {
    const pack = await draftPackage(service, 'Before');
    const other = await otherApp();
    const nameHere = async (headers) => (await service.call('GET', pack.path, undefined, headers)).body.name;
    const nameThere = async (headers) =>
      (await other.inject({ url: `/api/v1${pack.path}`, headers: { ...asAdmin, ...headers } })).json().name;
    expect([await nameHere(POLL), await nameThere(POLL)]).toEqual(['Before', 'Before']);

    await service.ok('PATCH', pack.path, { name: 'After' });
    expect([await nameHere(POLL), await nameThere(POLL)]).toEqual(['After', 'Before']);
    expect(await nameThere({ 'cache-control': 'max-age=soon' })).toBe('After');
    expect(await nameThere(POLL)).toBe('After');

    await service.ok('PATCH', pack.path, { name: 'Synced' });
    await other.inject({ method: 'POST', url: '/api/v1/system/sync', headers: asAdmin });
    expect(await nameThere(POLL)).toBe('Synced');
  });

  test('give nobody what their role may not see', async () => {
    const viewer = await signedInUser(service, 'polling-viewer', 'viewer');
    for (const path of ['/monitoring', '/sources/state-counts', '/sources?state=deleted']) await service.get(path);
    const poll = (path, caller = viewer) => caller.call('GET', path, undefined, POLL);
    expect((await poll('/monitoring')).status).toBe(403);
    expect((await poll('/monitoring', service.as())).status).toBe(401);
    expect((await poll('/sources?state=deleted')).status).toBe(403);
    expect((await poll('/sources/state-counts')).body.deleted_count).toBeNull();
    expect((await poll('/sources/state-counts', service)).body.deleted_count).toBe(0);
  });

  test('join a computation that is under way or waits its turn, and keep no failure', async () => {
    const app = await otherApp();
    const begun = [];
    let arrived = 0;
    await app.register(async (scope) => {
      shareAnswers(scope);
      scope.addHook('preHandler', async () => void arrived++);
      const config = { access: 'read', sharedBy: 'everyone' };
      scope.post('/slow', { config }, () => new Promise((resolve, reject) => begun.push({ resolve, reject })));
    });
    const replies = [];
    async function ask(body, headers) {
      const count = replies.push(
        app
          .inject({ method: 'POST', url: '/slow', body, headers: { ...asAdmin, ...headers } })
          .then((reply) => reply.json()),
      );
      await expect.poll(() => arrived, { interval: 1 }).toBe(count);
    }
    for (const headers of [POLL, POLL, {}, {}, {}, POLL]) await ask({ of: 'a' }, headers);
    expect(begun).toHaveLength(2);
    for (const turn of [0, 1, 2]) (await vi.waitUntil(() => begun[turn], 60_000)).resolve({ turn });
    expect((await Promise.all(replies)).map(({ turn }) => turn)).toEqual([0, 0, 1, 2, 2, 2]);

    await ask({ of: 'b' }, POLL);
    begun[3].reject(new AppError('unavailable', 'DOWN', 'Down.'));
    expect((await replies.at(-1)).error.code).toBe('DOWN');
    await ask({ of: 'b' }, POLL);
    begun[4].resolve({ turn: 4 });
    expect(await replies.at(-1)).toEqual({ turn: 4 });
  });
});

describe('a refusal can be said in Chinese', () => {
  const refusalOf = async (...request) => (await service.call(...request)).body.error;

  test('beside the English sentence and details', async () => {
    const reason = 'Too small: expected string to have >=8 characters';
    const error = await refusalOf('POST', '/users', { username: 'li', password: 'short', role: 'viewer' });
    expect(error.message).toBe(`password: ${reason}`);
    expect(error.details).toEqual([{ field: 'password', reason }]);
    expect(inChinese(error)).toBe('密码：至少 8 个字符。');
  });

  test.each([
    [{ name: ' ' }, '名称：不能为空。'],
    [{ owner: 'a\0' }, '负责人：含有无法保存的字符，请重新输入。'],
    [{ owner_user_id: 'nobody' }, '关联用户：该用户不存在。'],
    [{ rules: { max_retries: 11 } }, '最大重试次数：不能大于 10。'],
    [{ rules: { low_yield_threshold: 1.5 } }, '低产阈值：应为整数。'],
    [{ enabled_platforms: ['vine'] }, '平台启用范围：只能是 youtube, tiktok, instagram 之一。'],
    [{ rules: { business_rules: { year: { from_year: 2020, to_year: 2010 } } } }, '年份 · 截止年份：不能小于下限。'],
    [
      { rules: { business_rules: { blacklist: { patterns: ['a|'] } } } },
      '黑名单 · 正则表达式：“a|”会匹配任何文本，请检查多余的 | 或 *。',
    ],
  ])("with a form's own name for the field of %j", async (change, sentence) => {
    const { path } = await draftPackage(service);
    expect(inChinese(await refusalOf('PATCH', path, change))).toBe(sentence);
  });

  test.each([
    [{ run_id: undefined, status: undefined, revision: 0 }, '第 2 行，run_id：不能为空。'],
    [{ started_at: '2026-03-10 09:00' }, '第 2 行，started_at：应为带时区的时间，如 2026-03-10T09:00:00+08:00。'],
    [{ status: 'failed' }, '第 2 行，error_code：失败的运行必须给出错误码。'],
  ])("with a file's own line and name for the field of %j", async (change, sentence) => {
    const good = report({ source_type: 'query', source_id: 'q' }, '2026-03-10');
    const lines = ndjson([good, { ...good, ...change }]);
    expect(inChinese(await refusalOf('POST', '/backfills?dry_run=true', lines))).toBe(sentence);
  });
});

test('an unknown path tells nothing without a credential', async () => {
  for (const method of ['GET', 'POST']) expect((await service.as().call(method, '/nothing')).status).toBe(401);
});

test('an empty JSON body is no body', async () => {
  const json = { 'content-type': 'application/json' };
  expect((await service.call('POST', '/system/sync', '', json)).status).toBe(200);
  expect((await service.call('POST', '/tokens', '', json)).status).toBe(400);
});

test('the cookie is Secure behind HTTPS, which only a trusted proxy can claim', async () => {
  const isSecure = async (settings) => {
    const app = await otherApp({}, settings);
    const reply = await app.inject({
      method: 'DELETE',
      url: '/api/v1/session',
      headers: { 'x-forwarded-proto': 'https' },
    });
    return reply.headers['set-cookie'].includes('Secure');
  };
  expect(await isSecure({})).toBe(false);
  expect(await isSecure({ trustedProxies: ['127.0.0.1'] })).toBe(true);
  expect(await isSecure({ publicUrl: 'https://crawlbook.test' })).toBe(true);
});

describe('pages', () => {
  let app;
  let url;
  beforeAll(async () => {
    const dashboardFolder = join(service.config.dataDir, 'dashboard');
    mkdirSync(join(dashboardFolder, '_app/immutable'), { recursive: true });
    const files = { 'index.html': 'shell', 'favicon.svg': '<svg/>', '_app/immutable/a.js': 'plain' };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(dashboardFolder, name), text);
    writeFileSync(join(dashboardFolder, '_app/immutable/a.js.gz'), gzipSync('packed'));
    app = await buildApp(service.context, { adminToken: ADMIN_TOKEN, dashboardFolder });
    url = await app.listen({ host: '127.0.0.1', port: 0 });
  });
  afterAll(() => app.close());

  test.each(['/', '/packages/p1/daily?from=2026-01-01', '/api/docs'])('%s needs a credential', async (path) => {
    expect((await get(url + path)).headers.get('location')).toBe(`/sign-in?next=${encodeURIComponent(path)}`);
    const { status, headers } = await get(url + path, asAdmin);
    expect([status, headers.get('x-content-type-options')]).toEqual([200, 'nosniff']);
    expect(headers.get('content-type')).toContain('text/html');
    expect(headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
  });

  test("their policy allows other hosts' images only while an admin does, and each change is audited", async () => {
    const policyOf = async (path) => (await get(url + path, asAdmin)).headers.get('content-security-policy');
    const policies = () => Promise.all(['/', '/sign-in'].map(policyOf));
    const allow = (allows_outside_thumbnails) => service.ok('PATCH', '/media-settings', { allows_outside_thumbnails });
    const strict = Array(2).fill("img-src 'self' data:; frame-ancestors 'none'");

    expect(await policies()).toEqual(strict);
    await allow(true);
    expect(await allow(true)).toMatchObject({ allows_outside_thumbnails: true });
    expect(await policies()).toEqual(Array(2).fill("img-src 'self' data: https:; frame-ancestors 'none'"));
    await allow(false);
    expect(await policies()).toEqual(strict);
    expect((await service.list('/audit-log?action=media')).map(({ action }) => action)).toEqual([
      'media.forbid_outside_thumbnails',
      'media.allow_outside_thumbnails',
    ]);
  });

  test('the way back after sign-in stays on this site', async () => {
    expect((await get(`${url}//other.test`)).headers.get('location')).toBe('/sign-in?next=%2Fother.test');
  });

  test('what signing in needs is public, and built files are compressed and cached', async () => {
    const texts = ['/sign-in', '/setup', '/favicon.svg'].map(async (path) => (await get(url + path)).text());
    expect(await Promise.all(texts)).toEqual(['shell', 'shell', '<svg/>']);
    const script = await get(`${url}/_app/immutable/a.js`, { 'accept-encoding': 'br, gzip' });
    expect([await script.text(), script.headers.get('cache-control')]).toEqual([
      'packed',
      expect.stringContaining('immutable'),
    ]);
  });

  test.each(['', 'gone.js', 'immutable', 'immutable/', '..%2Findex.html', 'a%00', 'x'.repeat(300)])(
    '/_app/%s is no file',
    async (file) => expect([400, 403, 404]).toContain((await get(`${url}/_app/${file}`)).status),
  );
});

test('the OpenAPI document has each route with its roles, bodies and errors', async () => {
  const { token } = await service.ok('POST', '/tokens', { name: 'crawler', role: 'worker' });
  expect((await service.as().call('GET', '/openapi.json')).status).toBe(401);
  const { openapi, paths, components } = await service.as(token).get('/openapi.json');
  expect(openapi).toBe('3.1.0');
  expect(Object.keys(paths).filter((path) => /::|\*|docs/.test(path))).toEqual([]);
  expect(paths).toHaveProperty(['/api/v1/worker/tasks:lease']);
  expect(paths['/healthz'].get.security).toEqual([]);
  for (const operation of Object.values(paths).flatMap(Object.values)) {
    expect(operation).toMatchObject({ summary: expect.any(String), tags: [expect.any(String)] });
  }

  const report = paths['/api/v1/worker/reports'].post;
  expect(report['x-roles']).toEqual(['worker', 'admin']);
  expect(report.requestBody.content['application/x-ndjson'].schema.required).toContain('run_id');
  expect(report.responses.default.content['application/json'].schema.$ref).toBe('#/components/schemas/Error');
  expect(components.schemas.Error.properties.error.required).toEqual(['code', 'message']);
});

test('the reference page loads only files of this server', async () => {
  const page = await (await get(`${service.url}/api/docs`, asAdmin)).text();
  const files = [...page.matchAll(/(?:src|href)="([^"]+)"/g)].map(
    ([, file]) => new URL(file, `${service.url}/api/docs`),
  );
  expect(files.length).toBeGreaterThan(2);
  for (const file of files) {
    expect(file.origin).toBe(service.url);
    const reply = await get(file, asAdmin);
    expect([reply.status, (await reply.text()).length > 0]).toEqual([200, true]);
  }
});
