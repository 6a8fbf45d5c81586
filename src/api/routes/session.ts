import { z } from 'zod';
import { closeSession, signIn } from '../../catalog/people/sessions.ts';
import { createFirstAdmin } from '../../catalog/people/setup.ts';
import { hasUsers } from '../../catalog/people/users.ts';
import {
  callerSchema,
  setupRequest,
  setupStatusSchema,
  signInRequest,
  type Caller,
} from '../../core/contracts/people.ts';
import type { Actor } from '../../core/roles.ts';
import type { Api, ApiContext } from '../context.ts';
import { clearSessionCookie, sessionSecretOf, setSessionCookie } from '../session-cookie.ts';

const tags = ['Sign-in'];

const toCaller = ({ name, role, userId }: Actor): Caller => ({ name, role, user_id: userId });

export function sessionRoutes(api: Api, { db, clock }: ApiContext): void {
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
    async () => ({ needed: !(await hasUsers(db)) }),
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
    async ({ body }, reply) => {
      const { actor, secret } = await createFirstAdmin(db, clock, body);
      setSessionCookie(reply, secret);
      return reply.status(201).send(toCaller(actor));
    },
  );

  api.post(
    '/session',
    {
      config: { access: 'public' },
      schema: { tags, summary: 'Sign in and receive the cookie', body: signInRequest, response: { 200: callerSchema } },
    },
    async ({ body }, reply) => {
      const { actor, secret } = await signIn(db, clock, body);
      setSessionCookie(reply, secret);
      return toCaller(actor);
    },
  );

  api.get(
    '/session',
    {
      config: { access: 'signed_in' },
      schema: { tags, summary: 'Tell who is calling', response: { 200: callerSchema } },
    },
    async ({ actor }) => toCaller(actor),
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
