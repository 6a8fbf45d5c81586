import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { buildApp } from '../../src/api/app.ts';
import { ADMIN_TOKEN, useService } from '../support/service.ts';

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
