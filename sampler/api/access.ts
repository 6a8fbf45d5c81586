import cookies from '@fastify/cookie';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { SECOND } from '../../core/clock.ts';
import { AppError } from '../../core/errors.ts';
import {
  askForCredential,
  bearerTokenOf,
  isSameSecret,
  refuseOtherOrigins,
  requireDeclaredAccess,
  sessionCookieAttributes,
} from '../../infra/http/credentials.ts';
import type { Api } from '../../infra/http/server.ts';
import type { SamplerContext } from '../context.ts';
import { samplerSessionSchema, samplerSignInSchema } from '../contracts/sampler.ts';
import { closeSession, nameOfSession, openSession, SESSION_LIFETIME_MS } from '../tables/sessions.ts';

// Cookies ignore ports, so the name differs from the main server's.
export const SESSION_COOKIE = 'crawlbook_sampler_session';

export const ADMIN = { access: 'signed_in' } as const;
export const ADMIN_OR_PARTNER = { access: 'signed_in', admitsPartners: true } as const;

export interface AccessSettings {
  adminToken: string;
  partnerToken?: string | undefined;
  publicUrl?: string | undefined;
}

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The sampler's token for outside parties may call the route. */
    admitsPartners?: boolean;
  }
  interface FastifyRequest {
    /** In the sampler: the admin's name for the audit trail. */
    operator: string;
  }
}

export async function guardRoutes(app: Api, { db, clock }: SamplerContext, settings: AccessSettings): Promise<void> {
  const { adminToken, partnerToken, publicUrl } = settings;
  await app.register(cookies);
  requireDeclaredAccess(app);

  async function operatorOf(request: FastifyRequest, token: string | undefined): Promise<string | undefined> {
    if (token !== undefined) return isSameSecret(token, adminToken) ? 'admin-token' : undefined;
    const secret = request.cookies[SESSION_COOKIE];
    return secret ? nameOfSession(db, clock.now(), adminToken, secret) : undefined;
  }

  app.decorateRequest('operator', '');
  app.addHook('onRequest', async (request, reply) => {
    const { access, admitsPartners } = request.routeOptions.config;
    refuseOtherOrigins(request, publicUrl);
    if (access === 'public') return;
    const token = bearerTokenOf(request);
    if (token && partnerToken && isSameSecret(token, partnerToken)) {
      if (admitsPartners) return;
      throw new AppError('forbidden', 'FORBIDDEN', 'This token may only claim domains and send hints.');
    }
    const operator = await operatorOf(request, token);
    if (operator === undefined) return askForCredential(request, reply);
    request.operator = operator;
  });
}

export function sessionRoutes(
  app: Api,
  { db, clock }: SamplerContext,
  { adminToken, publicUrl }: AccessSettings,
): void {
  const tags = ['Session'];
  const response = { 200: samplerSessionSchema };

  app.post(
    '/v1/session',
    {
      config: { access: 'public' },
      schema: { tags, summary: 'Sign a browser in with the admin token', body: samplerSignInSchema, response },
    },
    async (request, reply) => {
      const { token, name } = request.body;
      if (!isSameSecret(token, adminToken))
        throw new AppError('unauthenticated', 'INVALID_TOKEN', 'This is not the admin token.');
      const secret = await openSession(db, clock.now(), adminToken, name);
      reply.setCookie(SESSION_COOKIE, secret, {
        ...sessionCookieAttributes(request, publicUrl),
        maxAge: SESSION_LIFETIME_MS / SECOND,
      });
      return { name };
    },
  );

  app.get(
    '/v1/session',
    { config: ADMIN, schema: { tags, summary: 'Get who is signed in', response } },
    async ({ operator }) => ({ name: operator }),
  );

  app.delete(
    '/v1/session',
    { config: ADMIN, schema: { tags, summary: 'Sign out', response: { 204: z.null() } } },
    async (request, reply) => {
      await closeSession(db, adminToken, request.cookies[SESSION_COOKIE] ?? '');
      return reply.clearCookie(SESSION_COOKIE, sessionCookieAttributes(request, publicUrl)).status(204).send(null);
    },
  );
}
