import type { FastifyReply, FastifyRequest } from 'fastify';
import { SESSION_LIFETIME_MS } from '../../people/sessions.ts';
import { SECOND } from '../../core/clock.ts';
import { sessionCookieAttributes } from '../../infra/http/credentials.ts';

export const SESSION_COOKIE = 'crawlbook_session';

export const sessionSecretOf = (request: FastifyRequest): string | undefined => request.cookies[SESSION_COOKIE];

export function setSessionCookie(reply: FastifyReply, secret: string): void {
  reply.setCookie(SESSION_COOKIE, secret, { ...attributesFor(reply.request), maxAge: SESSION_LIFETIME_MS / SECOND });
}

export function clearSessionCookie(reply: FastifyReply): void {
  reply.clearCookie(SESSION_COOKIE, attributesFor(reply.request));
}

const attributesFor = (request: FastifyRequest) => sessionCookieAttributes(request, request.server.settings.publicUrl);
