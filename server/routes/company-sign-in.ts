import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { companySignInSchema } from '../../core/contracts/people.ts';
import { AppError } from '../../core/errors.ts';
import { localPath } from '../../core/local-path.ts';
import { sessionCookieAttributes } from '../../infra/http/credentials.ts';
import { StoreDownError } from '../../infra/outage.ts';
import { admit } from '../../people/company/admit.ts';
import { CALLBACK_PATH, CompanyRefusal, Provider } from '../../people/company/provider.ts';
import { closeSession } from '../../people/sessions.ts';
import { sessionSecretOf, setSessionCookie } from '../api/access.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['Sign-in'];
const config = { access: 'public' } as const;
const response = { 303: z.undefined() };

const ATTEMPT_SECONDS = 15 * 60;
// A browser drops a cookie of over 4,096 bytes.
const MAX_NEXT_LENGTH = 2000;

// One cookie for each attempt, so that several tabs can sign in at once.
const cookieFor = (state: string) => `crawlbook_oidc_${state}`;
const keptSchema = z.object({ nonce: z.string().min(1), verifier: z.string().min(1), next: z.string() });

export function companySignInRoutes(api: Api, { db, clock, logger }: ApiContext): void {
  const { company } = api.settings;
  const configured = company && { settings: company, provider: new Provider(company) };

  function requireConfigured() {
    if (configured) return configured;
    throw new AppError('not_found', 'COMPANY_SIGN_IN_OFF', 'Company sign-in is not set up on this server.');
  }

  const attributesFor = ({ request }: FastifyReply) => ({
    ...sessionCookieAttributes(request, company?.publicUrl),
    path: CALLBACK_PATH,
  });

  function turnBack(reply: FastifyReply, error: unknown, next: string): FastifyReply {
    if (!(error instanceof CompanyRefusal || error instanceof StoreDownError)) throw error;
    const code = error instanceof CompanyRefusal ? error.code : 'DATABASE_DOWN';
    logger.warn({ code, reason: error.message }, 'A company sign-in did not succeed');
    return reply.redirect(`/sign-in?${new URLSearchParams({ error: code, ...(next !== '/' && { next }) })}`, 303);
  }

  api.get(
    '/session/oidc',
    { config, schema: { tags, summary: 'Tell whether company sign-in is on', response: { 200: companySignInSchema } } },
    async () => ({
      start_url: company ? `${company.publicUrl}/api/v1/session/oidc/start` : null,
      label: company?.label ?? null,
    }),
  );

  api.get(
    '/session/oidc/start',
    {
      config,
      schema: {
        tags,
        summary: "Send a browser to the company's provider to sign in",
        querystring: z.object({ next: z.string().optional().describe('The page of this site to open afterwards') }),
        response,
      },
    },
    async ({ query }, reply) => {
      const { settings, provider } = requireConfigured();
      const path = localPath(query.next, settings.publicUrl);
      const next = encodeURIComponent(path).length <= MAX_NEXT_LENGTH ? path : '/';
      try {
        const { url, attempt } = await provider.begin();
        const { state, ...secrets } = attempt;
        const kept = Buffer.from(new URLSearchParams({ ...secrets, next }).toString()).toString('base64url');
        reply.setCookie(cookieFor(state), kept, { ...attributesFor(reply), maxAge: ATTEMPT_SECONDS });
        return reply.redirect(url, 303);
      } catch (error) {
        return turnBack(reply, error, next);
      }
    },
  );

  api.get(
    '/session/oidc/callback',
    {
      config,
      schema: {
        tags,
        summary: 'Take a browser back from the provider, and give it the cookie',
        description: 'A failure leads to the sign-in page, which says why.',
        querystring: z.object({ state: z.string().default('') }),
        response,
      },
    },
    async (request, reply) => {
      const { settings, provider } = requireConfigured();
      const { state } = request.query;
      const cookie = /^[\w-]+$/.test(state) ? request.cookies[cookieFor(state)] : undefined;
      const fields = new URLSearchParams(Buffer.from(cookie ?? '', 'base64url').toString());
      const kept = keptSchema.safeParse(Object.fromEntries(fields)).data;
      if (!kept) return turnBack(reply, new CompanyRefusal('EXPIRED', 'The browser has no attempt of this state'), '/');

      reply.clearCookie(cookieFor(state), attributesFor(reply));
      const next = localPath(kept.next, settings.publicUrl);
      try {
        const identity = await provider.finish(new URL(request.url, settings.publicUrl).search, { ...kept, state });
        const { secret, lifetimeMs } = await admit(db, clock, settings, identity);
        const replaced = sessionSecretOf(request);
        if (replaced) await closeSession(db, replaced);
        setSessionCookie(reply, secret, lifetimeMs);
        return reply.redirect(next, 303);
      } catch (error) {
        return turnBack(reply, error, next);
      }
    },
  );
}
