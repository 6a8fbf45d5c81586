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

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Who may call the route. Every route declares it. */
    access?: Permission | 'public';
  }
  interface FastifyRequest {
    /** Set on every route that is not public. */
    actor: Actor;
  }
}
