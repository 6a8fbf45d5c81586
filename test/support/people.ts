export const PASSWORD = 'a password for tests';

const cookieNamed = (reply, name) =>
  reply.headers
    .getSetCookie()
    .find((cookie) => cookie.startsWith(`${name}=`))
    ?.split(';')[0];

/** Calls the API with the cookies that a sign-in answered with. */
export function sessionOf(service, reply) {
  const cookie = cookieNamed(reply, 'crawlbook_session');
  const call = (method, path, body, headers) => service.as().call(method, path, body, { cookie, ...headers });
  return {
    ...reply.body,
    call,
    get: async (path) => (await call('GET', path)).body,
    browserCookie: cookieNamed(reply, 'crawlbook_browser'),
  };
}

export async function signedInUser(service, username, role) {
  await service.ok('POST', '/users', { username, role, password: PASSWORD });
  return sessionOf(service, await service.as().call('POST', '/session', { username, password: PASSWORD }));
}
