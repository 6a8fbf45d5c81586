import { beforeAll, describe, expect, test } from 'vitest';
import { DAY } from '../../core/clock.ts';
import { hashPassword } from '../../people/passwords.ts';
import { useService } from '../support/service.ts';

const service = useService();
const admin = { username: '管理员 Ops', password: 'correct horse' };

const anonymous = (...args) => service.as().call(...args);
const cookieOf = (reply) => ({ cookie: reply.headers.get('set-cookie').split(';')[0] });
const signIn = async () => cookieOf(await anonymous('POST', '/session', admin));
const tokenFor = async (role) => (await service.ok('POST', '/tokens', { name: `a ${role}`, role })).token;

test('the setup link creates one admin, once, and signs in', async () => {
  const token = service.setupUrl.split('/setup#token=')[1];
  expect((await anonymous('GET', '/setup')).body).toEqual({ needed: true });
  expect((await anonymous('POST', '/setup', { ...admin, token: 'guess' })).status).toBe(403);
  expect((await anonymous('POST', '/setup', { ...admin, token, password: 'short' })).body.error.message).toMatch(
    /^password/,
  );

  const replies = await Promise.all([1, 2].map(() => anonymous('POST', '/setup', { ...admin, token })));
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 409]);
  const created = replies.find(({ status }) => status === 201);
  expect(created.headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax$/);
  const { body } = await anonymous('GET', '/session', undefined, cookieOf(created));
  expect(body).toEqual({ name: admin.username, role: 'admin', user_id: expect.stringMatching(/^usr_/) });
  expect((await anonymous('GET', '/setup')).body).toEqual({ needed: false });

  await service.restart();
  expect(service.setupUrl).toBeNull();
  expect((await anonymous('GET', '/session', undefined, cookieOf(created))).status).toBe(200);
});

describe('a session', () => {
  test('is refused alike for a wrong name and a wrong password, but not for letter case', async () => {
    const wrongName = await anonymous('POST', '/session', { ...admin, username: 'nobody' });
    const wrongPassword = await anonymous('POST', '/session', { ...admin, password: 'wrong' });
    expect([wrongName.status, wrongName.body]).toEqual([401, wrongPassword.body]);
    expect((await anonymous('POST', '/session', { ...admin, username: ' 管理员 OPS' })).status).toBe(200);
    expect((await anonymous('POST', '/session', { ...admin, username: 'a\0' })).status).toBe(400);
  });

  test('ends on sign-out, or after 14 days', async () => {
    const [left, kept] = [await signIn(), await signIn()];
    const statusWith = async (cookie) => (await anonymous('GET', '/session', undefined, cookie)).status;
    expect((await anonymous('DELETE', '/session', undefined, left)).status).toBe(204);
    service.clock.advance(14 * DAY - 1);
    expect([await statusWith(left), await statusWith(kept)]).toEqual([401, 200]);
    service.clock.advance(1);
    expect(await statusWith(kept)).toBe(401);
  });

  test('changes things only from its own origin', async () => {
    const cookie = await signIn();
    const statusWith = async (headers) =>
      (await anonymous('POST', '/tokens', { name: 'x', role: 'viewer' }, { ...cookie, ...headers })).status;
    for (const headers of [{}, { origin: service.url }, { 'sec-fetch-site': 'same-origin' }]) {
      expect(await statusWith(headers)).toBe(201);
    }
    for (const headers of [{ origin: 'http://other.test' }, { origin: 'null' }, { 'sec-fetch-site': 'same-site' }]) {
      expect(await statusWith(headers)).toBe(403);
    }
    expect((await anonymous('POST', '/session', admin, { 'sec-fetch-site': 'cross-site' })).status).toBe(403);
  });
});

describe('a token', () => {
  let token;
  beforeAll(async () => void (token = await tokenFor('worker')));

  test('has its role and no more, which is checked before the body', async () => {
    expect(await service.as(token).get('/session')).toEqual({ name: 'a worker', role: 'worker', user_id: null });
    const post = (client) => client.call('POST', '/tokens', '{broken', { 'content-type': 'application/json' });
    const replies = await Promise.all([service.as(), service.as('unknown'), service.as(token), service].map(post));
    expect(replies.map(({ status, body }) => `${status} ${body.error.code}`)).toEqual([
      '401 UNAUTHENTICATED',
      '401 UNAUTHENTICATED',
      '403 FORBIDDEN',
      '400 INVALID_REQUEST',
    ]);
    expect((await service.call('POST', '/tokens', { name: 'x', role: 'root' })).body.error.message).toMatch(/^role/);
  });

  test('is stored only as a hash, as are cookies and passwords', async () => {
    const { cookie } = await signIn();
    const tables = ['api_token', 'user_session', 'app_user'];
    const stored = JSON.stringify(await Promise.all(tables.map((table) => service.context.db.query(`TABLE ${table}`))));
    expect(stored).toContain('scrypt$');
    for (const secret of [token, cookie.split('=')[1], admin.password]) expect(stored).not.toContain(secret);
  });
});

test('20 passwords may wait to be hashed, and one more is refused until there is room', async () => {
  const hash = () => hashPassword(admin.password);
  const admitted = Promise.all(Array.from({ length: 20 }, hash));
  await expect(hash()).rejects.toMatchObject({ code: 'SIGN_IN_BUSY' });
  expect(new Set(await admitted).size).toBe(20);
  expect(await hash()).toMatch(/^scrypt\$/);
});
