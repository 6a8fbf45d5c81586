import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { DAY, MINUTE } from '../../core/clock.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { isOnServers } from '../support/adapters.ts';
import { COMMAND } from '../support/cli.ts';
import { draftPackage, importFile, QUERY_HEADER } from '../support/packages.ts';
import { PASSWORD, sessionOf, signedInUser } from '../support/people.ts';
import { useService } from '../support/service.ts';

const service = useService({ config: { trustedProxies: ['127.0.0.1'] } });

const signIn = (username, password, address = '192.0.2.1', headers = {}) =>
  service.as().call('POST', '/session', { username, password }, { 'x-forwarded-for': address, ...headers });
const statusOf = async (session) => (await session.call('GET', '/session')).status;
const audit = (query) => service.list(`/audit-log?${new URLSearchParams(query)}`);

describe('users', () => {
  test('one admin is left when two demote each other at once', async () => {
    const admins = [await signedInUser(service, 'first', 'admin'), await signedInUser(service, 'second', 'admin')];
    const replies = await Promise.all(
      admins.map(({ user_id }) => service.call('PATCH', `/users/${user_id}`, { role: 'viewer' })),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
    const [last] = (await service.list('/users')).filter(({ role }) => role === 'admin');
    expect((await service.call('PATCH', `/users/${last.user_id}`, { is_disabled: true })).body.error.code).toBe(
      'LAST_ADMIN',
    );
  });

  test('a new role holds for an open session, and disabling ends it for good', async () => {
    const ann = await signedInUser(service, 'Ann', 'viewer');
    const change = (body) => service.ok('PATCH', `/users/${ann.user_id}`, body);
    expect((await service.call('POST', '/users', { username: 'ANN', role: 'viewer', password: PASSWORD })).status).toBe(
      409,
    );
    expect((await ann.call('GET', '/user-names')).status).toBe(403);
    await change({ role: 'operator' });
    expect((await ann.get('/user-names?keyword=an')).items).toEqual([{ user_id: ann.user_id, username: 'Ann' }]);

    await change({ is_disabled: true });
    expect([await statusOf(ann), (await signIn('Ann', PASSWORD)).status]).toEqual([401, 401]);
    expect((await service.list('/user-names?page_size=1')).map(({ username }) => username)).toEqual([
      'first',
      'second',
    ]);
    await change({ is_disabled: false });
    expect([await statusOf(ann), (await signIn('Ann', PASSWORD)).status]).toEqual([401, 200]);
  });

  test('no new user or token takes a name of the service, and a stored one still signs in', async () => {
    for (const name of [
      'system',
      'Admin-Token',
      'ｓｙｓｔｅｍ',
      'sys\u200btem',
      'command-line',
      'built-in-worker',
      'sample-operator',
    ]) {
      const replies = [
        await service.call('POST', '/users', { username: name, role: 'viewer', password: PASSWORD }),
        await service.call('POST', '/tokens', { name, role: 'viewer' }),
      ];
      expect(replies.map(({ body }) => body.error.code)).toEqual(['NAME_RESERVED', 'NAME_RESERVED']);
    }
    expect((await service.call('POST', '/tokens', { name: '\u200b', role: 'viewer' })).status).toBe(400);

    const { user_id } = await signedInUser(service, 'stored', 'viewer');
    await service.context.db.query(sql`UPDATE app_user SET username = 'system' WHERE user_id = ${user_id}`);
    expect((await signIn('system', PASSWORD)).body).toMatchObject({ user_id });
  });

  test('one can be created disabled', async () => {
    await service.ok('POST', '/users', { username: 'later', role: 'viewer', password: PASSWORD, is_disabled: true });
    expect((await signIn('later', PASSWORD)).status).toBe(401);
  });

  test('changing or resetting a password ends the sessions from before, and is audited without it', async () => {
    const bo = await signedInUser(service, 'bo', 'viewer');
    const change = (current_password) =>
      bo.call('POST', '/session/password', { current_password, new_password: 'the second one' });
    expect((await change('wrong')).body.error.code).toBe('WRONG_PASSWORD');
    const renewed = sessionOf(service, await change(PASSWORD));
    expect([await statusOf(bo), await statusOf(renewed)]).toEqual([401, 200]);

    await service.ok('POST', `/users/${bo.user_id}/password`, { password: 'the third one' });
    expect([await statusOf(renewed), (await signIn('bo', 'the third one')).status]).toEqual([401, 200]);
    const records = await audit({ keyword: bo.user_id });
    expect(records.map(({ action }) => action)).toEqual(['user.reset_password', 'user.change_password', 'user.create']);
    expect(JSON.stringify(records)).not.toMatch(/scrypt|second one|third one/);
  });
});

test('a token shows its last use, and stops at once when revoked', async () => {
  const { token, token_id } = await service.ok('POST', '/tokens', { name: 'crawler', role: 'worker' });
  expect(await service.list('/tokens')).toMatchObject([{ token_id, last_used_at: null }]);
  await service.as(token).get('/session');
  await service.ok('DELETE', `/tokens/${token_id}`);
  await service.ok('DELETE', `/tokens/${token_id}`);
  expect(await statusOf(service.as(token))).toBe(401);
  expect(await service.list('/tokens?status=active')).toEqual([]);
  const [listed] = await service.list('/tokens?status=revoked');
  expect(new Date(listed.last_used_at)).toEqual(service.clock.now());
  const records = await audit({ action: 'token' });
  expect(records.map(({ action }) => action)).toEqual(['token.revoke', 'token.create']);
  expect(JSON.stringify([listed, records])).not.toContain(token);
});

describe('the limit on sign-in attempts', () => {
  beforeEach(() => service.clock.advance(15 * MINUTE));
  const guess = async (count, attempt) =>
    (await Promise.all(Array.from({ length: count }, (_, index) => attempt(index)))).filter(
      ({ status }) => status === 401,
    ).length;

  test('holds a name at one network to 5 in 15 minutes, however they are sent', async () => {
    expect(await guess(8, (index) => signIn(index % 2 ? 'ANN' : 'ann', 'wrong', `2001:db8::${index + 1}`))).toBe(5);
    service.clock.advance(14 * MINUTE);
    const refused = await signIn('Ann', PASSWORD, '2001:db8::99');
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '60']);
    expect((await signIn('Ann', PASSWORD, '192.0.2.2')).status).toBe(200);
    service.clock.advance(MINUTE);
    expect((await signIn('Ann', PASSWORD, '2001:db8::99')).status).toBe(200);
  });

  test('holds a name to 20 from all addresses, except in a browser where it has signed in', async () => {
    const { browserCookie: cookie } = await signedInUser(service, 'target', 'viewer');
    expect(await guess(20, (index) => signIn('target', 'wrong', `192.0.2.${index % 4}`))).toBe(20);
    expect((await signIn('target', PASSWORD, '192.0.2.200')).status).toBe(429);
    expect((await signIn('target', PASSWORD, '192.0.2.200', { cookie: 'crawlbook_browser=other' })).status).toBe(429);
    expect((await signIn('target', PASSWORD, '192.0.2.1', { cookie })).status).toBe(200);
  });

  test('holds an address to 50 over all names, counting those at other servers', async () => {
    await service.context.db.query(
      sql`INSERT INTO sign_in_attempt SELECT n::text, n::text, '192.0.2.7', ${service.clock.now()} FROM generate_series(1, 49) n`,
    );
    expect(await guess(3, (index) => signIn(`name ${index}`, 'wrong', '::ffff:192.0.2.7'))).toBe(1);
  });
});

test('the audit log is searched by each filter, and keeps a deleted package with its name', async () => {
  service.clock.advance(DAY);
  const pack = await draftPackage(service, '篮球 100%');
  const rows = ['"say ""Hi""",youtube,normal,7,a,b,c', 'other,youtube,normal,7,a,b,c'];
  const { batch_id } = await importFile(service, pack, 'queries', [QUERY_HEADER, ...rows].join('\n'));
  await service.ok('DELETE', `${pack.path}?confirm=true`);

  const all = await audit({ package_id: pack.id });
  expect(all[0]).toMatchObject({ package_name: '篮球 100%', is_package_deleted: true, actor: 'admin-token' });
  expect(all.at(-1).action).toBe('package.create');
  for (const query of [
    { keyword: '%', page_size: 1 },
    { from: '2026-03-11', to: '2026-03-11', actor: '' },
  ]) {
    expect(await audit(query)).toEqual(all);
  }
  const [row] = await audit({ keyword: 'SAY "hi"', batch_id });
  expect(row).toMatchObject({ row_number: 2, file_sha256: expect.stringMatching(/^\w{64}$/) });
  expect(await audit({ source_id: row.source_id, batch_id })).toEqual([row]);
  expect(await audit({ package_id: pack.id, to: '2026-03-10' })).toEqual([]);
  expect(await audit({ actor: 'BO' })).toMatchObject([{ action: 'user.change_password' }]);
  expect((await service.call('GET', '/audit-log?from=2026-03-12&to=2026-03-11')).status).toBe(400);
});

describe('reset-admin', () => {
  const run = (...args) =>
    new Promise((resolve) => {
      const env = {
        ...process.env,
        CRAWLBOOK_DATA_DIR: service.config.dataDir,
        DATABASE_URL: service.config.databaseUrl ?? '',
      };
      execFile(process.execPath, [...COMMAND, 'reset-admin', ...args], { env }, (_, stdout, stderr) =>
        resolve(stdout + stderr),
      );
    });

  test('works beside a server on Postgres, and says what to do when the embedded database is in use', async () => {
    expect(await run()).toMatch(isOnServers ? /Password: / : /is using it\. Stop that server/);
    expect(await run('--data-dir', join(service.config.dataDir, 'typo'))).toMatch(
      isOnServers ? /Password: / : /holds no database/,
    );
  });

  test('makes a disabled user an admin with a new password', async () => {
    const [{ user_id }] = await service.list('/users?keyword=target');
    await service.ok('PATCH', `/users/${user_id}`, { is_disabled: true });
    let output;
    await service.restart(async () => void (output = await run('--username', 'target')));
    expect((await signIn('target', /Password: (\S+)/.exec(output)[1])).body).toMatchObject({ role: 'admin', user_id });
    expect(await audit({ actor: 'command-line', keyword: user_id })).toHaveLength(2);
  });
});

describe('personal tokens', () => {
  async function tokenOf(user, name = 'Superset') {
    const { token, token_id } = (await user.call('POST', '/session/tokens', { name })).body;
    const call = (method, path, body) => service.as().call(method, path, body, { authorization: `Bearer ${token}` });
    return { token, token_id, call };
  }

  test('one acts as its user, in the role that they have now, until they are disabled', async () => {
    const mei = await signedInUser(service, 'mei', 'analyst');
    const own = await tokenOf(mei);
    const change = (body) => service.ok('PATCH', `/users/${mei.user_id}`, body);
    await mei.call('POST', '/sql/saved-queries', { name: 'Private', query: 'SELECT 1' });
    expect((await own.call('GET', '/sql/saved-queries')).body.items).toMatchObject([{ name: 'Private' }]);
    expect((await own.call('POST', '/sql', { query: 'SELECT 1' })).status).toBe(200);
    expect(await audit({ action: 'sql.query' })).toMatchObject([{ actor: 'mei' }]);

    await change({ role: 'viewer' });
    expect((await own.call('POST', '/sql', { query: 'SELECT 1' })).status).toBe(403);
    const [listed] = await service.list('/tokens');
    expect(listed).toMatchObject({ name: 'Superset', role: 'viewer', user_id: mei.user_id });
    expect((await mei.get('/session/tokens')).items).toEqual([listed]);
    expect(JSON.stringify([listed, await audit({ action: 'token' })])).not.toContain(own.token);

    await change({ is_disabled: true });
    expect(await statusOf(own)).toBe(401);
    await change({ is_disabled: false });
    expect(await statusOf(own)).toBe(401);
  });

  test("not even an admin's makes another way in", async () => {
    const root = await signedInUser(service, 'root', 'admin');
    const own = await tokenOf(root);
    for (const [path, body] of [
      ['/session/tokens', { name: 'more' }],
      ['/tokens', { name: 'more', role: 'admin' }],
      ['/users', { username: 'more', role: 'admin', password: PASSWORD }],
      ['/session/password', { current_password: PASSWORD, new_password: 'another password' }],
      [`/users/${root.user_id}/password`, { password: 'another password' }],
    ])
      expect([path, (await own.call('POST', path, body)).body.error.code]).toEqual([path, 'SIGN_IN_NEEDED']);
    const change = async (body) => (await own.call('PATCH', `/users/${root.user_id}`, body)).body;
    for (const body of [{ role: 'admin' }, { is_disabled: false }])
      expect(await change(body)).toMatchObject({ error: { code: 'SIGN_IN_NEEDED' } });
    const { user_id } = await service.ok('POST', '/users', { username: 'leaver', role: 'viewer', password: PASSWORD });
    expect((await own.call('PATCH', `/users/${user_id}`, { is_disabled: true })).body.is_disabled).toBe(true);
    expect((await service.call('POST', '/session/tokens', { name: 'n' })).body.error.code).toBe('NOT_A_USER');
    expect((await service.call('GET', '/session/tokens')).body.error.code).toBe('NOT_A_USER');
  });

  test('only its user or an admin revokes one, and a user has at most 20', async () => {
    const [kim, lee] = [await signedInUser(service, 'kim', 'viewer'), await signedInUser(service, 'lee', 'viewer')];
    expect((await kim.call('POST', '/session/tokens', { name: 'n', role: 'admin' })).status).toBe(400);
    const [first, second] = await Promise.all(Array.from({ length: 20 }, () => tokenOf(kim)));
    const another = () => kim.call('POST', '/session/tokens', { name: 'n' });
    expect((await another()).body.error.code).toBe('TOO_MANY_TOKENS');

    expect((await lee.get('/session/tokens')).items).toEqual([]);
    expect((await lee.call('DELETE', `/session/tokens/${first.token_id}`)).status).toBe(404);
    expect(await statusOf(first)).toBe(200);
    await kim.call('DELETE', `/session/tokens/${first.token_id}`);
    await service.ok('DELETE', `/tokens/${second.token_id}`);
    expect([await statusOf(first), await statusOf(second), (await another()).status]).toEqual([401, 401, 201]);
  });
});
