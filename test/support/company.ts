// A company's OpenID Connect provider on loopback: oidc-provider, with a sign-in page that asks nothing.
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Provider } from 'oidc-provider';
import { readConfig } from '../../server/wiring/config.ts';

const CLIENT = { client_id: 'crawlbook', client_secret: 'a secret: with/odd+characters' };

export const newKey = (part = 'privateKey') => ({
  ...generateKeyPairSync('rsa', { modulusLength: 2048 })[part].export({ format: 'jwk' }),
  kid: 'only',
});

export async function startProvider() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  const issuer = `http://127.0.0.1:${port}`;
  const jwks = { keys: [newKey()] };

  const company = {
    issuer,
    /** The claims of whoever signs in next. With none, they cancel. */
    person: undefined,
    /** Answers a request in the provider's place when it returns true. */
    intercept: undefined,

    settingsFor: (publicUrl, env = {}) =>
      readConfig({
        CRAWLBOOK_PUBLIC_URL: publicUrl,
        CRAWLBOOK_OIDC_ISSUER: issuer,
        CRAWLBOOK_OIDC_CLIENT_ID: CLIENT.client_id,
        CRAWLBOOK_OIDC_CLIENT_SECRET: CLIENT.client_secret,
        CRAWLBOOK_OIDC_ROLES: 'admin=CN=Crawl Admins,DC=test; operator=ops; viewer=staff',
        ...env,
      }).company,

    /** Registers the client, in place of an earlier one. `options` are oidc-provider's. */
    serve(publicUrl, { client, ...options } = {}) {
      const provider = new Provider(issuer, {
        clients: [{ ...CLIENT, redirect_uris: [`${publicUrl}/api/v1/session/oidc/callback`], ...client }],
        jwks,
        cookies: { keys: ['for tests'] },
        pkce: { required: () => true },
        features: { devInteractions: { enabled: false } },
        claims: { profile: ['preferred_username', 'name', 'groups', 'realm'], email: ['email'] },
        findAccount: (_, accountId) => ({ accountId, claims: () => company.person }),
        ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
        ...options,
      });
      const answer = provider.callback();
      server.removeAllListeners('request').on('request', async (request, response) => {
        if (company.intercept?.(request, response)) return;
        if (!request.url.startsWith('/interaction/')) return answer(request, response);
        if (!company.person) return provider.interactionFinished(request, response, { error: 'access_denied' });
        const accountId = company.person.sub;
        const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
        grant.addOIDCScope('openid profile email');
        const consent = { grantId: await grant.save() };
        return provider.interactionFinished(request, response, { login: { accountId }, consent });
      });
    },

    /** Takes a fresh browser through the provider, and returns the address that it is sent back to. */
    async visit(url) {
      const cookies = new Map();
      let next = new URL(url);
      while (next.origin === issuer) {
        const cookie = [...cookies].map((pair) => pair.join('=')).join('; ');
        const { headers } = await fetch(next, { redirect: 'manual', headers: { cookie, connection: 'close' } });
        for (const line of headers.getSetCookie()) cookies.set(...line.split(';')[0].split('='));
        if (!headers.has('location')) throw new Error(`The provider stopped at ${next.pathname}`);
        next = new URL(headers.get('location'), next);
      }
      return next;
    },

    async stop() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
    restart: () => once(server.listen(port, '127.0.0.1'), 'listening'),
  };
  return company;
}
