import cookies from '@fastify/cookie';
import type { FastifyRequest } from 'fastify';
import { AppError } from '../../core/errors.ts';
import type { Api } from '../../infra/http/api.ts';
import {
  askForCredential,
  bearerTokenOf,
  refuseOtherOrigins,
  requireDeclaredAccess,
} from '../../infra/http/credentials.ts';
import { isSameSecret } from '../../infra/http/secrets.ts';
import type { SamplerContext } from '../context.ts';
import { nameOfSession } from '../tables/sessions.ts';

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
