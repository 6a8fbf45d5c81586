import type { FastifyBaseLogger, FastifyInstance, RawServerDefault } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Permission } from '../../core/roles.ts';

export type Api = FastifyInstance<
  RawServerDefault,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** A permission, any caller with a credential, or anyone at all. */
export type Access = Permission | 'signed_in' | 'public';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Who may call the route. Every route declares it. */
    access?: Access;
    /** A caller without a credential is sent to the sign-in page instead of getting a 401. */
    isPage?: boolean;
    /** It waits for locks as long as its client stays, as a crawler's calls do, and is never refused as busy. */
    isPatient?: boolean;
  }
}
