import cookies from '@fastify/cookie';
import type { FastifyRequest, RouteOptions } from 'fastify';
import { isSameSecret } from '../catalog/people/secrets.ts';
import { actorOfSession } from '../catalog/people/sessions.ts';
import { actorOfToken } from '../catalog/people/tokens.ts';
import { AppError } from '../core/errors.ts';
import { may, rolesWith, type Actor } from '../core/roles.ts';
import type { Api, ApiContext } from './context.ts';
import { sessionSecretOf } from './session-cookie.ts';

const ADMIN_TOKEN_ACTOR: Actor = { name: 'admin-token', role: 'admin', userId: null };
const READING_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);

/** Holds every route added after this to its `config.access`, before the request's body is read. */
export async function guardRoutes(app: Api, { db, clock }: Pick<ApiContext, 'db' | 'clock'>): Promise<void> {
  await app.register(cookies);
  requireDeclaredAccess(app);

  async function identify(request: FastifyRequest, token: string | undefined): Promise<Actor | undefined> {
    const { adminToken } = app.settings;
    if (token !== undefined) {
      return adminToken && isSameSecret(token, adminToken) ? ADMIN_TOKEN_ACTOR : actorOfToken(db, clock, token);
    }
    const secret = sessionSecretOf(request);
    return secret ? actorOfSession(db, clock, secret) : undefined;
  }

  app.decorateRequest('actor');
  app.addHook('onRequest', async (request, reply) => {
    // Only a request that matches no route has no declared access.
    const { access = 'signed_in', isPage } = request.routeOptions.config;
    const token = bearerTokenOf(request);
    // A browser attaches a cookie by itself, but never a token. Signing in is held to this too.
    if (token === undefined && !READING_METHODS.has(request.method) && isFromAnotherOrigin(request)) {
      throw new AppError('forbidden', 'CROSS_ORIGIN', 'A page of another origin may not make this request.');
    }
    if (access === 'public') return;

    const actor = await identify(request, token);
    if (!actor) {
      if (isPage) return reply.redirect(`/sign-in?next=${encodeURIComponent(request.url.replace(/^[/\\]+/, '/'))}`);
      reply.header('www-authenticate', 'Bearer');
      const message = token === undefined ? 'Sign in, or send a bearer token.' : 'The bearer token is not valid.';
      throw new AppError('unauthenticated', 'UNAUTHENTICATED', message);
    }
    if (access !== 'signed_in' && !may(actor.role, access)) {
      const message = `The role ${actor.role} may not do this. It takes one of: ${rolesWith(access).join(', ')}.`;
      throw new AppError('forbidden', 'FORBIDDEN', message);
    }
    request.actor = actor;
  });
}

// Checked at the end, because a scope may declare access for the routes that a plugin adds to it.
function requireDeclaredAccess(app: Api): void {
  const routes: Pick<RouteOptions, 'method' | 'url' | 'config'>[] = [];
  app.addHook('onRoute', (route) => void routes.push(route));
  app.addHook('onReady', async () => {
    const names = routes.filter(({ config }) => !config?.access).map(({ method, url }) => `${String(method)} ${url}`);
    if (names.length > 0) throw new Error(`These routes declare no config.access: ${names.join(', ')}`);
  });
}

function bearerTokenOf({ headers }: FastifyRequest): string | undefined {
  const token = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
  // Node reads a header as Latin-1, whereas the environment that names the admin token is UTF-8.
  return token && Buffer.from(token, 'latin1').toString();
}

/** Browsers send Sec-Fetch-Site to HTTPS and loopback, and Origin elsewhere. What sends neither is no browser. */
function isFromAnotherOrigin({ headers, host, server }: FastifyRequest): boolean {
  const { origin, 'sec-fetch-site': site } = headers;
  if (site !== undefined) return site !== 'same-origin' && site !== 'none';
  if (origin === undefined || origin === server.settings.publicUrl) return false;
  return !URL.canParse(origin) || new URL(origin).host !== host;
}
