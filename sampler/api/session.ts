import { z } from 'zod';
import { SECOND } from '../../core/clock.ts';
import { samplerSessionSchema, samplerSignInSchema } from '../contracts/sampler.ts';
import { AppError } from '../../core/errors.ts';
import type { Api } from '../../infra/http/api.ts';
import { sessionCookieAttributes } from '../../infra/http/credentials.ts';
import { isSameSecret } from '../../infra/http/secrets.ts';
import type { SamplerContext } from '../context.ts';
import { closeSession, openSession, SESSION_LIFETIME_MS } from '../tables/sessions.ts';
import { ADMIN, SESSION_COOKIE, type AccessSettings } from './access.ts';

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
