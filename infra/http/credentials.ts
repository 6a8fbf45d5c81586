import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { FastifyReply, FastifyRequest, RouteOptions } from 'fastify';
import { AppError } from '../../core/errors.ts';
import type { Api } from './server.ts';

const READING_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);

// Checked at the end, because a scope may declare access for the routes that a plugin adds to it.
export function requireDeclaredAccess(app: Api): void {
  const routes: Pick<RouteOptions, 'method' | 'url' | 'config'>[] = [];
  app.addHook('onRoute', (route) => void routes.push(route));
  app.addHook('onReady', async () => {
    const names = routes.filter(({ config }) => !config?.access).map(({ method, url }) => `${String(method)} ${url}`);
    if (names.length > 0) throw new Error(`These routes declare no config.access: ${names.join(', ')}`);
  });
}

export function bearerTokenOf({ headers }: FastifyRequest): string | undefined {
  const token = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
  // Node reads a header as Latin-1, whereas the environment that names the admin token is UTF-8.
  return token && Buffer.from(token, 'latin1').toString();
}

/** Browsers send Sec-Fetch-Site to HTTPS and loopback, and Origin elsewhere. A client that sends neither is no browser. */
function isFromAnotherOrigin({ headers, host }: FastifyRequest, publicUrl: string | undefined): boolean {
  const { origin, 'sec-fetch-site': site } = headers;
  if (site !== undefined) return site !== 'same-origin' && site !== 'none';
  if (origin === undefined || origin === publicUrl) return false;
  return !URL.canParse(origin) || new URL(origin).host !== host;
}

/** Stops cross-site requests, sign-ins too. One with a token is safe, since a browser never adds a token by itself. */
export function refuseOtherOrigins(request: FastifyRequest, publicUrl: string | undefined): void {
  if (bearerTokenOf(request) !== undefined || READING_METHODS.has(request.method)) return;
  if (isFromAnotherOrigin(request, publicUrl)) {
    throw new AppError('forbidden', 'CROSS_ORIGIN', 'A page of another origin may not make this request.');
  }
}

/** Sends a browser to the sign-in page, and answers 401 to anything else. */
export function askForCredential(request: FastifyRequest, reply: FastifyReply): FastifyReply {
  if (request.routeOptions.config.isPage) {
    return reply.redirect(`/sign-in?next=${encodeURIComponent(request.url.replace(/^[/\\]+/, '/'))}`);
  }
  reply.header('www-authenticate', 'Bearer');
  const hasToken = bearerTokenOf(request) !== undefined;
  const message = hasToken ? 'The bearer token is not valid.' : 'Sign in, or send a bearer token.';
  throw new AppError('unauthenticated', 'UNAUTHENTICATED', message);
}

export function sessionCookieAttributes({ protocol }: FastifyRequest, publicUrl: string | undefined) {
  const secure = protocol === 'https' || (publicUrl?.startsWith('https:') ?? false);
  // Lax, so that a link from a chat message opens signed in.
  return { path: '/', httpOnly: true, sameSite: 'lax', secure } as const;
}

export const newSecret = (): string => randomBytes(32).toString('base64url');

/** A fast hash is enough for 256 random bits. Passwords need `hashPassword`. */
export const hashSecret = (secret: string): string => createHash('sha256').update(secret).digest('hex');

/** Takes the same time wherever the two differ. */
export const isSameSecret = (one: string, other: string): boolean =>
  timingSafeEqual(Buffer.from(hashSecret(one)), Buffer.from(hashSecret(other)));
