import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { SECOND } from '../../core/clock.ts';
import {
  callerSchema,
  passwordChange,
  setupRequest,
  setupStatusSchema,
  signInRequest,
  type Caller,
} from '../../core/contracts/people.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { changeOwnPassword, createFirstAdmin } from '../../people/manage-users.ts';
import { BROWSER_LIFETIME_MS, closeSession, signIn, type Session } from '../../people/sessions.ts';
import { isSetUp, requireUser } from '../../people/users.ts';
import { clearSessionCookie, sessionSecretOf, setSessionCookie } from '../api/access.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['Sign-in'];
const BROWSER_COOKIE = 'crawlbook_browser';
const retryDetails = z.object({ retry_after_seconds: z.number() });

const toCaller = ({ name, role, userId }: Actor): Caller => ({ name, role, user_id: userId });

function setCookies(reply: FastifyReply, { actor, secret, browserSecret }: Session): Caller {
  setSessionCookie(reply, secret);
  reply.setCookie(BROWSER_COOKIE, browserSecret, {
    path: '/api/v1/session',
    httpOnly: true,
    sameSite: 'lax',
    secure: reply.server.settings.publicUrl?.startsWith('https:') || 'auto',
    maxAge: BROWSER_LIFETIME_MS / SECOND,
  });
  return toCaller(actor);
}

export function sessionRoutes(api: Api, { db, clock }: ApiContext): void {
  api.addHook('onError', async (_, reply, error) => {
    const retry = error instanceof AppError && retryDetails.safeParse(error.details).data;
    if (retry) reply.header('retry-after', retry.retry_after_seconds);
  });

  api.get(
    '/setup',
    {
      config: { access: 'public' },
      schema: {
        tags,
        summary: 'Tell whether the first admin has yet to be created',
        response: { 200: setupStatusSchema },
      },
    },
    async () => ({ needed: !(await isSetUp(db)) }),
  );

  api.post(
    '/setup',
    {
      config: { access: 'public' },
      schema: {
        tags,
        summary: 'Create the first admin and sign in',
        description: '`token` comes from the link that the server prints at start.',
        body: setupRequest,
        response: { 201: callerSchema },
      },
    },
    async ({ body }, reply) => reply.status(201).send(setCookies(reply, await createFirstAdmin(db, clock, body))),
  );

  api.post(
    '/session',
    {
      config: { access: 'public' },
      schema: { tags, summary: 'Sign in and receive the cookie', body: signInRequest, response: { 200: callerSchema } },
    },
    async ({ body, ip, cookies }, reply) =>
      setCookies(reply, await signIn(db, clock, body, { address: ip, browserSecret: cookies[BROWSER_COOKIE] })),
  );

  api.post(
    '/session/password',
    {
      config: { access: 'signed_in' },
      schema: {
        tags,
        summary: 'Change your password, which signs you out everywhere else',
        body: passwordChange,
        response: { 200: callerSchema },
      },
    },
    async ({ actor, body }, reply) => setCookies(reply, await changeOwnPassword(db, clock, actor, body)),
  );

  api.get(
    '/session',
    {
      config: { access: 'signed_in' },
      schema: { tags, summary: 'Tell who is calling', response: { 200: callerSchema } },
    },
    async ({ actor }) => {
      const user = actor.userId ? await requireUser(db, actor.userId) : undefined;
      return { ...toCaller(actor), tokens_valid_until: user?.tokens_valid_until ?? undefined };
    },
  );

  api.delete(
    '/session',
    // Public, so that signing out of a session that has expired still succeeds.
    { config: { access: 'public' }, schema: { tags, summary: 'Sign out', response: { 204: z.undefined() } } },
    async (request, reply) => {
      const secret = sessionSecretOf(request);
      if (secret) await closeSession(db, secret);
      clearSessionCookie(reply);
      return reply.status(204).send();
    },
  );
}
