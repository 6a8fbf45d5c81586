import cookies from '@fastify/cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { MINUTE, SECOND, type Clock } from '../../core/clock.ts';
import { AppError } from '../../core/errors.ts';
import { may, rolesWith, type Actor, type Permission } from '../../core/roles.ts';
import {
  askForCredential,
  bearerTokenOf,
  hashSecret,
  isSameSecret,
  newSecret,
  refuseOtherOrigins,
  requireDeclaredAccess,
  sessionCookieAttributes,
} from '../../infra/http/credentials.ts';
import { inTime, StoreDownError } from '../../infra/outage.ts';
import { actorOfSession, SESSION_LIFETIME_MS } from '../../people/sessions.ts';
import { actorOfToken } from '../../people/tokens.ts';
import type { Api, ApiContext } from './context.ts';

export const SESSION_COOKIE = 'crawlbook_session';

export const sessionSecretOf = (request: FastifyRequest): string | undefined => request.cookies[SESSION_COOKIE];

export function setSessionCookie(reply: FastifyReply, secret: string, lifetimeMs = SESSION_LIFETIME_MS): void {
  reply.setCookie(SESSION_COOKIE, secret, { ...attributesFor(reply.request), maxAge: lifetimeMs / SECOND });
}

export function clearSessionCookie(reply: FastifyReply): void {
  reply.clearCookie(SESSION_COOKIE, attributesFor(reply.request));
}

const attributesFor = (request: FastifyRequest) => sessionCookieAttributes(request, request.server.settings.publicUrl);

const LOOKUP_LIMIT_MS = 2 * SECOND;
const FORGOTTEN_WHEN_IDLE_MS = 10 * MINUTE;

type Lookup = (token: string) => Promise<Actor | undefined>;

/** While the lookup fails, a token that was good before and has been in use ever since still counts. */
function rememberTokens(lookUp: Lookup, clock: Clock): Lookup {
  const remembered = new Map<string, { actor: Actor; usedAt: number }>();
  return async (token) => {
    const now = clock.now().getTime();
    for (const [key, { usedAt }] of remembered) if (now - usedAt > FORGOTTEN_WHEN_IDLE_MS) remembered.delete(key);
    const key = hashSecret(token);
    const known = remembered.get(key);
    const actor = await (known ? inTime(lookUp(token), LOOKUP_LIMIT_MS).catch(() => known.actor) : lookUp(token));
    if (actor) remembered.set(key, { actor, usedAt: now });
    else remembered.delete(key);
    return actor;
  };
}

const ADMIN_TOKEN_ACTOR: Actor = { name: 'admin-token', role: 'admin', userId: null };
const OWN_WORKER_ACTOR: Actor = { name: 'built-in-worker', role: 'worker', userId: null };

declare module 'fastify' {
  interface FastifyInstance {
    /** The bearer token of `serve --worker`. It is made at each start and stored nowhere. */
    ownWorkerToken: string;
  }
  interface FastifyContextConfig {
    /** A token that is in steady use on this route keeps working while Postgres cannot confirm it. */
    isForOutages?: boolean;
  }
}

/** Holds every route added after this to its `config.access`, before the request's body is read. */
export async function guardRoutes(
  app: Api,
  { db, clock }: Pick<ApiContext, 'db' | 'clock'>,
  tokenOf = bearerTokenOf,
): Promise<void> {
  await app.register(cookies);
  requireDeclaredAccess(app);
  app.decorate('ownWorkerToken', newSecret());

  const lookUp = (token: string) => actorOfToken(db, clock, token);
  const lookUpOrRecall = rememberTokens(lookUp, clock);

  async function identify(request: FastifyRequest, token: string | undefined): Promise<Actor | undefined> {
    const { adminToken } = app.settings;
    if (token !== undefined) {
      if (isSameSecret(token, app.ownWorkerToken)) return OWN_WORKER_ACTOR;
      if (adminToken && isSameSecret(token, adminToken)) return ADMIN_TOKEN_ACTOR;
      return request.routeOptions.config.isForOutages ? lookUpOrRecall(token) : lookUp(token);
    }
    const secret = sessionSecretOf(request);
    return secret ? actorOfSession(db, clock, secret) : undefined;
  }

  app.decorateRequest('actor');
  app.addHook('onRequest', async (request, reply) => {
    // Only a request that matches no route has no declared access.
    const { access = 'signed_in', isPage } = request.routeOptions.config;
    const token = tokenOf(request);
    refuseOtherOrigins(request, app.settings.publicUrl);
    if (access === 'public') return;

    let actor;
    try {
      actor = await identify(request, token);
    } catch (error) {
      // A page's shell holds no data, and can say in the reader's language what is down.
      if (isPage && error instanceof StoreDownError) return;
      throw error;
    }
    if (!actor) return askForCredential(request, reply);
    if (access !== 'signed_in') requirePermission(actor, access);
    request.actor = actor;
  });
}

/** For a handler too, where a part of a request takes more than its route does. */
export function requirePermission(actor: Pick<Actor, 'role'>, permission: Permission): void {
  if (may(actor.role, permission)) return;
  const message = `The role ${actor.role} may not do this. It takes one of: ${rolesWith(permission).join(', ')}.`;
  throw new AppError('forbidden', 'FORBIDDEN', message);
}
