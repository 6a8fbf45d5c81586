import { subscribe } from 'node:diagnostics_channel';
import { expect, test } from 'vitest';
import { buildApp } from '../../server/api/app.ts';
import { signedInUser } from '../support/people.ts';
import { useService } from '../support/service.ts';

// Written out, and not taken from core/roles.ts, so that a slip there fails here.
const ROLES = ['viewer', 'analyst', 'operator', 'engineer', 'admin', 'worker'];
const ANYONE = ['nobody', ...ROLES];
const READERS = ['viewer', 'analyst', 'operator', 'engineer', 'admin'];
const ANALYSTS = ['analyst', 'engineer', 'admin'];
const EXPORTERS = ['analyst', 'operator', 'engineer', 'admin'];
const OPERATORS = ['operator', 'admin'];
const OPERATORS_AND_ENGINEERS = ['operator', 'engineer', 'admin'];
const AUDITORS = ['operator', 'engineer', 'admin'];
const ENGINEERS = ['engineer', 'admin'];
const WORKERS = ['worker', 'admin'];
const ADMINS = ['admin'];

/** Who may call a route. The first pattern that fits counts; `/api/v1` is left out and a parameter is `{}`. */
const EXPECTED = [
  [/^GET \/(task-runs\/|videos:trace$)/, READERS],
  [/^GET \/(healthz|readyz|sign-in|setup|favicon\.svg|_app\/\*)$/, ANYONE],
  [/^(POST \/setup|POST \/session|DELETE \/session)$/, ANYONE],
  [/^GET \/session\/oidc(\/|$)/, ANYONE],
  [/^(GET \/session|POST \/session\/password)$/, ROLES],
  [/^GET \/(\*|api|api\/\*|api\/docs.*|openapi\.json)$/, ROLES],
  [/^\w+ \/(users|tokens|webhooks)(\/|$)/, ADMINS],
  [/^POST \/worker\//, WORKERS],
  [/^\w+ \/(inbox|subscriptions|session\/tokens)(\/|:|$)/, READERS],
  [/^POST \/boards\/.*\/repin$/, ANALYSTS],
  [/^\w+ \/boards(\/|$)/, READERS],
  [/^GET \/(audit-log|imports\/{}\/rows)$/, AUDITORS],
  [/^\w+ \/sql(\/|:|$)/, ANALYSTS],
  [/^\w+ \/(quality-queue|unassigned-queue|backfills)(\/|:|$)/, ENGINEERS],
  [/^\w+ \/migration(\/|$)/, ENGINEERS],
  [/^GET \/revisions$/, ENGINEERS],
  [/^GET \/(monitoring|workers|runs|runs:summary|waiting-tasks)$/, OPERATORS_AND_ENGINEERS],
  [/^POST \/runs(:retry|\/{}\/(cancel|retry))$/, OPERATORS_AND_ENGINEERS],
  [/^POST \/((queries|accounts)\/{}\/(run|pause|resume)|sources:bulk-update)$/, OPERATORS_AND_ENGINEERS],
  [/^(PATCH \/(queries|accounts|platforms)\/{}|POST \/frequency-events:revert)$/, OPERATORS_AND_ENGINEERS],
  [/^GET \/(user-names|package-names|import-templates\/\w+|imports\/{}\/errors(:export)?)$/, OPERATORS],
  [/^(POST \/imports:(validate|commit)|GET \/imports\/{}\/changes:export)$/, OPERATORS],
  [/^GET \/strategy-packages\/.*:export$/, EXPORTERS],
  [/^GET \/(overview|strategy-packages|queries|accounts|sources|platforms)(\/|$)/, READERS],
  [/^GET \/(demo|events|metrics)$/, READERS],
  [/^(POST|DELETE) \/demo$/, OPERATORS],
  [/^GET \/(library\/{}\/(file|thumbnail)|media-settings)$/, READERS],
  [/^GET \/library(:totals|\/{})?$/, READERS],
  [/^GET \/library:export$/, EXPORTERS],
  [/^PATCH \/(media-settings|platforms\/{}\/guard)$/, ADMINS],
  [/^GET \/library\/changes$/, READERS],
  [/^GET \/blocked-videos$/, READERS],
  [/^POST \/blocked-videos(:|$)/, OPERATORS],
  [/^POST \/system\/backup$/, ADMINS],
  [/^POST \/strategy-packages\/{}\/slowing:take-back$/, OPERATORS_AND_ENGINEERS],
  [/^GET \/explain$/, READERS],
  [/^GET \/rule-sets(\/|$)/, READERS],
  [/^\w+ \/rule-sets(\/|$)/, OPERATORS],
  [/^POST \/strategy-packages\/{}\/rules:preview$/, READERS],
  [/^POST \/(system\/sync|explore(:export)?)$/, READERS],
  [/^\w+ \/system\/(verify(:\w+)?|rebuild)$/, ENGINEERS],
  [
    /^(POST|PUT|PATCH|DELETE) \/(strategy-packages|queries|accounts|sources|platforms|frequency-events)(\/|:|$)/,
    OPERATORS,
  ],
];

const routes = new Map();
subscribe('fastify.initialization', ({ fastify }) => {
  fastify.addHook('onRoute', ({ method, url }) => {
    const pattern = url.replace(/(?<!:):\w+/g, '{}').replaceAll('::', ':');
    for (const verb of [method].flat()) {
      const name = `${verb} ${pattern.replace(/^\/api\/v1/, '')}`;
      routes.set(`${verb} ${url}`, { name, method: verb, url: pattern.replace(/{}|\*/g, 'unknown') });
    }
  });
});

const service = useService();
const expectedFor = ({ name }) => EXPECTED.find(([pattern]) => pattern.test(name.replace(/^HEAD/, 'GET')))?.[1];
const isWriting = ({ method }) => !['GET', 'HEAD'].includes(method);

// The broken body stops a request that is let in before it can change anything.
const knock = (route, headers) =>
  service.app.inject({
    method: route.method,
    url: route.url,
    headers: { ...headers, 'content-type': 'application/json' },
    ...(isWriting(route) && { payload: '{' }),
  });

test('every route has an expectation', () => {
  expect(routes.size).toBeGreaterThan(50);
  const unknown = [...routes.values()].filter((route) => !expectedFor(route)).map(({ name }) => name);
  expect(unknown, 'Decide who may call these routes, and add them to EXPECTED in this file').toEqual([]);
});

test.each(ANYONE)('%s gets into exactly the routes that are meant for them', async (role) => {
  const { token } = role === 'nobody' ? {} : await service.ok('POST', '/tokens', { name: role, role });
  const wrong = [];
  for (const route of [...routes.values()].filter(expectedFor)) {
    const { statusCode, headers } = await knock(route, token && { authorization: `Bearer ${token}` });
    const status = headers.location?.startsWith('/sign-in') ? 401 : statusCode;
    // A file that does not exist is no refusal, and neither is a dashboard that is not built.
    const seen = [401, 403, 500].includes(status) ? status : 'let in';
    const refusal = token ? 403 : 401;
    const expected = expectedFor(route).includes(role) ? 'let in' : refusal;
    if (seen !== expected) wrong.push(`${route.name}: expected ${expected}, got ${status}`);
  }
  expect(wrong).toEqual([]);
});

test("no route lets another site's page change something with the cookie", async () => {
  const admin = await signedInUser(service, 'admin', 'admin');
  const writing = [...routes.values()].filter(isWriting);
  for (const headers of [{ origin: 'http://other.test' }, { 'sec-fetch-site': 'cross-site' }]) {
    for (const { method, url, name } of writing) {
      const { body } = await admin.call(method, url.replace('/api/v1', ''), {}, headers);
      expect([name, body.error.code]).toEqual([name, 'CROSS_ORIGIN']);
    }
  }
  const asForm = await admin.call('POST', '/tokens', '{"name":"x","role":"admin"}', { 'content-type': 'text/plain' });
  expect(asForm.status).toBe(415);
  expect((await admin.call('POST', '/tokens', { name: 'x', role: 'admin' }, { origin: service.url })).status).toBe(201);
});

test('a route that declares no access keeps the server from starting', async () => {
  const app = await buildApp(service.context);
  app.get('/api/v1/forgotten', async () => 'secret');
  await expect(app.ready()).rejects.toThrow('declare no config.access: GET /api/v1/forgotten');
});
