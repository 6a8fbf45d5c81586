import type { FastifyBaseLogger, FastifyInstance, RawServerDefault } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Schedules } from '../catalog/schedules.ts';
import type { Actor, Permission } from '../core/roles.ts';
import type { Stores } from '../storage/stores.ts';

export type Api = FastifyInstance<
  RawServerDefault,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  ZodTypeProvider
>;

export interface ApiContext extends Stores {
  schedules: Schedules;
}

export interface ApiSettings {
  adminToken?: string | undefined;
  /** The origin at which browsers reach the service, when a proxy stands in front. */
  publicUrl?: string | undefined;
  trustedProxies?: string[] | undefined;
  webhooks?: 'on' | 'off' | undefined;
}

/** A permission, any caller with a credential, or anyone at all. */
export type Access = Permission | 'signed_in' | 'public';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Who may call the route. Every route declares it. */
    access?: Access;
    /** A caller without a credential is sent to the sign-in page instead of getting a 401. */
    isPage?: boolean;
  }
  interface FastifyInstance {
    settings: ApiSettings;
  }
  interface FastifyRequest {
    /** Set on every route that is not public. */
    actor: Actor;
  }
}
