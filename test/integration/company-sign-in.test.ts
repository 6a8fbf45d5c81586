import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { DAY, HOUR } from '../../core/clock.ts';
import { StoreDownError } from '../../infra/outage.ts';
import { restoreAdmin } from '../../people/manage-users.ts';
import { buildApp } from '../../server/api/app.ts';
import { newKey, startProvider } from '../support/company.ts';
import { PASSWORD, signedInUser } from '../support/people.ts';
import { useService } from '../support/service.ts';

const SITE = 'https://crawlbook.test';
const ADMINS = 'CN=Crawl Admins,DC=test';

const company = await startProvider();
const service = useService({ config: { publicUrl: SITE, company: company.settingsFor(SITE) } });

// So the service starts while the provider is down.
await company.stop();
beforeAll(() => company.serve(SITE));
afterEach(() => (company.intercept = undefined));
afterAll(() => company.stop());

/** Another API server on the same database. */
async function otherApp(env) {
  const app = await buildApp(service.context, { publicUrl: SITE, company: env && company.settingsFor(SITE, env) });
  onTestFinished(() => app.close());
  return app;
}

const start = (next, app = service.app) => app.inject({ url: '/api/v1/session/oidc/start', query: next && { next } });

async function comeBack(url, started, app = service.app) {
  const cookies = Object.fromEntries(started.cookies.map(({ name, value }) => [name, value]));
  const reply = await app.inject({ url: url.pathname + url.search, cookies });
  const session = reply.cookies.find(({ name }) => name === 'crawlbook_session');
  const call = (method, path, body) =>
    service.as().call(method, path, body, { cookie: `crawlbook_session=${session?.value}` });
  return { location: reply.headers.location, session, call, me: (await call('GET', '/session')).body };
}

async function signIn(person, { next, app, finishAt = app, alter = () => {} } = {}) {
  company.person = person;
  const started = await start(next, app);
  const url = new URL(started.headers.location);
  alter(url.searchParams);
  return comeBack(await company.visit(url), started, finishAt);
}

const person = (sub, ...groups) => ({ sub, preferred_username: sub, groups });
const refused = (code) => ({ location: `/sign-in?error=${code}`, session: undefined });
const statusOf = async ({ call }) => (await call('GET', '/session')).status;
const auditOf = async ({ me }) => (await service.list(`/audit-log?action=user&keyword=${me.user_id}`)).reverse();

test('a provider that is down stops neither the start nor anybody later', async () => {
  expect((await service.as().get('/session/oidc')).start_url).toBe(`${SITE}/api/v1/session/oidc/start`);
  expect((await start('/sql')).headers.location).toBe('/sign-in?error=PROVIDER_DOWN&next=%2Fsql');
  await company.restart();
  expect((await signIn(person('first', 'staff'))).me).toMatchObject({ name: 'first', role: 'viewer' });
});

test('while Postgres is down, a browser is led back to the sign-in page', async () => {
  company.person = person('early', 'staff');
  const down = new StoreDownError('postgres', new Error('A fault made by the test'));
  for (const method of ['query', 'transaction']) vi.spyOn(service.context.db, method).mockRejectedValue(down);
  onTestFinished(() => vi.restoreAllMocks());
  const started = await start();
  expect(await comeBack(await company.visit(new URL(started.headers.location)), started)).toMatchObject(
    refused('DATABASE_DOWN'),
  );
});

test('the setup link works until there is an admin', async () => {
  expect(await service.as().get('/setup')).toEqual({ needed: true });
  await signIn(person('boss', 'staff', ADMINS));
  expect(await service.as().get('/setup')).toEqual({ needed: false });

  await signIn(person('boss', 'staff'));
  const token = service.setupUrl.split('=')[1];
  const { body } = await service.as().call('POST', '/setup', { token, username: 'late', password: PASSWORD });
  expect(body.error.code).toBe('INVALID_SETUP_TOKEN');
});

describe('the flow', () => {
  test('begins in one process and ends in another, at the page that was asked for', async () => {
    const next = '/explore?platform=tiktok&q=a%20b#top';
    const ann = await signIn(person('ann', 'ops'), { next, finishAt: await otherApp({}) });
    expect(ann).toMatchObject({ location: next, me: { name: 'ann', role: 'operator' } });
    expect(ann.session).toMatchObject({ httpOnly: true, secure: true, sameSite: 'Lax', maxAge: 12 * 3600 });
    expect(await service.list('/users?keyword=ann')).toMatchObject([
      { oidc_issuer: company.issuer, oidc_subject: 'ann' },
    ]);
  });

  test.each(['https://other.test/', '//other.test', '/\\other.test', '/.//other.test', `/${'a'.repeat(3000)}`])(
    'returns only to a path of this site, case %#',
    async (next) => expect((await signIn(person('ann', 'ops'), { next })).location).toBe('/'),
  );

  test('ends only in the browser that began it, and once', async () => {
    company.person = person('ann', 'ops');
    const [mine, other] = [await start(), await start()];
    const url = await company.visit(mine.headers.location);
    expect(await comeBack(url, other)).toMatchObject(refused('EXPIRED'));
    expect((await comeBack(url, { cookies: [...mine.cookies, ...other.cookies] })).me.name).toBe('ann');
    expect(await comeBack(url, mine)).toMatchObject(refused('FAILED'));
  });

  test.each(['nonce', 'code_challenge'])('fails when the provider was given another %s', async (name) => {
    const alter = (query) => query.set(name, 'a'.repeat(43));
    expect(await signIn(person('ann', 'ops'), { alter })).toMatchObject(refused('FAILED'));
  });

  test("fails when the ID token is not signed with the provider's key", async () => {
    const keys = JSON.stringify({ keys: [newKey('publicKey')] });
    company.intercept = ({ url }, response) =>
      url === '/jwks' && response.setHeader('content-type', 'application/json').end(keys);
    expect(await signIn(person('ann', 'ops'))).toMatchObject(refused('FAILED'));
  });

  test('says when the person cancels, and when the provider fails halfway', async () => {
    expect(await signIn(undefined)).toMatchObject(refused('DENIED'));
    const ann = await signIn(person('ann', 'ops'));
    for (const path of ['/token', '/me']) {
      company.intercept = ({ url }, response) => url === path && response.writeHead(503).end();
      expect(await signIn(person('ann', 'ops'))).toMatchObject(refused('PROVIDER_DOWN'));
    }
    expect(await statusOf(ann)).toBe(200);
  });

  test('works as a public client with a nested claim in the ID token, and with only basic authentication', async () => {
    onTestFinished(() => company.serve(SITE));
    company.serve(SITE, { clientAuthMethods: ['client_secret_basic'] });
    expect((await signIn(person('ann', 'ops'))).me.name).toBe('ann');

    company.serve(SITE, { client: { token_endpoint_auth_method: 'none' }, conformIdTokenClaims: false });
    company.intercept = ({ url }, response) => url === '/me' && response.writeHead(503).end();
    const app = await otherApp({ CRAWLBOOK_OIDC_CLIENT_SECRET: '', CRAWLBOOK_OIDC_ROLES_CLAIM: 'realm.role' });
    const { me } = await signIn({ sub: 'n', email: 'nested@company.test', realm: { role: 'ops' } }, { app });
    expect(me).toMatchObject({ name: 'nested@company.test', role: 'operator' });
  });

  test('takes the name claim from UserInfo, though the ID token has an e-mail address', async () => {
    onTestFinished(() => company.serve(SITE));
    company.serve(SITE, { conformIdTokenClaims: false });
    const info = JSON.stringify({ sub: 'u', preferred_username: 'uma' });
    company.intercept = ({ url }, response) =>
      url === '/me' && response.setHeader('content-type', 'application/json').end(info);
    expect((await signIn({ sub: 'u', email: 'uma@company.test', groups: ['ops'] })).me.name).toBe('uma');
  });

  test('is off without its settings', async () => {
    const app = await otherApp();
    expect((await app.inject('/api/v1/session/oidc')).json()).toEqual({ start_url: null, label: null });
    expect((await start(undefined, app)).json().error.code).toBe('COMPANY_SIGN_IN_OFF');
  });
});

describe('a company user', () => {
  test('is known by issuer and subject, and never takes over a name', async () => {
    const local = await signedInUser(service, 'Lee', 'admin');
    const named = async (sub, name) => (await signIn({ ...person(sub, 'staff'), preferred_username: name })).me;
    const lee = await named('lee-1', 'lee');
    expect(lee).toMatchObject({ name: 'lee (2)', role: 'viewer' });
    expect(await named('lee-1', 'renamed')).toEqual(lee);
    expect((await named('lee-2', 'LEE')).name).toBe('LEE (3)');
    expect((await named('s', 'System')).name).toBe('System (2)');
    expect((await named('blank', ' ')).name).toBe('user');
    expect(await local.get('/session')).toEqual({ name: 'Lee', role: 'admin', user_id: local.user_id });

    const second = await startProvider();
    onTestFinished(() => second.stop());
    second.serve(SITE);
    second.person = person('lee-1', 'staff');
    const app = await otherApp({ CRAWLBOOK_OIDC_ISSUER: second.issuer });
    const started = await start(undefined, app);
    expect((await comeBack(await second.visit(started.headers.location), started, app)).me.name).toBe('lee-1');
  });

  test('is created once by two first sign-ins at one moment', async () => {
    const [one, other] = await Promise.all([1, 2].map(() => signIn(person('twice', 'staff'))));
    expect([one.me.name, other.me.name]).toEqual(['twice', 'twice']);
  });

  test('has the role of their last sign-in everywhere, and with none is out', async () => {
    expect(await signIn(person('stranger', 'sales'))).toMatchObject(refused('NO_ROLE'));
    expect(await service.list('/users?keyword=stranger')).toEqual([]);

    const bo = await signIn(person('bo', 'staff', 'ops'));
    const script = service.as((await bo.call('POST', '/session/tokens', { name: 'script' })).body.token);
    await signIn(person('bo', 'staff'));
    expect([bo.me.role, (await script.get('/session')).role]).toEqual(['operator', 'viewer']);

    expect(await signIn(person('bo'))).toMatchObject(refused('NO_ROLE'));
    expect([await statusOf(bo), await statusOf(script)]).toEqual([401, 401]);
    await signIn(person('bo', 'staff'));
    expect([await statusOf(bo), await statusOf(script)]).toEqual([401, 200]);
    expect(await auditOf(bo)).toMatchObject([
      { action: 'user.create', actor: 'system', after_value: { role: 'operator', oidc_subject: 'bo' } },
      { action: 'user.update', after_value: { role: 'viewer' } },
      { action: 'user.lose_role' },
    ]);
  });

  test('stays out while disabled', async () => {
    const cy = await signIn(person('cy', 'ops'));
    await service.ok('PATCH', `/users/${cy.me.user_id}`, { is_disabled: true });
    expect(await statusOf(cy)).toBe(401);
    expect(await signIn(person('cy', ADMINS))).toMatchObject(refused('DISABLED'));
    await service.ok('PATCH', `/users/${cy.me.user_id}`, { is_disabled: false });
    expect((await signIn(person('cy', 'ops'))).me.user_id).toBe(cy.me.user_id);
  });

  test('gets neither a password nor a role from here', async () => {
    const di = await signIn(person('di', ADMINS));
    const path = `/users/${di.me.user_id}`;
    const replies = [
      await service.call('PATCH', path, { role: 'viewer' }),
      await service.call('POST', `${path}/password`, { password: PASSWORD }),
      await di.call('POST', '/session/password', { current_password: '', new_password: PASSWORD }),
    ];
    expect(replies.map(({ body }) => body.error.code)).toEqual(Array(3).fill('COMPANY_USER'));
    expect((await service.as().call('POST', '/session', { username: 'di', password: '' })).status).toBe(401);

    const restore = (name) => restoreAdmin(service.context.db, service.clock, name, PASSWORD);
    await expect(restore('di')).rejects.toMatchObject({ code: 'COMPANY_USER' });
    const lee = await restore();
    expect(lee.username).toBe('Lee');

    await service.ok('PATCH', `/users/${lee.user_id}`, { role: 'viewer' });
    await signIn(person('admin', 'staff'));
    const made = await restore();
    expect(made).toMatchObject({ username: 'admin (2)', role: 'admin', oidc_issuer: null });
    expect((await restore()).user_id).toBe(made.user_id);
  });

  test('who stops signing in loses the session after 12 hours, and tokens after 30 days', async () => {
    const ed = await signIn(person('ed', 'staff'));
    const script = service.as((await ed.call('POST', '/session/tokens', { name: 'script' })).body.token);
    expect(Date.parse(ed.me.tokens_valid_until)).toBe(service.clock.now().getTime() + 30 * DAY);
    const statusesAfter = async (ms) => {
      service.clock.advance(ms);
      return [await statusOf(ed), await statusOf(script)];
    };
    expect(await statusesAfter(12 * HOUR - 1)).toEqual([200, 200]);
    expect(await statusesAfter(1)).toEqual([401, 200]);
    expect(await statusesAfter(29.5 * DAY)).toEqual([401, 401]);
  });
});

test('a password works while the provider is down', async () => {
  await company.stop();
  onTestFinished(() => company.restart());
  expect((await signedInUser(service, 'local', 'viewer')).name).toBe('local');
});

test.each([
  [{ CRAWLBOOK_OIDC_ISSUER: 'http://id.company.test' }, /^CRAWLBOOK_OIDC_ISSUER must be an https/],
  [{ CRAWLBOOK_OIDC_CLIENT_ID: ' ' }, /^CRAWLBOOK_OIDC_CLIENT_ID must be set/],
  [{ CRAWLBOOK_OIDC_ROLES: 'admin=a;worker=b' }, /^CRAWLBOOK_OIDC_ROLES must be like/],
  [{ CRAWLBOOK_OIDC_SCOPES: 'profile' }, /openid among them/],
  [{ CRAWLBOOK_PUBLIC_URL: '' }, /needs CRAWLBOOK_PUBLIC_URL/],
])('the settings refuse %o', (env, message) => expect(() => company.settingsFor(SITE, env)).toThrow(message));
